package data

import (
	"fmt"
	"net/http"
	"testing"

	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
)

func (r rig) bulk(f wire.ProvenanceFilter, dryRun bool) wire.BulkReplay {
	r.Helper()
	return submit[wire.BulkReplay](r, "/runnel-api/replays", wire.BulkReplayRequest{ProvenanceFilter: f, DryRun: dryRun}, http.StatusAccepted)
}

func outcome(b wire.BulkReplay) string {
	text := fmt.Sprintf("%d matched, %d replayed%s", b.Matched, b.Replayed, b.FailureReason)
	for _, s := range b.Skipped {
		text += fmt.Sprintf(", %s %d", s.Reason, s.Count)
	}
	return text
}

func TestBulkReplayTakesEachFlowFileOnceAndInOrder(t *testing.T) {
	const count = 2*batchEvents + 10
	r := newRig(t)
	samples := make([]engine.Sample, count)
	for i := range samples {
		samples[i] = engine.Sample{Content: fmt.Append(nil, i), Attributes: map[string]string{"batch": "x", "fragment.index": fmt.Sprint(i)}}
	}
	r.Must(r.Node.Engine.Inject(r.into("Name"), samples...))
	r.set(flow.Running, "Name")
	r.await("Merge", count)
	submit[wire.DropRequestEntity](r, r.queue("Merge")+"/drop-requests", nil, http.StatusAccepted)

	want := fmt.Sprintf("%d matched, %d replayed, noInput %[2]d, sameFlowFile %[2]d", 3*count, count)
	r.same("the dry run", outcome(r.bulk(terms("batch", "x"), true)), want)
	r.same("what it queued", len(r.list("Name"))+len(r.list("Merge")), 0)
	r.Do("POST", "/runnel-api/replays", nil).Want(http.StatusBadRequest, "whole history")

	// Name runs, so the replays make events that match too.
	r.same("the replay", outcome(r.bulk(terms("batch", "x"), false)), want)
	r.await("Merge", count)
	r.Restart()
	again, err := r.Node.Engine.Collect(r.into("Merge"))
	r.Must(err)
	r.same("how many", len(again), count)
	for i, f := range again {
		r.same("a replay", []string{string(f.Content), f.Attributes["flowfile.replay"]}, []any{i, true})
	}
}

func TestNoReplayIntoAStatelessGroup(t *testing.T) {
	r := newRig(t)
	r.run()
	submit[wire.DropRequestEntity](r, r.queue("Out")+"/drop-requests", nil, http.StatusAccepted)
	r.Edit(func(doc *flow.Document) *flow.Document {
		g := flow.NewGroup(doc.Root())
		g.ID, g.Name, g.Engine = "stateless", "Stateless", flow.EngineStateless
		moved := doc.With(g)
		for c := range doc.Components() {
			if c = flow.Copy(c); c.Info().GroupID == doc.Root().ID {
				c.Info().GroupID = g.ID
				moved = moved.With(c)
			}
		}
		return moved
	})
	fork := r.search(terms("EventType", "FORK"))[0]
	r.Do("POST", "/nifi-api/provenance-events/replays", wire.SubmitReplayRequestEntity{EventID: &fork.EventID}).Want(http.StatusConflict, "stateless")
	r.same("in bulk", outcome(r.bulk(terms("EventType", "FORK"), false)), "1 matched, 0 replayed, stateless 1")
}
