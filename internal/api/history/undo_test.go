package history_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"runnel.example/runnel/internal/api/apitest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/graft"
)

const undo, redo, restore = "/runnel-api/undo", "/runnel-api/redo", "/runnel-api/restore"

func TestUndoTakesBackOnlyItsOwnFields(t *testing.T) {
	r := start(t)
	r.change("ann", "Make", func(p *flow.Processor) {
		p.Retried, p.Extension = []string{"a"}, p.WithProperties(flow.Properties{"Batch Size": new("2")})
	})
	r.set("bob", "Make", "Custom Text", "kept")
	r.change("bob", "Make", func(p *flow.Processor) {
		p.Position, p.State, p.Retried = &flow.Point{X: 9}, flow.Running, []string{"a", "b"}
	})

	state := apitest.As[wire.UndoState](r.Do("GET", undo, nil))
	if u := state.Undo; u.Edit != 2 || len(u.Changes[0].Fields) != 2 || !slices.Equal(u.Restarts, []string{r.ID("Make")}) || state.Redo.Refusal == "" {
		t.Errorf("got %+v", state)
	}
	r.Do("POST", undo, nil).Want(200)
	if p := r.processor("Make"); fmt.Sprintln(p.Values(), p.Retried, p.State, p.Position.X) != "map[Custom Text:kept] [b] RUNNING 9\n" {
		t.Errorf("got %+v", p)
	}
	r.Do("POST", undo, `{"edit": 2}`).Want(409, "already taken back")
	r.Do("POST", redo, `{"edit": 3}`).Want(409, "not an undo")
	r.Do("POST", redo, nil).Want(200, `"after":"2"`)
	r.Do("POST", undo, nil).Want(200)
	r.set("ann", "Tag", "a", "b")
	r.Do("POST", redo, nil).Want(409, "nothing to redo")
}

func TestConflictsNameTheComponentAndWhoChangedIt(t *testing.T) {
	addFunnel := func(r *rig) {
		r.edit("ann", func(doc *flow.Document) *flow.Document {
			return doc.With(&flow.Funnel{Meta: flow.Meta{ID: "f", Name: "New", GroupID: doc.Root().ID}})
		})
	}
	remove := func(r *rig, user, name string) {
		r.edit(user, func(doc *flow.Document) *flow.Document { return graft.Remove(doc, r.ID(name)) })
	}
	for want, play := range map[string]func(*rig){
		`processor "Make" has since had its property "Batch Size" changed; bob changed it in edit 3`: func(r *rig) {
			r.set("ann", "Make", "Batch Size", "2")
			r.set("bob", "Make", "Batch Size", "3")
			r.set("cy", "Make", "Custom Text", "x")
		},
		`processor "Make" has since been removed; bob`: func(r *rig) {
			r.set("ann", "Make", "Batch Size", "2")
			remove(r, "bob", "Make")
		},
		`bob changed group "Child"`: func(r *rig) {
			remove(r, "ann", "Inner")
			remove(r, "bob", "Child")
		},
		`bob changed connection "Make -[success]-> New"`: func(r *rig) {
			addFunnel(r)
			r.edit("bob", func(doc *flow.Document) *flow.Document {
				c := flow.NewConnection(doc.Root())
				c.ID, c.SourceID, c.DestinationID, c.Relationships = "c", r.ID("Make"), "f", []string{"success"}
				return doc.With(c)
			})
		},
		`processor "Make" now uses the parameter "size"; bob`: func(r *rig) {
			r.edit("ann", func(doc *flow.Document) *flow.Document {
				c := flow.Copy(doc.Contexts()[0])
				c.Parameters = append(slices.Clone(c.Parameters), flow.Parameter{Name: "size", Value: new("2")})
				return doc.With(c)
			})
			r.set("bob", "Make", "Batch Size", "#{size}")
		},
	} {
		r := start(t)
		play(r)
		before := r.Document()
		if reply := r.Do("POST", undo, nil).Want(409, want); apitest.As[wire.UndoState](r.Do("GET", undo, nil)).Undo.Refusal != reply.Body || r.Document() != before {
			t.Errorf("%s: the trial differs, or the flow changed", want)
		}
	}
}

func TestUndoingADeletionAfterARestart(t *testing.T) {
	r := start(t)
	id, queue := r.ID("Tag"), r.queue().ID
	r.edit("ann", func(doc *flow.Document) *flow.Document { return graft.Remove(doc, id) })
	r.Restart()
	r.Do("POST", undo, nil).Want(200)
	if p := r.processor("Tag"); p.ID != id || p.Values()["key"] != "hunter2" || r.Document().Get(queue) == nil {
		t.Errorf("got %+v", p)
	}
	r.Must(r.Node.Engine.Inject(queue, engine.Sample{Content: []byte("a")}))
	r.Do("POST", redo, nil).Want(409, "queued data", queue)
	r.Do("POST", restore, `{"edit": 0}`).Want(409, "queued data")
}

func TestAnUndoWithNothingLeftToDoDoesNotBlockTheNext(t *testing.T) {
	r := start(t)
	r.set("ann", "Tag", "a", "1")
	r.change("ann", "Make", func(p *flow.Processor) { p.State = flow.Disabled })
	r.change("bob", "Make", func(p *flow.Processor) { p.State = flow.Enabled })
	r.Do("POST", undo, nil).Want(200, `"changes":[]`)
	r.Do("POST", undo, nil).Want(200, `"path":"Tag"`)
}

func TestSimultaneousUndosEachTakeOneEdit(t *testing.T) {
	r := start(t)
	var undoing sync.WaitGroup
	for i := range 6 {
		r.set("ann", "Tag", "a", fmt.Sprint(i))
	}
	for range 5 {
		undoing.Go(func() { r.Do("POST", undo, nil) })
	}
	if undoing.Wait(); r.processor("Tag").Values()["a"] != "0" {
		t.Errorf("got %v", r.processor("Tag").Values()["a"])
	}
}

func TestRestore(t *testing.T) {
	r := start(t)
	r.change("bob", "Inner", func(p *flow.Processor) { p.State = flow.Running })
	then, child := time.Now().Format(time.RFC3339Nano), r.ID("Child")
	r.set("bob", "Make", "Batch Size", "2")
	r.change("bob", "Make", func(p *flow.Processor) { p.State = flow.Running })
	r.edit("bob", func(doc *flow.Document) *flow.Document { return graft.Remove(doc, child) })
	want := func(text string) {
		t.Helper()
		if got := fmt.Sprintln(r.processor("Make").Values(), r.processor("Make").State, r.processor("Inner").State); got != text+"\n" {
			t.Fatalf("got %s", got)
		}
	}

	before := r.Document()
	r.Do("POST", restore, fmt.Sprintf(`{"time": %q, "dryRun": true}`, then)).Want(200, `"edit":2`, `"op":"added","kind":"group"`, `"before":"2","after":"1"`)
	if r.Document() != before {
		t.Error("a dry run changed the flow")
	}
	r.Do("POST", restore, fmt.Sprintf(`{"edit": 2, "groupId": %q}`, child)).Want(200)
	want("map[Batch Size:2] RUNNING ENABLED")
	r.Do("POST", restore, `{"edit": 2}`).Want(200)
	want("map[] RUNNING ENABLED")
	r.Do("POST", restore, `{"edit": 2, "runStates": true}`).Want(200, fmt.Sprintf(`"starts":[%q],"stops":[%q]`, r.ID("Inner"), r.ID("Make")))
	want("map[] ENABLED RUNNING")
	r.Do("POST", undo, nil).Want(200)
	want("map[] RUNNING ENABLED")

	for body, status := range map[string]int{`{}`: 400, `{"time": "noon"}`: 400, `{"edit": 1, "time": "x"}`: 400, `{"edit": 99}`: 404, `{"edit": 1, "groupId": "x"}`: 404} {
		r.Do("POST", restore, body).Want(status)
	}
}
