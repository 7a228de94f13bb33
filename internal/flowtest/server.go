package flowtest

import "context"

// ServerSuffix ends the name of a file of tests that need a [Server]. [Find] leaves those out.
const ServerSuffix = ".server.yaml"

// A Server is a real system, such as a database, that Runnel's own tests of connectors work with.
// Files in the scratch directory stand for what it holds, so that `files` sets it up and
// `filesAfter` checks it. Each run has a place of its own there, which is $SERVER_PLACE.
type Server interface {
	// Port is $SERVER_PORT.
	Port() int
	// Load is called before each round, once its files are written to dir.
	Load(ctx context.Context, place, dir string) error
	// Dump is called after each round, before the files in dir are checked.
	Dump(ctx context.Context, place, dir string) error
}

// Wordy is a [Server] with words of its own, such as the path of a key.
type Wordy interface {
	// Words returns pairs of word and value.
	Words() []string
}
