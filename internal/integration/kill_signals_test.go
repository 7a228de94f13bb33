//go:build integration

package integration

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// Each file of parts is a batch. Every part comes twice, and the first of the two is
// written and counted. The batch waits for all its parts, and notes the count that released it.
const signalsFlow = `
services:
  Server: {type: MapCacheServer, properties: {Port: %[1]d, Persistence Directory: cache, Maximum Cache Entries: 1000000}}
  Cache: {type: MapCacheClientService, properties: {Server Hostname: 127.0.0.1, Server Port: %[1]d}}
processors:
  GetFile: {properties: {Input Directory: in}, to: SplitText}
  SplitText: {state: %[2]s, properties: {Line Split Count: 1}, to: {splits: DetectDuplicate, original: Wait}, terminate: failure}
  DetectDuplicate:
    concurrentTasks: 2
    properties: {Distributed Cache Service: Cache, Cache Entry Identifier: "${filename}/${fragment.index:minus(1):divide(2)}"}
    to: {non-duplicate: Notify}
    terminate: [duplicate, failure]
  Notify:
    concurrentTasks: 2
    properties: {Distributed Cache Service: Cache, Release Signal Identifier: "${filename}"}
    terminate: [success, failure]
  Wait:
    properties:
      Distributed Cache Service: Cache
      Release Signal Identifier: ${filename}
      Target Signal Count: ${fragment.count:divide(2)}
    to: {wait: Wait, success: Name}
    terminate: [expired, failure]
  Name: {type: UpdateAttribute, properties: {filename: "${filename}=${wait.counter.total}"}, to: PutFile}
  PutFile: {properties: {Directory: out, Conflict Resolution Strategy: replace}, terminate: [success, failure]}
`

// A part that is lost or taken for its own duplicate, or a release that is lost, leaves its batch
// waiting. A part that is counted twice shows in a count, or stays behind as a signal.
func TestKillsLoseAndRepeatNoSignal(t *testing.T) {
	const kills, batches, parts = 40, 2000, 40
	dir, port, rng := t.TempDir(), freePort(t), rand.New(rand.NewPCG(2, 0))
	must(t, os.Mkdir(filepath.Join(dir, "in"), 0o700))
	for n := range batches {
		must(t, os.WriteFile(filepath.Join(dir, "in", strconv.Itoa(n)), []byte(strings.Repeat("part\n", 2*parts)), 0o600))
	}
	// The files are taken in first, since a kill can make GetFile take one twice.
	_ = start(t, dir, fmt.Sprintf(signalsFlow, port, "disabled"), "--until-idle").Wait() // it reports what stays queued
	if left, _ := os.ReadDir(filepath.Join(dir, "in")); len(left) > 0 {
		t.Fatalf("%d files were not taken", len(left))
	}

	flow, log := fmt.Sprintf(signalsFlow, port, "enabled"), filepath.Join(dir, "cache", "cache.log")
	for range kills {
		// A kill just after the cache has changed is likely to come before the queue's commit.
		p := start(t, dir, flow)
		for range 1 + rng.IntN(30) {
			awaitChange(log, 200*time.Millisecond)
		}
		must(t, p.Process.Kill())
		if _ = p.Wait(); p.ProcessState.Exited() {
			t.Fatalf("it ended by itself:\n%s", &p.output)
		}
		if done, _ := os.ReadDir(filepath.Join(dir, "out")); len(done) == batches {
			break
		}
	}
	before, _ := os.ReadDir(filepath.Join(dir, "out"))
	start(t, dir, flow, "--until-idle").succeeds(t)

	done, err := os.ReadDir(filepath.Join(dir, "out"))
	must(t, err)
	if t.Logf("%d batches came out between the kills", len(before)); len(done) != batches {
		t.Errorf("%d batches came out, want %d", len(done), batches)
	}
	for _, file := range done {
		if !strings.HasSuffix(file.Name(), fmt.Sprint("=", parts)) {
			t.Fatalf("the batch and its count are %s, want a count of %d", file.Name(), parts)
		}
	}
	entries, err := os.ReadFile(log) // which a stop leaves with only the present ones
	must(t, err)
	if left := strings.Count(string(entries), `{"counts":{"`); left > 0 {
		t.Errorf("%d signals are left over", left)
	}
}

func awaitChange(path string, patience time.Duration) {
	size := func() int64 {
		if info, err := os.Stat(path); err == nil {
			return info.Size()
		}
		return 0
	}
	for old, deadline := size(), time.Now().Add(patience); size() == old && time.Now().Before(deadline); {
		time.Sleep(100 * time.Microsecond)
	}
}
