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

// The lines of each file are scattered over three ways, one of them late and one backward. They
// are joined in the order that EnforceOrder lets them out, and only if it lets all of them succeed.
const orderFlow = `
processors:
  GetFile: {properties: {Input Directory: in}, to: SplitText}
  SplitText: {state: %s, properties: {Line Split Count: 1}, to: {splits: Scatter}, terminate: [original, failure]}
  Scatter: {type: DistributeLoad, properties: {Number of Relationships: 3}, to: {"1": EnforceOrder, "2": Late}}
  Late: {type: RetryFlowFile, penalty: 30 ms, to: {retry: EnforceOrder}, terminate: [retries_exceeded, failure]}
  EnforceOrder:
    properties: {Order Attribute: fragment.index, Initial Order: 1}
    to: {success: MergeContent}
    terminate: [overtook, skipped, failure]
  MergeContent:
    properties:
      Correlation Attribute Name: filename
      Minimum Number of Entries: %[2]d
      Maximum Number of Entries: %[2]d
      Maximum number of Bins: 1000
    to: {merged: Name}
    terminate: [original, failure]
  Name: {type: UpdateAttribute, properties: {filename: "${segment.original.filename}"}, to: PutFile}
  PutFile: {properties: {Directory: out, Conflict Resolution Strategy: replace}, terminate: [success, failure]}
connections:
  - {from: Scatter, relationships: "3", to: EnforceOrder, prioritizers: NewestFlowFileFirstPrioritizer}
  - {from: EnforceOrder, relationships: wait, to: EnforceOrder, backPressureCount: 0}
`

func TestKillsLoseNothingAndKeepTheOrder(t *testing.T) {
	const kills, files, lines = 25, 200, 1500
	dir, rng := t.TempDir(), rand.New(rand.NewPCG(3, 0))
	var text strings.Builder
	for n := range lines {
		fmt.Fprintf(&text, "%d,\n", n)
	}
	must(t, os.Mkdir(filepath.Join(dir, "in"), 0o700))
	for n := range files {
		must(t, os.WriteFile(filepath.Join(dir, "in", strconv.Itoa(n)), []byte(text.String()), 0o600))
	}
	// The files are taken in first, since a kill can make GetFile take one twice.
	_ = start(t, dir, fmt.Sprintf(orderFlow, "disabled", lines), "--until-idle").Wait() // it reports what stays queued
	if left, _ := os.ReadDir(filepath.Join(dir, "in")); len(left) > 0 {
		t.Fatalf("%d files were not taken", len(left))
	}

	done := func() int {
		finished, _ := filepath.Glob(filepath.Join(dir, "out", "[0-9]*"))
		return len(finished)
	}
	flow, killed := fmt.Sprintf(orderFlow, "enabled", lines), 0
	for began := time.Now(); killed < kills && done() < files && time.Since(began) < 15*time.Second; killed++ {
		// New files show that FlowFiles are moving.
		p := start(t, dir, flow)
		for before, deadline := done(), time.Now().Add(2*time.Second); done() < min(before+4, files) && time.Now().Before(deadline); {
			time.Sleep(time.Millisecond)
		}
		time.Sleep(time.Duration(rng.IntN(10_000)) * time.Microsecond)
		must(t, p.Process.Kill())
		if _ = p.Wait(); p.ProcessState.Exited() {
			t.Fatalf("it ended by itself:\n%s", &p.output)
		}
	}
	t.Logf("%d files came out between %d kills", done(), killed)
	start(t, dir, flow, "--until-idle").succeeds(t)

	want := strings.ReplaceAll(text.String(), "\n", "")
	for n := range files {
		got, err := os.ReadFile(filepath.Join(dir, "out", strconv.Itoa(n)))
		if must(t, err); string(got) != want {
			t.Fatalf("file %d has %d bytes of %d, and starts with %.200q", n, len(got), len(want), got)
		}
	}
}
