package flowtest

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/provenance"
	"runnel.example/runnel/internal/store/vfs"
)

// Runnel returns a target that is the real engine, on a disk in memory.
func Runnel() Target { return new(runnel) }

type runnel struct {
	rig    *Rig
	store  *store.Store
	engine *engine.Engine
	log    strings.Builder // read only once the engine has stopped
	begun  bool

	history *provenance.Reader
	// lastDrop is the newest DROP event of the earlier rounds.
	lastDrop uint64
}

func isRunnel(t Target) bool {
	_, ok := t.(*runnel)
	return ok
}

func (r *runnel) Start(ctx context.Context, rig *Rig) (err error) {
	var problems []string
	for _, p := range rig.Problems() {
		if p.Blocking || rig.Services.Get(p.ID) != nil {
			problems = append(problems, p.String())
		}
	}
	if problems != nil {
		return Refusal(strings.Join(problems, "\n"))
	}
	options := store.Options{FS: vfs.NewDisk().Start(nil), Dir: "data"}
	r.history = provenance.NewReader(options.FS, store.JournalDir(options.Dir))
	if r.store, err = store.Open(options); err != nil {
		return err
	}
	log := slog.New(slog.NewTextHandler(&r.log, &slog.HandlerOptions{Level: slog.LevelWarn, ReplaceAttr: withoutTime}))
	r.rig, r.engine = rig, engine.New(r.store, engine.Options{UntilIdle: true, Attempts: 1, Log: log})
	if err := r.engine.Apply(ctx, rig.Plan); err != nil {
		return Refusal(err.Error())
	}
	return nil
}

func withoutTime(_ []string, a slog.Attr) slog.Attr {
	if a.Key == slog.TimeKey {
		return slog.Attr{}
	}
	return a
}

func (r *runnel) Begin(_ context.Context, byInlet map[string][]engine.Sample) error {
	if r.begun {
		r.engine.Poll()
	}
	r.begun = true
	for _, inlet := range r.rig.Inlets {
		if samples := byInlet[inlet]; len(samples) > 0 {
			if err := r.engine.Inject(inlet, samples...); err != nil {
				return err
			}
		}
	}
	return nil
}

// arrivalLimit is how long a round waits for what was sent without an answer.
const arrivalLimit = 10 * time.Second

// awaitArrival waits for the expected number of FlowFiles, since the engine is at
// rest while messages are still in a socket.
func (r *runnel) awaitArrival(goal Goal) {
	for began := time.Now(); time.Since(began) < arrivalLimit; time.Sleep(2 * time.Millisecond) {
		arrived := 0
		for _, outlet := range r.rig.Outlets {
			size, _ := r.store.Queue(outlet).Size()
			arrived += int(size.Count)
		}
		if arrived >= goal.Out {
			return
		}
	}
}

func (r *runnel) End(ctx context.Context, goal Goal) (_ *Outcome, err error) {
	if r.rig.Network != "" {
		r.awaitArrival(goal)
	}
	wait := r.engine.Quiet
	if goal.Flush {
		wait = r.engine.Idle
	}
	if err := wait(ctx); err != nil {
		return nil, err
	}
	outcome := &Outcome{Out: map[string][]engine.Sample{}}
	for name, outlet := range r.rig.Outlets {
		if outcome.Out[name], err = r.engine.Collect(outlet); err != nil {
			return nil, err
		}
	}
	status := r.engine.Status()
	outcome.Queued, outcome.Counters = int(status.Queued.Count), status.Counters
	if slices.ContainsFunc(status.Processors, func(p engine.ProcessorStatus) bool { return p.Failed > 0 }) {
		outcome.Failed, err = r.failures(ctx)
	}
	return outcome, err
}

// failures finds, in provenance, the failed FlowFiles that processors have terminated in this round.
func (r *runnel) failures(ctx context.Context) (failed []Failure, _ error) {
	if err := r.store.Sync(ctx); err != nil {
		return nil, err
	}
	since := r.lastDrop
	for query := (provenance.Query{Type: provenance.Drop, Limit: provenance.MaxLimit}); ; {
		events, err := r.history.Search(ctx, query)
		for _, e := range events {
			reason, hasFailed := e.Attributes[component.FailureReason]
			if hasFailed && e.ID > since && e.Relationship != "" && r.rig.Processors.Get(e.Component.ID) != nil {
				failed = append(failed, Failure{r.rig.path(e.Component.ID) + "/" + e.Relationship, reason})
			}
			r.lastDrop, query.Before = max(r.lastDrop, e.ID), e.ID
		}
		if err != nil || len(events) < query.Limit || query.Before <= since {
			return failed, err
		}
	}
}

func (r *runnel) Stop() (log string, err error) {
	if r.engine != nil {
		r.engine.Stop()
		err = r.store.Close()
	}
	return r.log.String(), err
}
