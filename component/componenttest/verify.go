package componenttest

import (
	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/vfs"
)

// Verify returns the steps of a verification of the processor, after that of
// validation. attributes are pairs of name and value. Only its services are started.
func (r *Run) Verify(attributes ...string) []component.Step {
	r.t.Helper()
	stopped := r.newPlan()
	stopped = stopped.Next(stopped.Document.With(flow.WithState(r.processor, flow.Enabled)))
	s, err := store.Open(store.Options{FS: vfs.NewDisk().Start(nil), Dir: "data"})
	r.must(err)
	defer s.Close()
	e := engine.New(s, engine.Options{})
	defer e.Stop()
	r.must(e.Apply(r.t.Context(), stopped))
	steps := e.Verify(r.t.Context(), stopped, processorID, r.pairs(attributes))
	if steps[0].Outcome != component.Successful {
		r.t.Fatal(steps[0].Explanation)
	}
	return steps[1:]
}
