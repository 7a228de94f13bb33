//go:build unix

// Package acceptance is the suite that every connector passes against its real server.
//
// Numbered messages go in as files, through the connector's putting processor to the server,
// back through its getting processor, and out as files. Runnel is a real process: the test's
// own binary, which [Main] turns into a build that has only the family under test.
package acceptance

import (
	"context"
	"crypto/rand"
	"os"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel"
	"runnel.example/runnel/catalog/core"
	"runnel.example/runnel/catalog/files"
	"runnel.example/runnel/component"
)

// Server is a running server, which can be killed and started again on its data.
type Server interface {
	Start(ctx context.Context) error
	Kill()
}

// Connector is a way into a server and a way out of it.
//
// Its text fields are entries of a YAML flow, without indentation. They may use the parameters
// #{place} and the sensitive #{secret}. Each message is one line of JSON, with a number "id" and
// a string "text", in a file named by its id.
type Connector struct {
	Server Server
	// Secret is the password that the server accepts.
	Secret string
	// Refusal is in what Runnel logs when the server rejects the password.
	Refusal string
	// Prepare makes an empty place, such as a table, a bucket or a topic. It may be nil.
	Prepare func(ctx context.Context, place string) error

	Services string
	// Put has the processor Put, which takes the messages. As a careful user would, it leads
	// each relationship that means "try again" back to itself, with a short penalty.
	Put string
	// Get has a source, and sends the messages to Out: any number in a FlowFile, with "id" before "text".
	Get string
	// Page is the most that Get reads in one request.
	Page int
	// Repeats is true if Get cannot tell what it has read before.
	// Only then may a message come twice when nothing has failed.
	Repeats bool
}

const childVariable = "RUNNEL_ACCEPTANCE_CHILD"

// Main is the TestMain of a family, given the types that its connectors use.
func Main(m *testing.M, types ...*component.Type) {
	if os.Getenv(childVariable) != "" {
		runnel.Main(slices.Concat(core.All, files.All, types)...)
	}
	m.Run()
}

// Run runs the suite. It kills the server, so no other test may use that meanwhile.
func Run(t *testing.T, c Connector) {
	for _, scenario := range []struct {
		name string
		play func(*trial)
	}{
		{"round trip", roundTrip},
		{"an empty result", emptyResult},
		{"more than one page", manyPages},
		{"wrong credentials", wrongCredentials},
		{"Runnel killed midway", runnelKilled},
		{"the server killed midway", serverKilled},
	} {
		t.Run(scenario.name, func(t *testing.T) {
			scenario.play(newTrial(t, c, "t"+strings.ToLower(rand.Text()[:15])))
		})
	}
}

func roundTrip(t *trial) {
	t.send(20)
	p := t.start(t.Secret, t.Put, t.Get)
	t.awaitAll(p)
	// What was read before a clean restart is not read again.
	p.stop()
	t.send(20)
	p = t.start(t.Secret, t.Put, t.Get)
	t.awaitAll(p)
	p.stop()
	t.wantEachOnce()
}

func emptyResult(t *trial) {
	p := t.start(t.Secret, "", t.Get, "--until-idle")
	p.finish()
	if t.collect(); len(t.received) > 0 || strings.Contains(p.log(), "ERROR") {
		t.Errorf("an empty place gave %d messages, and the log:\n%s", len(t.received), p.log())
	}
}

func manyPages(t *trial) {
	t.send(2*t.Page + 1)
	t.start(t.Secret, t.Put, "", "--until-idle").finish()
	p := t.start(t.Secret, "", t.Get)
	t.awaitAll(p)
	p.stop()
	t.wantEachOnce()
}

func wrongCredentials(t *trial) {
	const wrong = "not-the-password-4711"
	t.send(20)
	for _, half := range [][2]string{{t.Put, ""}, {"", t.Get}} {
		p := t.start(wrong, half[0], half[1])
		t.await(p, "the refusal in the log", func() bool { return strings.Contains(p.log(), t.Refusal) })
		p.kill()
		if strings.Contains(p.log(), wrong) {
			t.Errorf("the log has the password:\n%s", p.log())
		}
	}
	p := t.start(t.Secret, t.Put, t.Get)
	t.awaitAll(p)
	p.stop()
}

func runnelKilled(t *trial) {
	for range 3 {
		p := t.start(t.Secret, t.Put, t.Get)
		t.sendUntilFlowing(p)
		p.kill()
	}
	p := t.start(t.Secret, t.Put, t.Get)
	t.awaitAll(p)
	p.stop()
}

func serverKilled(t *trial) {
	p := t.start(t.Secret, t.Put, t.Get)
	t.sendUntilFlowing(p)
	logged := len(p.log())
	t.Server.Kill()
	func() {
		// Later tests need the server, even if this one fails.
		defer func() { t.must(t.Server.Start(context.WithoutCancel(t.Context()))) }()
		t.send(50)
		t.await(p, "a complaint in the log", func() bool { return len(p.log()) > logged })
	}()
	t.send(50)
	t.awaitAll(p)
	p.stop()
}
