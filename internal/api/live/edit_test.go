package live_test

import (
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"runnel.example/runnel/internal/api/apitest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
)

const chain = `
defaultBackPressureCount: 0
services:
	Hello: {type: Greeter, properties: {Greeting: hello}}
processors:
	Count: {to: Stamp}
	Stamp:
		type: UpdateAttribute
		properties: {Store State: Store state locally, Stateful Variables Initial Value: "0", n: "${getStateValue('n'):plus(1)}"}
		terminate: set state fail
		to: Greet
	Greet: {properties: {Greeter: Hello}, to: Bystander}
	Bystander: {type: Greet, to: Append}
	Append:
		type: ReplaceText
		properties: {Replacement Strategy: Append, Evaluation Mode: Entire text, Replacement Value: "=${n}"}
		terminate: failure
		to: Merge
	Merge:
		type: MergeContent
		properties: {Minimum Number of Entries: 700, Maximum Number of Entries: 700, Delimiter Strategy: Text, Demarcator: " "}
		terminate: [original, failure]
		to: {merged: End}
funnels: [End]
`

// collect returns the words of what reaches a connection, once there are enough.
func (r *rig) collect(connection string, count int) (words []string) {
	r.Helper()
	r.Eventually("all FlowFiles", func() bool {
		samples, err := r.Node.Engine.Collect(connection)
		r.Must(err)
		for _, s := range samples {
			words = append(words, strings.Fields(string(s.Content))...)
		}
		return len(words) >= count
	})
	for _, q := range r.Node.Data.Queues() {
		r.equal("left in "+r.Document().Path(q.ID()), r.queued(q.ID()), 0)
	}
	r.equal("FlowFiles", len(words), count)
	return words
}

func TestEditsUnderLoadLoseRepeatAndReorderNothing(t *testing.T) {
	const rounds, perRound = 100, 997 // so that the merger's bin is never empty between rounds
	r := newRig(t, chain).start()
	for round := range rounds {
		r.supply.Add(perRound)
		text := strconv.Itoa(round)
		// The edit begins once the load is on its way.
		r.Eventually("the source", func() bool { return r.Node.Data.Queue(r.out("Count")).Entered().Count > int64(round*perRound) })
		switch round % 5 {
		case 0:
			r.configure("Count", "", object{"Setting": text}).Want(200)
		case 1:
			r.configure("Stamp", "", object{"round": text}).Want(200)
		case 2:
			r.configure("Hello", "", object{"Greeting": text}).Want(200)
		case 3:
			r.configure("Greet", "", object{"Setting": text}).Want(200)
		case 4:
			r.Eventually("a bin", func() bool { _, held := r.Node.Data.Queue(r.out("Append")).Size(); return held.Count > 0 })
			r.configure("Merge", "", object{"Maximum Number of Bins": text}).Want(200)
		}
	}
	r.configure("Merge", "", object{"Minimum Number of Entries": "1"}).Want(200)
	for i, word := range r.collect(r.out("Merge"), rounds*perRound) {
		if want := fmt.Sprintf("%d=%[1]d", i+1); word != want {
			t.Fatalf("got %s where %s belongs", word, want)
		}
	}
	r.equal("starts of the bystander", r.started()["Bystander"], 1)
}

func TestEditsOfAListenerLoseAndRepeatNothing(t *testing.T) {
	const senders, edits = 4, 20
	r := newRig(t, `
defaultBackPressureCount: 0
processors:
	Listen: {type: ListenHTTP, properties: {Listening Port: 0, Listening Address: 127.0.0.1, Base Path: edits}, to: End}
funnels: [End]
`).start()
	r.mu.Lock()
	address := r.address
	r.mu.Unlock()
	_, port, _ := net.SplitHostPort(address)
	r.configure("Listen", "", object{"Listening Port": port}).Want(200)

	var accepted atomic.Int64
	var done atomic.Bool
	var all sync.WaitGroup
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: senders}}
	defer client.CloseIdleConnections()
	defer all.Wait()
	defer done.Store(true)
	for sender := range senders {
		all.Go(func() {
			// What is not accepted is sent again, as by any sender.
			for n := 1; !done.Load(); {
				reply, err := client.Post("http://"+address+"/edits", "text/plain", strings.NewReader(fmt.Sprintf("%d=%d", sender, n)))
				if err != nil {
					time.Sleep(time.Millisecond)
					continue
				}
				if reply.Body.Close(); reply.StatusCode == http.StatusOK {
					n++
					accepted.Add(1)
				}
			}
		})
	}
	for i := range edits {
		before := accepted.Load()
		r.Eventually("posts", func() bool { return accepted.Load() > before+2*senders })
		r.configure("Listen", "", object{"Maximum Thread Pool Size": strconv.Itoa(100 + i)}).Want(200)
	}
	done.Store(true)
	all.Wait()
	last := map[string]int{}
	for _, word := range r.collect(r.out("Listen"), int(accepted.Load())) {
		sender, n, _ := strings.Cut(word, "=")
		if last[sender]++; n != strconv.Itoa(last[sender]) {
			t.Fatalf("sender %s: got %s where %d belongs", sender, n, last[sender])
		}
	}
}

func states(c wire.LiveChange) map[string]string {
	byName := map[string]string{}
	for _, a := range c.Affected {
		byName[a.Name] = a.State
	}
	return byName
}

func TestOnlyWhatIsEditedRestarts(t *testing.T) {
	r := newRig(t, chain).start()
	await := func(want map[string]int) {
		r.Eventually("restarts "+show(want), func() bool { return show(r.started()) == show(want) })
	}
	change := apitest.As[wire.LiveChange](r.configure("Greet", "", object{"Setting": "new"}))
	r.equal("value", change.Processor.Component.Config.Properties["Setting"], "new")
	r.equal("revision", change.Processor.Revision.Version, r.revision(r.ID("Greet")).Version)
	r.equal("affected", states(change), map[string]string{"Greet": "RUNNING"})
	r.equal("resumed", change.Resumed, true)
	await(map[string]int{"Hello": 1, "Greet": 2, "Bystander": 1})

	change = apitest.As[wire.LiveChange](r.configure("Hello", "", object{"Greeting": "hi"}))
	r.equal("affected", states(change), map[string]string{"Hello": "RUNNING", "Greet": "RUNNING"})
	await(map[string]int{"Hello": 2, "Greet": 3, "Bystander": 1})

	// What was read can be sent back, and restarts nothing.
	r.Do("PUT", "/runnel-api/controller-services/"+r.ID("Hello"), change.Service).Want(200)
	processor := apitest.As[wire.LiveChange](r.configure("Greet", "", nil)).Processor
	r.Do("PUT", "/runnel-api/processors/"+r.ID("Greet"), processor).Want(200)
	r.equal("starts", r.started(), map[string]int{"Hello": 2, "Greet": 3, "Bystander": 1})
}

func TestEditThatWouldHaltSomething(t *testing.T) {
	r := newRig(t, chain).start()
	before := r.Document()
	r.configure("Merge", "", object{"Max Bin Age": "soon"}).Want(409, `"Merge"`, "Max Bin Age", "allowInvalid")
	r.configure("Hello", "", object{"Greeting": nil}).Want(409, `"Hello"`, `"Greet"`, "is not valid")
	dry := apitest.As[wire.LiveChange](r.configure("Hello", "?allowInvalid=true&dryRun=true", object{"Greeting": nil}))
	r.equal("dry run", states(dry), map[string]string{"Hello": "INVALID", "Greet": "INVALID"})
	r.deny(control.Component.Read(r.ID("Greet")))
	if body := r.configure("Hello", "", object{"Greeting": nil}).Want(409, r.ID("Greet")).Body; strings.Contains(body, `"Greet"`) {
		t.Errorf("the refusal names what the caller cannot read: %s", body)
	}
	if r.Document() != before {
		t.Fatal("the flow has changed")
	}

	r.configure("Merge", "?allowInvalid=true", object{"Max Bin Age": "soon"}).Want(200, `"resumed":false`, `"state":"INVALID"`, "Max Bin Age")
	r.configure("Merge", "", object{"Max Bin Age": "later"}).Want(200, `"resumed":false`)
	r.configure("Merge", "", object{"Max Bin Age": "1 min"}).Want(200, `"resumed":true`)
}

func TestReplySaysWhyItHasNotResumed(t *testing.T) {
	r := newRig(t, `
processors:
	Count: {to: Slow}
	Slow: {type: Greet, to: Last}
	Last: {type: Greet, terminate: success}
`).start()
	r.configure("Last", "", object{"Setting": "broken"}).Want(200, `"resumed":false`, `"FAILED"`, "the port is taken")

	r.supply.Add(1)
	r.Eventually("work", func() bool { return r.Node.Engine.Condition(r.ID("Slow")).Active > 0 })
	reply := r.configure("Slow", "", object{"Setting": "new"})
	close(r.gate)
	reply.Want(200, `"resumed":false`, `"STARTING"`, "finishing the work")
	r.Eventually("the restart", func() bool { return r.Node.Engine.Condition(r.ID("Slow")).Phase == engine.Running })
	r.equal("queued", r.queued(r.out("Slow")), 1)
}

func TestBadEditsChangeNothing(t *testing.T) {
	r := newRig(t, chain).start()
	id, before := r.ID("Greet"), r.Document()
	put := func(body object) apitest.Reply { return r.Do("PUT", "/runnel-api/processors/"+id, body) }
	revision, stale := r.revision(id), object{"version": 99}
	put(object{"revision": revision}).Want(400, "component")
	put(object{"component": object{}}).Want(400, "revision")
	put(object{"revision": stale, "component": object{"name": "x"}}).Want(400, "most up-to-date")
	put(object{"revision": revision, "component": object{"id": "other"}}).Want(400, "URL")
	put(object{"revision": revision, "component": object{"state": "STOPPED"}}).Want(400, "run-status")
	put(object{"revision": revision, "component": object{"parentGroupId": "other"}}).Want(400, "another group")
	r.Do("PUT", "/runnel-api/processors/"+r.ID("Hello"), object{"revision": revision, "component": object{}}).Want(404)
	r.deny(control.Component.Write(id))
	put(object{"revision": revision, "component": object{}}).Want(403)
	if r.Document() != before || *r.revision(id).Version != *revision.Version {
		t.Error("the flow has changed")
	}
}

func TestEndlessExpressionDoesNotBlockTheDoor(t *testing.T) {
	t.Parallel()
	r := newRig(t, "processors: {Listen: {type: ListenHTTP}}")
	r.configure("Listen", "?dryRun=true", object{"Base Path": endless()}).Want(200, "longer than the limit of 5s")
}

func TestRewireWhileRunning(t *testing.T) {
	const rounds, perRound = 20, 500
	r := newRig(t, `
defaultBackPressureCount: 0
processors:
	Count: {to: A}
	Spare: {type: Greet, to: [A, B]}
	A: {type: Greet, to: Join}
	B: {type: Greet, to: Join}
	Join: {type: UpdateAttribute, to: End}
funnels: [End]
`).start()
	moved, end := r.out("Count"), r.out("Join")
	retarget := func(id, to string) apitest.Reply {
		return r.put("connections/"+id, id, object{"destination": object{"id": to}})
	}
	for round := range rounds {
		r.supply.Add(perRound)
		r.Eventually("the source", func() bool { return r.Node.Data.Queue(moved).Entered().Count > int64(round*perRound) })
		to := r.ID([]string{"B", "A"}[round%2])
		r.equal("destination", apitest.As[wire.LiveChange](retarget(moved, to)).Connection.Component.Destination.ID, to)
	}
	seen := map[string]bool{}
	for _, word := range r.collect(end, rounds*perRound) {
		seen[word] = true
	}
	r.equal("different FlowFiles", len(seen), rounds*perRound)
	retarget(moved, "nowhere").Want(404)
	retarget(moved, end).Want(404, "no processor, port or funnel")

	remove := func(path, id, query string) apitest.Reply {
		return r.Do("DELETE", fmt.Sprintf("/runnel-api/%s/%s?version=%d%s", path, id, *r.revision(id).Version, query), nil)
	}
	remove("processors", r.ID("Spare"), "&allowInvalid=true").Want(409, `"B"`, "as a source")
	remove("processors", r.ID("B"), "").Want(200, `"resumed":true`)
	r.equal("connections", len(slices.Collect(flow.All[*flow.Connection](r.Document()))), 4)
	remove("connections", end, "").Want(409, "neither connected")
	r.feed(end, "precious")
	remove("connections", end, "&allowInvalid=true").Want(409, "queued data")
	r.collect(end, 1)
	remove("connections", end, "&allowInvalid=true").Want(200, `"INVALID"`)
}
