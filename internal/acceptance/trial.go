//go:build unix

package acceptance

import (
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
)

// patience ends a wait that would never end. No test depends on it to pass.
const patience = 3 * time.Minute

// trial is one scenario: a place on the server, a data folder, and the tally of messages.
type trial struct {
	*testing.T
	Connector
	place, dir string
	sent       int
	received   map[int]int
}

func newTrial(test *testing.T, c Connector, place string) *trial {
	t := &trial{T: test, Connector: c, place: place, dir: test.TempDir(), received: map[int]int{}}
	t.must(os.Mkdir(t.path("in"), 0o700))
	if c.Prepare != nil {
		t.must(c.Prepare(t.Context(), place))
	}
	return t
}

func (t *trial) path(parts ...string) string {
	return filepath.Join(t.dir, filepath.Join(parts...))
}

func (t *trial) must(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// text has letters of several bytes and a quote, but nothing that JSON may spell in two ways.
func text(id int) string {
	return fmt.Sprintf("Zoë's 東京 %s %08x", strings.Repeat("x", id%100), crc32.ChecksumIEEE([]byte(strconv.Itoa(id))))
}

func (t *trial) send(count int) {
	for range count {
		t.sent++
		t.must(os.WriteFile(t.path("next"), fmt.Appendf(nil, `{"id":%d,"text":"%s"}`, t.sent, text(t.sent)), 0o600))
		t.must(os.Rename(t.path("next"), t.path("in", strconv.Itoa(t.sent))))
	}
}

var message = regexp.MustCompile(`"id"\s*:\s*(\d+)\s*,\s*"text"\s*:\s*"([^"]*)"`)

// collect counts and removes what has come out.
func (t *trial) collect() {
	paths, err := filepath.Glob(t.path("out", "[^.]*"))
	t.must(err)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		t.must(err)
		found := message.FindAllStringSubmatch(string(data), -1)
		if len(found) != strings.Count(string(data), `"id"`) || len(data) == 0 {
			t.Fatalf("a FlowFile came back cut short: %.300q", data)
		}
		for _, m := range found {
			id, _ := strconv.Atoi(m[1]) // checked with the text
			if id < 1 || id > t.sent || m[2] != text(id) {
				t.Fatalf("a message came back changed: %s", m[0])
			}
			t.received[id]++
		}
		t.must(os.Remove(path))
	}
}

func (t *trial) await(p *process, what string, done func() bool) {
	t.Helper()
	for begun := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		over := p.hasEnded() || time.Since(begun) > patience
		if t.collect(); done() {
			return
		} else if over {
			t.Fatalf("waited in vain for %s, with %d of %d messages back. The log ends:\n%s", what, len(t.received), t.sent, p.lastWords())
		}
	}
}

func (t *trial) awaitAll(p *process) {
	t.Helper()
	t.await(p, "every message", func() bool { return len(t.received) == t.sent })
}

// sendUntilFlowing returns while messages are on their way in both directions.
func (t *trial) sendUntilFlowing(p *process) {
	t.Helper()
	before := len(t.received)
	t.await(p, "messages to flow", func() bool {
		if t.sent-len(t.received) < 300 {
			t.send(10)
		}
		return len(t.received) >= before+30
	})
}

func (t *trial) wantEachOnce() {
	t.Helper()
	t.collect()
	for id, times := range t.received {
		if times > 1 && !t.Repeats {
			t.Fatalf("message %d came back %d times, though nothing failed", id, times)
		}
	}
}
