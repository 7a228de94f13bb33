package live

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/tabulate"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/jolt"
	"runnel.example/runnel/record/recordpath"
	"runnel.example/runnel/record/sql"
)

// The limits of a trial on records.
const (
	recordTrialTime = 5 * time.Second
	triedRecords    = 5
	selectedValues  = 10
	selectedBytes   = 500
)

// recordTrial is one request to try a path or a query.
type recordTrial struct {
	wire.RecordTrial
	path, from *recordpath.Path
	query      *sql.Query
}

func (h *handlers) tryOnRecords(call *rest.Call, in *wire.RecordTrialRequest) (*wire.RecordTrial, error) {
	v, err := resource.Look(h.node, call)
	if err != nil {
		return nil, err
	}
	if in.Path != "" && in.Query != "" {
		return nil, refusal.Invalid.Errorf("give either a path or a query, not both")
	}
	if len(in.Path)+len(in.Query) > maxExpression {
		return nil, refusal.TooLarge.Errorf("the text is longer than the limit of %d MB", maxExpression>>20)
	}
	p, err := resource.Find[*flow.Processor](v.Snapshot, flow.KindProcessor, in.ProcessorID)
	if err != nil {
		return nil, err
	}
	// These are the rights that a preview of the same settings needs.
	if err := cmp.Or(v.Allow(control.Component.Read(p.ID)), v.Allow(control.Component.Write(p.ID))); err != nil {
		return nil, err
	}
	borrow, err := readerOf(v, p, in.Reader)
	if err != nil {
		return nil, err
	}
	out, err := timed(call.Context(), h.evaluations, recordTrialTime, func(ctx context.Context) (*wire.RecordTrial, error) {
		s, err := findSpecimen(ctx, v, in.FlowFile)
		if err != nil {
			return nil, err
		}
		t, r := new(recordTrial), reachOf(v, v.Document.Group(p.GroupID))
		r.Trial = &expression.Trial{Check: func() error { return context.Cause(ctx) }}
		t.fail(t.compile(r, in, s.View()))
		return &t.RecordTrial, s.withInput(ctx, func(content *input) error {
			if err := borrow(ctx, func(factory record.ReaderFactory) error { return t.run(ctx, factory, content) }); err != nil {
				t.Unreadable = cmp.Or(context.Cause(ctx), err).Error()
			}
			return nil
		})
	})
	if _, late := errors.AsType[overtime](err); late {
		return &wire.RecordTrial{Unreadable: err.Error()}, nil
	}
	return out, err
}

// borrower lends a reader for as long as use runs.
type borrower func(ctx context.Context, use func(record.ReaderFactory) error) error

func readerOf(v resource.View, p *flow.Processor, reference string) (borrower, error) {
	if reference == "" {
		return func(ctx context.Context, use func(record.ReaderFactory) error) error {
			return withReader(ctx, v, "JsonTreeReader", nil, use)
		}, nil
	}
	service := v.Document.Service(p.GroupID, reference)
	if service == nil {
		return nil, refusal.Invalid.Errorf("no controller service %.100q in this group or above it", reference)
	}
	return func(ctx context.Context, use func(record.ReaderFactory) error) error {
		return v.Node.Engine.Borrow(ctx, v.Services.Get(service.ID), func(running *component.Instance) error { return asReader(running, use) })
	}, v.Allow(control.Component.Read(service.ID))
}

func (t *recordTrial) fail(err error) {
	if err != nil {
		t.Error = err.Error()
	}
}

func (t *recordTrial) compile(r *reach, in *wire.RecordTrialRequest, attributes expression.Attributes) error {
	text, err := r.valueOf(cmp.Or(in.Path, in.Query), "", attributes)
	switch {
	case err != nil:
	case in.Path != "":
		if t.from, err = recordpath.Compile(cmp.Or(in.From, "/")); err == nil {
			t.path, err = recordpath.Compile(text)
		}
	case in.Query != "":
		t.query, err = sql.Parse(text)
	}
	return err
}

// run returns an error only if the content cannot be read.
func (t *recordTrial) run(ctx context.Context, factory record.ReaderFactory, content record.Input) error {
	reader, err := factory.NewReader(ctx, content, record.ReadOptions{})
	if err != nil {
		return err
	}
	defer reader.Close()
	t.Schema = new(tabulate.Schema(reader.Schema()))
	switch {
	case t.path != nil:
		return t.selectIn(reader)
	case t.query != nil:
		result, err := t.query.ResultSchema(map[string]*record.Schema{"FLOWFILE": reader.Schema()})
		if t.fail(err); err == nil {
			t.Result = new(tabulate.Schema(result))
		}
	}
	return nil
}

func (t *recordTrial) selectIn(reader record.Reader) error {
	var e recordpath.Evaluator
	for len(t.Selected) < triedRecords && t.Error == "" {
		batch, err := reader.Next()
		if record.AtEnd(err) {
			return nil
		} else if err != nil {
			return err
		}
		for i := 0; i < len(batch) && len(t.Selected) < triedRecords && t.Error == ""; i++ {
			e.Reset()
			fields, err := e.Select(t.from, &batch[i])
			if err == nil && len(fields) > 0 {
				fields, err = e.SelectFrom(t.path, &batch[i], fields[0])
			}
			if err != nil {
				t.fail(&record.Malformed{Record: int64(len(t.Selected) + 1), Err: err})
			}
			selection := wire.RecordSelection{Values: []wire.RecordValue{}, Count: len(fields)}
			for _, f := range fields[:min(len(fields), selectedValues)] {
				selection.Values = append(selection.Values, tabulate.Value(f.Value, selectedBytes))
			}
			t.Selected = append(t.Selected, selection)
		}
	}
	return nil
}

func (h *handlers) recordFunctions(call *rest.Call) (*wire.RecordFunctions, error) {
	if _, err := resource.Look(h.node, call); err != nil {
		return nil, err
	}
	parameters := recordpath.Functions()
	list := func(names []string, parameters map[string]string) (all []wire.RecordFunction) {
		for _, name := range names {
			all = append(all, wire.RecordFunction{Name: name, Parameters: parameters[name]})
		}
		return all
	}
	return &wire.RecordFunctions{
		RecordPath: list(slices.Sorted(maps.Keys(parameters)), parameters), SQL: list(sql.Functions(), nil), Jolt: list(jolt.Functions(), nil),
	}, nil
}
