//go:build integration

package integration

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

const tailFlow = `
processors:
  TailFile:
    schedule: 0 sec
    properties: {Files to Tail: logs/app.log, Rolling Filename Pattern: "${filename}.log.*"}
    to: UpdateAttribute
  UpdateAttribute: {properties: {filename: "${uuid}"}, to: PutFile}
  PutFile: {properties: {Directory: out, Conflict Resolution Strategy: replace}, terminate: [success, failure]}
`

// logWriter appends numbered lines as a server does, and opens its log anew when told to.
type logWriter struct {
	path   string
	lines  int
	reopen atomic.Bool
}

func (w *logWriter) run(ctx context.Context) error {
	for ctx.Err() == nil {
		file, err := os.OpenFile(w.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		for ; err == nil && ctx.Err() == nil && !w.reopen.Load(); w.lines++ {
			// No line of 64 bytes lies across two pages, so a copy has each whole or not at all.
			if _, err = fmt.Fprintf(file, "%063d\n", w.lines); w.lines%200 == 0 {
				time.Sleep(time.Millisecond)
			}
		}
		if file.Close(); err != nil {
			return err
		}
		w.reopen.Store(false)
	}
	return nil
}

// countLogLines says how often each of a writer's lines is in some files.
func countLogLines(t *testing.T, pattern string, lines int) []int {
	counts := make([]int, lines)
	paths, err := filepath.Glob(pattern)
	must(t, err)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		must(t, err)
		if strings.HasSuffix(path, ".gz") {
			reader, err := gzip.NewReader(bytes.NewReader(data))
			must(t, err)
			data, err = io.ReadAll(reader)
			must(t, err)
		}
		for line := range strings.Lines(string(data)) {
			n, err := strconv.Atoi(strings.TrimSuffix(line, "\n"))
			if err != nil || len(line) != 64 || n >= lines {
				t.Fatalf("%s has the corrupt line %.100q", path, line)
			}
			counts[n]++
		}
	}
	return counts
}

func TestTailFileFollowsLogrotateAcrossKills(t *testing.T) {
	for _, directives := range []string{"create", "create,compress,delaycompress", "copytruncate", "copytruncate,compress"} {
		t.Run(directives, func(t *testing.T) { tailUnderLogrotate(t, directives) })
	}
}

func tailUnderLogrotate(t *testing.T, directives string) {
	dir, rng := t.TempDir(), rand.New(rand.NewPCG(1, 0))
	must(t, os.Mkdir(filepath.Join(dir, "logs"), 0o700))
	w := &logWriter{path: filepath.Join(dir, "logs", "app.log")}
	must(t, os.WriteFile(w.path, nil, 0o600))
	config := filepath.Join(dir, "logrotate.conf")
	must(t, os.WriteFile(config, fmt.Appendf(nil, "%q {\nrotate 200\n%s\n}\n", w.path, strings.ReplaceAll(directives, ",", "\n")), 0o600))
	// What has rolled over before the first run is not to be read, so that run comes first.
	start(t, dir, tailFlow, "--until-idle").succeeds(t)

	ctx, stop := context.WithCancel(t.Context())
	var others sync.WaitGroup
	defer others.Wait()
	defer stop()
	others.Go(func() {
		if err := w.run(ctx); err != nil {
			t.Error(err)
		}
	})
	rotations := 0
	others.Go(func() {
		for ; ctx.Err() == nil && rotations < 200; time.Sleep(100 * time.Millisecond) {
			if w.reopen.Load() {
				continue
			}
			if output, err := exec.Command("logrotate", "--force", "--state", config+".state", config).CombinedOutput(); err != nil {
				t.Errorf("logrotate: %v: %s", err, output)
				return
			}
			rotations++
			w.reopen.Store(true)
		}
	})
	for range 8 {
		p := start(t, dir, tailFlow)
		time.Sleep(time.Duration(100+rng.IntN(700)) * time.Millisecond)
		must(t, p.Process.Kill())
		if _ = p.Wait(); p.ProcessState.Exited() {
			t.Fatalf("it ended by itself:\n%s", &p.output)
		}
	}
	stop()
	others.Wait()
	start(t, dir, tailFlow, "--until-idle").succeeds(t)

	kept, delivered := countLogLines(t, w.path+"*", w.lines), countLogLines(t, filepath.Join(dir, "out", "[^.]*"), w.lines)
	missed, repeated, dropped := 0, 0, 0
	for n, count := range delivered {
		switch {
		case count > 1:
			repeated++
		case count == 0 && kept[n] == 0 && strings.HasPrefix(directives, "copytruncate"):
			dropped++
		case count == 0:
			missed++
		}
	}
	t.Logf("%d lines, %d rotations: %d missed, %d repeated; logrotate itself dropped %d", w.lines, rotations, missed, repeated, dropped)
	if missed > 0 || repeated > 0 || rotations == 0 {
		t.Fail()
	}
}
