//go:build integration

package integration

import (
	"context"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"runnel.example/runnel/internal/freeport"
)

const killedFlow = `
processors:
  ListenHTTP: {state: %s, properties: {Listening Port: %d}, to: SplitText}
  GetFile: {properties: {Input Directory: in}, to: SplitText}
  SplitText: {properties: {Line Split Count: 1}, to: {splits: ReplaceText}, terminate: [original, failure]}
  ReplaceText:
    concurrentTasks: 2
    properties: {Replacement Strategy: Prepend, Evaluation Mode: Entire text, Replacement Value: ">"}
    to: MergeContent
    terminate: failure
  MergeContent:
    properties: {Minimum Number of Entries: 500, Delimiter Strategy: Text, Demarcator: "\n"}
    to: {merged: UpdateAttribute}
    terminate: [original, failure]
  UpdateAttribute: {properties: {filename: "${uuid}"}, to: PutFile}
  PutFile: {properties: {Directory: out, Conflict Resolution Strategy: replace}, terminate: [success, failure]}
`

// load makes numbered messages, and remembers those that Runnel must not lose.
type load struct {
	last atomic.Int64
	mu   sync.Mutex
	owed map[string]bool
}

func (l *load) message(lines int) string {
	var text strings.Builder
	for range lines {
		n := l.last.Add(1)
		body := fmt.Sprint(n, " ", strings.Repeat("x", int(n%100)))
		fmt.Fprintf(&text, "%s %08x\n", body, crc32.ChecksumIEEE([]byte(body)))
	}
	return text.String()
}

func (l *load) owe(message string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for line := range strings.Lines(message) {
		l.owed[line[:strings.IndexByte(line, ' ')]] = true
	}
}

func (l *load) post(ctx context.Context, url string) {
	client := &http.Client{Transport: &http.Transport{}}
	defer client.CloseIdleConnections()
	for ctx.Err() == nil {
		message := l.message(3)
		request, _ := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(message))
		response, err := client.Do(request)
		if err == nil {
			_, _ = io.Copy(io.Discard, response.Body)
			response.Body.Close()
		}
		if err == nil && response.StatusCode == http.StatusOK {
			l.owe(message)
		} else {
			time.Sleep(5 * time.Millisecond)
		}
	}
}

func freePort(t *testing.T) int {
	port, err := freeport.Find()
	must(t, err)
	return port
}

func TestAHundredKillsLoseNothingAcknowledged(t *testing.T) {
	dir, port, rng := t.TempDir(), freePort(t), rand.New(rand.NewPCG(1, 0))
	must(t, os.Mkdir(filepath.Join(dir, "in"), 0o700))
	l := &load{owed: map[string]bool{}}
	for kill := range 100 {
		// Every tenth file is split by a commit that is too large for memory.
		message := l.message(map[bool]int{true: 40_000, false: 100}[kill%10 == 0])
		must(t, os.WriteFile(filepath.Join(dir, "in", fmt.Sprint(kill)), []byte(message), 0o600))
		l.owe(message)

		p := start(t, dir, fmt.Sprintf(killedFlow, "enabled", port))
		ctx, stop := context.WithCancel(t.Context())
		var senders sync.WaitGroup
		for range 16 {
			senders.Go(func() { l.post(ctx, fmt.Sprintf("http://127.0.0.1:%d/contentListener", port)) })
		}
		time.Sleep(time.Duration(rng.IntN(600)) * time.Millisecond) // some fall during recovery
		must(t, p.Process.Kill())
		_ = p.Wait() // checked below
		stop()
		senders.Wait()
		if p.ProcessState.Exited() {
			t.Fatalf("it ended by itself before kill %d:\n%s", kill, &p.output)
		}
	}
	start(t, dir, fmt.Sprintf(killedFlow, "disabled", port), "--until-idle").succeeds(t)

	owed, delivered := len(l.owed), 0
	files, err := filepath.Glob(filepath.Join(dir, "out", "*"))
	must(t, err)
	for _, file := range files {
		data, err := os.ReadFile(file)
		must(t, err)
		for line := range strings.SplitSeq(string(data), "\n") {
			end := len(line) - 9
			if end < 1 || line != fmt.Sprintf(">%s %08x", line[1:end], crc32.ChecksumIEEE([]byte(line[1:end]))) {
				t.Fatalf("%s has the corrupt line %q", file, line)
			}
			delete(l.owed, line[1:strings.IndexByte(line, ' ')])
			delivered++
		}
	}
	t.Logf("%d lines were acknowledged, %d delivered and %d lost", owed, delivered, len(l.owed))
	if len(l.owed) > 0 {
		t.Fail()
	}
}
