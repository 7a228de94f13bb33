package engine

// A preview runs a processor's own code in a real session, on a store of its own
// whose disk is memory. Only the controller services are the engine's, so there is
// nothing to take back afterwards.

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"math"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/engine/session"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/journal"
)

// The limits of a preview that no caller can move.
const (
	// previewDisk is what it may write, the inputs included.
	previewDisk = 64 << 20
	// previewOutputs and previewAttributes bound what a batch holds before it writes anything.
	previewOutputs    = 100_000
	previewAttributes = 64 << 20
	// previewShown is the attributes and content of all outputs that are returned.
	previewShown = 16 << 20
	// previewUnits is where a source that could go on is paused.
	previewUnits = 1000
)

// Preview says what to try a processor on.
type Preview struct {
	Processor *plan.Processor
	// Inputs are queued together. With none, a source runs once.
	Inputs []Specimen
	// Outputs is how many of each relationship to return, and ContentBytes how much of each.
	Outputs, ContentBytes int
}

// Previewed is what a processor would have done. It holds no secret of the processor's.
type Previewed struct {
	Routes []PreviewRoute
	// Kept is how many inputs would stay queued: rolled back, or waiting in a bin.
	Kept     int64
	State    []StateDifference
	Counters map[string]int64
	Log      []LogLine
	// LogSkipped is how many more lines there were.
	LogSkipped int
	// Failure is why it did not start, or why all its work would be rolled back.
	Failure error
}

// PreviewRoute is all that went to one relationship, and the first of those FlowFiles.
type PreviewRoute struct {
	Relationship string
	Total        store.Size
	Outputs      []PreviewOutput
}

// PreviewOutput is a FlowFile with the start of its content.
type PreviewOutput struct {
	Sample
	Size int64
}

// StateDifference is one key of a processor's state. A nil value is an absent one.
type StateDifference struct {
	Scope         component.Scope
	Key           string
	Before, After *string
}

// previewObstacle returns why a processor cannot be previewed now, or nil.
func (e *Engine) previewObstacle(p *plan.Processor) error {
	if !p.Configured {
		return errors.New("its properties are not valid")
	}
	for _, s := range p.AllServices() {
		if err := e.notEnabled(s); err != nil {
			return err
		}
	}
	return nil
}

// Preview tries out a processor, whose type must be free of effects, on a copy of its
// state. Once ctx ends, the processor's expressions and its disk fail.
func (e *Engine) Preview(ctx context.Context, p Preview) (*Previewed, error) {
	if t := p.Processor.Type; t == nil || !t.Describe().FreeOfEffects {
		return nil, errors.New("only a type that is free of effects can be previewed")
	}
	if err := e.previewObstacle(p.Processor); err != nil {
		return &Previewed{Failure: err}, nil
	}
	ctx, scratch, discard, err := openScratch(ctx, previewDisk)
	if err != nil {
		return nil, err
	}
	defer discard()
	t := &trial{Preview: p, live: e.store, store: scratch, secrets: p.Processor.Secrets()}
	log := &logRecorder{secrets: t.secrets}
	err = t.run(ctx, e, slog.New(logView{recorder: log}))
	if ctx.Err() != nil {
		err = context.Cause(ctx) // the other errors follow from it
	}
	if err != nil {
		t.result = Previewed{Failure: scrubbedError{err, t.secrets}}
	}
	t.result.Log, t.result.LogSkipped = log.recorded()
	return &t.result, nil
}

// trial is one preview.
type trial struct {
	Preview
	live, store *store.Store
	secrets     component.Secrets
	session     *session.Session
	// before is the state that it started from.
	before map[component.Scope]map[string]string
	// sent is the outputs so far, with the bytes of their attributes.
	sent   store.Size
	result Previewed
}

func (t *trial) run(ctx context.Context, e *Engine, log *slog.Logger) error {
	x, err := e.startExtension(ctx, &t.Processor.Extension, plan.Runtime{
		Log: log, Scheduled: true, NewBin: func() component.Bin { return t.session.NewBin() },
		NewLine: func(pressing bool) component.Line { return t.session.NewLine(pressing) }, Wake: func() {},
		Trial: &expression.Trial{Check: func() error { return context.Cause(ctx) }},
	})
	if err != nil {
		return err
	}
	defer x.stop()
	// Code that ignores its context must not keep a service from restarting.
	defer context.AfterFunc(ctx, x.release)()

	input := t.store.Queue("input")
	if err := t.load(input, x.Description.State); err != nil {
		return err
	}
	w := t.wiring(x)
	t.session = session.New(w)
	if err = session.Guard(func() error { return t.work(component.WithPreview(ctx), x.Instance, input) }); err == nil {
		err = t.session.Commit()
	}
	if t.session.Close(); err != nil {
		return err
	}
	kept, _ := input.Size()
	t.result.Kept = kept.Count
	t.compareState()
	return t.collect(w.Routes)
}

// load commits the inputs and the copy of the state.
func (t *trial) load(input *store.Queue, stateful *component.StateDoc) error {
	txn := t.store.NewTxn(&store.Actor{ID: "input"})
	defer txn.Close()
	var change store.Change
	for _, in := range t.Inputs {
		f, err := in.copyInto(txn)
		if err != nil {
			return err
		}
		change.Ops = append(change.Ops, store.Op{Op: journal.Op{File: f, Origin: journal.Created}, Target: input})
	}
	if t.before = map[component.Scope]map[string]string{}; stateful != nil {
		for _, scope := range stateful.Scopes {
			name := session.StateName(t.Processor.ID, scope)
			t.before[scope] = t.live.State(name).Copy()
			for key, value := range t.before[scope] {
				change.State = append(change.State, journal.StateChange{Map: name, Key: key, Value: value})
			}
		}
	}
	_, err := txn.Commit(change)
	return err
}

// wiring leads each relationship to a queue of its own, with no back pressure and no retries.
func (t *trial) wiring(x *extension) *session.Wiring {
	p := t.Processor
	w := &session.Wiring{
		Store: t.store, Actor: &store.Actor{ID: p.ID, Name: p.Name, Type: x.Description.Name},
		Failure: x.Failure, Penalty: p.PenaltyFor, Stateful: x.Description.State, Scrub: t.secrets.Scrub, Log: x.log, Admit: t.admit,
	}
	t.result.Counters = map[string]int64{}
	w.Committed = func(totals *session.Totals) {
		for name, delta := range totals.Counters {
			t.result.Counters[t.secrets.Scrub(name)] += delta
		}
	}
	for _, r := range x.Relationships {
		w.Routes = append(w.Routes, session.Route{Name: r.Name, Outlets: []session.Outlet{{Queue: t.store.Queue("output " + r.Name)}}})
	}
	return w
}

func (t *trial) admit(attributeBytes int) error {
	switch t.sent.Add(int64(attributeBytes)); {
	case t.sent.Count > previewOutputs:
		return fmt.Errorf("it made more than the %d FlowFiles that a preview may", previewOutputs)
	case t.sent.Bytes > previewAttributes:
		return fmt.Errorf("it made more than the %d MB of attributes that a preview may", previewAttributes>>20)
	}
	return nil
}

// work is one batch with all inputs, after which a merger gives up its bins.
func (t *trial) work(ctx context.Context, in *component.Instance, input *store.Queue) (err error) {
	s := t.session
	s.Begin(time.Now())
	if err := s.TakeAll(input); err != nil {
		return err
	}
	inputs := make([]int, s.Inputs())
	for i := range inputs {
		inputs[i] = i
	}
	switch {
	case len(inputs) == 0 && in.Source != nil:
		return ignorePause(in.Source(ctx, &onePass{session: s, left: previewUnits}))
	case len(inputs) == 0:
		return errors.New("it needs a FlowFile to work on")
	case in.Sink != nil:
		err = s.Deliver(ctx, inputs, in.Sink)
	case in.Transform == nil:
		return errors.New("it takes no FlowFiles")
	default:
		for i := 0; i < len(inputs) && err == nil; i++ {
			err = s.Transform(ctx, i, in.Transform)
		}
	}
	if err == nil && in.AfterBatch != nil {
		_, err = in.AfterBatch(ctx, component.Tick{Now: time.Now(), Drained: true, Flush: true, Do: s.Do})
	}
	return err
}

// onePass is a [component.Emitter] that takes a limited number of units of work.
type onePass struct {
	session *session.Session
	left    int
}

func (p *onePass) Emit(to *component.Relationship, fill func(component.FlowFile) error) error {
	if p.left--; p.left < 0 {
		return component.ErrPause
	}
	return p.session.Emit(to, fill)
}

func (p *onePass) Do(work func(component.Session) error) error {
	if p.left--; p.left < 0 {
		return component.ErrPause
	}
	return p.session.Do(work)
}

func (t *trial) compareState() {
	shown := func(state map[string]string, key string) *string {
		if value, ok := state[key]; ok {
			return new(t.secrets.Scrub(value))
		}
		return nil
	}
	for scope, before := range t.before {
		after := t.store.State(session.StateName(t.Processor.ID, scope)).Copy()
		all := maps.Collect(maps.All(before))
		maps.Copy(all, after)
		for key := range all {
			was, existed := before[key]
			if is, exists := after[key]; was != is || existed != exists {
				t.result.State = append(t.result.State, StateDifference{scope, t.secrets.Scrub(key), shown(before, key), shown(after, key)})
			}
		}
	}
}

func (t *trial) collect(routes []session.Route) error {
	txn := t.store.NewTxn(&store.Actor{ID: "output"})
	defer txn.Close()
	budget := previewShown
	for _, r := range routes {
		q, route := r.Outlets[0].Queue, PreviewRoute{Relationship: r.Name}
		route.Total, _ = q.Size()
		first := len(txn.Taken())
		if _, err := txn.Take(q, store.Size{Count: int64(t.Outputs), Bytes: math.MaxInt64}, math.MaxInt64); err != nil {
			return err
		}
		for _, taken := range txn.Taken()[first:] {
			if budget <= 0 {
				break
			}
			out, err := t.output(txn, taken.File)
			if err != nil {
				return err
			}
			route.Outputs, budget = append(route.Outputs, out), budget-taken.File.Attrs.Size()-len(out.Content)
		}
		t.result.Routes = append(t.result.Routes, route)
	}
	return nil
}

func (t *trial) output(txn *store.Txn, f *flowfile.FlowFile) (PreviewOutput, error) {
	out := PreviewOutput{Size: f.Content.Length, Sample: Sample{Attributes: map[string]string{}, Penalized: f.Rank != 0}}
	for name, value := range f.All() {
		out.Attributes[t.secrets.Scrub(name)] = t.secrets.Scrub(value)
	}
	// A secret that the cut went through would not be recognised, so with any it is all read.
	length := f.Content.Length
	if len(t.secrets) == 0 {
		length = min(length, int64(t.ContentBytes))
	}
	data := make([]byte, length)
	err := txn.Content.ReadFull(f.Content.Slice(0, length), data)
	clean := t.secrets.Scrub(string(data))
	out.Content = []byte(clean[:min(len(clean), t.ContentBytes)])
	return out, err
}
