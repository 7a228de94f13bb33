// Package rapidseed makes property tests repeatable. A package that has some imports it, or
// record/recordtest, from one test file.
//
// RAPID_SEED or -rapid.seed chooses another seed, and 0 a new one for each run.
package rapidseed

import (
	"flag"
	"os"

	_ "pgregory.net/rapid" // declares the flag
)

func init() { //nolint:gochecknoinits // the default must be in place before a test binary parses its flags
	if _, chosen := os.LookupEnv("RAPID_SEED"); !chosen {
		if err := flag.Set("rapid.seed", "1"); err != nil {
			panic(err)
		}
	}
}
