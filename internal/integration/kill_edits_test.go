//go:build integration

package integration

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestAThousandEditsAndKillsLoseNothingAcknowledged(t *testing.T) {
	callee := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(io.Discard, r.Body) }))
	defer callee.Close()
	e := &editor{t: t, dir: t.TempDir(), rng: rand.New(rand.NewPCG(1, 0)), callee: callee.URL, made: map[string]int{}, latency: map[string]time.Duration{}}
	e.server = serve(t, e.dir)
	e.model = e.look()
	port := freePort(t)
	e.build(port)

	l := &load{owed: map[string]bool{}}
	ctx, stop := context.WithCancel(t.Context())
	var senders sync.WaitGroup
	defer senders.Wait()
	defer stop()
	for range 4 {
		senders.Go(func() { l.post(ctx, fmt.Sprintf("http://127.0.0.1:%d/contentListener", port)) })
	}
	e.acknowledged, e.underLoad = 0, true
	for e.acknowledged < 1000 || e.kills < 50 {
		e.editAtRandom()
	}
	stop()
	senders.Wait()
	e.underLoad = false
	e.resume()
	e.await("the queues to empty", func() bool {
		var status struct{ ControllerStatus struct{ FlowFilesQueued int } }
		e.server.call(t, "GET", "/nifi-api/flow/status", nil, &status)
		return status.ControllerStatus.FlowFilesQueued == 0
	})
	e.server.stop(t)

	arrived, repeated := arrivals(t, filepath.Join(e.dir, "out"))
	owed := len(l.owed)
	maps.DeleteFunc(l.owed, func(number string, _ bool) bool { return arrived[number] })
	t.Logf("%d edits were acknowledged, and %d refused, %d of them for queued data: %v", e.acknowledged, e.refused, e.refusedForData, e.made)
	t.Logf("of %d kills, %d cut an edit short, and %d of those edits had been made", e.kills, e.cutShort, e.cutShortButMade)
	t.Logf("%d FlowFiles were acknowledged, %d lost and %d repeated", owed/3, len(l.owed)/3, repeated/3)
	if len(l.owed) > 0 {
		t.Error("data was lost")
	}
	if owed == 0 || e.refusedForData == 0 || e.cutShort == 0 {
		t.Error("the run proves too little")
	}
}

// arrivals reads the numbers of the lines that were delivered.
func arrivals(t *testing.T, dir string) (arrived map[string]bool, repeated int) {
	files, err := filepath.Glob(filepath.Join(dir, "[^.]*"))
	must(t, err)
	arrived = map[string]bool{}
	for _, file := range files {
		data, err := os.ReadFile(file)
		must(t, err)
		for line := range strings.Lines(string(data)) {
			body := line[:max(0, len(line)-10)]
			if line != fmt.Sprintf("%s %08x\n", body, crc32.ChecksumIEEE([]byte(body))) {
				t.Fatalf("%s has the corrupt line %q", file, line)
			}
			number, _, _ := strings.Cut(body, " ")
			if arrived[number] {
				repeated++
			}
			arrived[number] = true
		}
	}
	return arrived, repeated
}

// editor edits a flow, kills its server, and holds the server to a model of what the flow must be.
type editor struct {
	t      *testing.T
	dir    string
	rng    *rand.Rand
	server *server
	callee string

	model   picture
	handles map[string]handle
	// stages is the path of the data, from the listener to the file.
	stages    []stage
	serial    int
	underLoad bool
	// latency is how long each kind of edit last took, so that kills fall within edits on any machine.
	latency map[string]time.Duration
	refusal error

	made                                  map[string]int
	acknowledged, refused, refusedForData int
	kills, cutShort, cutShortButMade      int
}

// edit is one call, and what it does to the flow.
type edit struct {
	kind string
	// call is a method and a path, in which {id} is that of the subject.
	call string
	// subject is the component whose revision the call quotes. It may be yet to be made.
	subject string
	body    fields
	effect  func(picture)
}

// insist repeats an edit until it is made.
func (e *editor) insist(ed edit) {
	e.t.Helper()
	e.await(ed.kind+" "+ed.subject, func() bool { return e.attempt(ed) })
}

func (e *editor) await(what string, done func() bool) {
	e.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			e.t.Fatalf("waited in vain for %s; the last refusal was: %v", what, e.refusal)
		}
	}
}

// attempt tells whether an edit was made. Some are then undone and redone.
func (e *editor) attempt(ed edit) bool {
	before, after := e.model, maps.Clone(e.model)
	ed.effect(after)
	if !e.send(ed, after) {
		return false
	}
	if e.underLoad && e.rng.IntN(10) == 0 && !maps.Equal(before, after) &&
		e.send(edit{kind: "undo", call: "POST /runnel-api/undo", body: fields{}}, before) {
		e.await("a redo", func() bool { return e.send(edit{kind: "redo", call: "POST /runnel-api/redo", body: fields{}}, after) })
	}
	return true
}

// send makes a call, perhaps with a kill during it or straight after, and checks the flow that results.
func (e *editor) send(ed edit, after picture) (made bool) {
	subject := e.handles[ed.subject]
	method, path, _ := strings.Cut(strings.Replace(ed.call, "{id}", subject.id, 1), " ")
	if method == "DELETE" {
		path += fmt.Sprint("?allowInvalid=true&version=", subject.version)
	} else if ed.subject != "" {
		ed.body["revision"] = fields{"version": subject.version}
	}
	kill, delay := e.underLoad && e.rng.IntN(16) == 0, time.Hour
	if kill && e.rng.IntN(3) > 0 {
		delay = time.Duration(e.rng.Float64() * float64(e.latency[ed.kind]))
	}
	began, timer := time.Now(), time.AfterFunc(delay, e.server.kill)
	err := e.server.try(method, path, ed.body, nil)
	if timer.Stop() {
		e.latency[ed.kind] = time.Since(began)
	}
	if kill {
		e.restart()
	}

	now := e.look()
	switch refusal, refused := errors.AsType[*refusedError](err); {
	case err == nil:
		e.acknowledged++
		e.made[ed.kind]++
		made = true
	case refused && (refusal.Status == http.StatusConflict || refusal.Status == http.StatusBadRequest && ed.kind == "configure connection"):
		e.refusal = err
		e.refused++
		if strings.Contains(refusal.Text, "FlowFile") {
			e.refusedForData++
		}
	case !refused && kill:
		e.cutShort++
		if made = maps.Equal(now, after); made {
			e.cutShortButMade++
		}
	default:
		e.t.Fatal(err)
	}
	if made {
		e.model = after
	}
	if !maps.Equal(now, e.model) {
		e.t.Fatalf("after edit %d, %s %s (error: %v, killed: %t), the flow is not what it must be:\n%s", e.acknowledged, ed.kind, ed.subject, err, kill, now.unlike(e.model))
	}
	if kill {
		e.await("what ran to run again", e.runsAgain)
	}
	return made
}

func (e *editor) restart() {
	if e.server.kill(); e.server.cmd.ProcessState.Exited() {
		e.t.Fatalf("the server ended by itself: %v", e.server.exit)
	}
	e.kills++
	e.server = serve(e.t, e.dir)
}

// runsAgain passes over a processor that has lost its input, which is invalid.
func (e *editor) runsAgain() bool {
	e.look()
	fed := map[string]bool{listenerName: true}
	for _, p := range e.model {
		fed[p.destination] = true
	}
	for name, p := range e.model {
		if p.kind == processors && p.running && fed[name] && e.handles[name].physicalState != "RUNNING" {
			return false
		}
	}
	return true
}
