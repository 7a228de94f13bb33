package live

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/google/uuid"

	"runnel.example/runnel/internal/api/components"
	"runnel.example/runnel/internal/api/extension"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
)

// The limits of a preview. The engine has more.
const (
	maxPreviews   = 2
	previewTime   = 10 * time.Second
	maxInputs     = 100
	maxInputBytes = 16 << 20
)

var (
	previewOutputs = setting{"outputs", 0, 10, 100}
	previewBytes   = setting{"bytes", 0, 4 << 10, 1 << 20}
)

func (h *handlers) preview(call *rest.Call, in *wire.PreviewRequest) (*wire.Preview, error) {
	v, err := resource.Look(h.node, call)
	if err != nil {
		return nil, err
	}
	var asked engine.Preview
	var outputsErr, bytesErr error
	asked.Outputs, outputsErr = previewOutputs.of(in.Outputs)
	asked.ContentBytes, bytesErr = previewBytes.of(in.Bytes)
	if err := cmp.Or(outputsErr, bytesErr); err != nil {
		return nil, err
	}
	drafted, id, err := draft(call.Context(), v, in.Processor)
	if err != nil {
		return nil, err
	}
	asked.Processor = drafted.Processors.Get(id)
	out, err := timed(call.Context(), h.previews, previewTime, func(ctx context.Context) (*wire.Preview, error) {
		return tryOut(ctx, v, asked, in.FlowFiles)
	})
	if _, late := errors.AsType[overtime](err); late {
		out = describePreview(&engine.Previewed{Failure: err})
	} else if err != nil {
		return nil, err
	}
	for _, p := range v.Node.Engine.Problems(drafted.Plan, id) {
		out.Problems = append(out.Problems, wire.ValidationProblem{Property: p.Property, Message: p.Message})
	}
	return out, nil
}

// draft returns the flow as it would be with some settings, if the caller could save them.
func draft(ctx context.Context, v resource.View, asked *wire.Processor) (drafted resource.View, id string, err error) {
	if asked == nil || asked.ID == "" && asked.ParentGroupID == "" {
		return v, "", refusal.Invalid.Errorf("the request needs a processor with an id, or with a type and a parentGroupId")
	}
	id = cmp.Or(asked.ID, uuid.NewString())
	drafted, err = v.Edit(ctx, control.Edit{DryRun: true, Change: func(now *control.Snapshot) (*flow.Document, error) {
		p, err := subject(v.At(now), id, asked)
		if err != nil {
			return nil, err
		}
		if d := extension.Describe(now, p); d == nil || !d.FreeOfEffects {
			return nil, refusal.Conflict.Errorf("%s cannot be previewed: only a type that changes nothing outside the flow can", p.Type)
		}
		if p, err = components.ConfigureProcessor(now, p, asked); err != nil {
			return nil, err
		}
		return now.Document.With(p), nil
	}})
	// The door asks only about references that are new, and the outputs can show them all.
	if err == nil && len(drafted.Extension(id).Parameters) > 0 {
		err = allowParameters(drafted, drafted.Document.Group(drafted.Document.Get(id).Info().GroupID))
	}
	return drafted, id, err
}

// subject returns the saved processor of a draft, or a new one. It checks the rights
// itself, since the door has none to check for a draft that changes nothing.
func subject(v resource.View, id string, asked *wire.Processor) (*flow.Processor, error) {
	if asked.ID != "" {
		p, err := resource.Find[*flow.Processor](v.Snapshot, flow.KindProcessor, id)
		return p, cmp.Or(err, v.Allow(control.Component.Read(id)), v.Allow(control.Component.Write(id)))
	}
	g, err := resource.Find[*flow.Group](v.Snapshot, flow.KindGroup, asked.ParentGroupID)
	if err != nil {
		return nil, err
	}
	t, err := extension.FindType(v.Snapshot, flow.KindProcessor, asked.Type, asked.Bundle)
	if err != nil {
		return nil, err
	}
	p := flow.NewProcessor(t)
	p.Meta = flow.Meta{ID: id, GroupID: g.ID, Name: t.ShortName}
	return p, nil
}

func tryOut(ctx context.Context, v resource.View, asked engine.Preview, sources []wire.FlowFileSource) (*wire.Preview, error) {
	if len(sources) > maxInputs {
		return nil, refusal.TooLarge.Errorf("a preview takes at most %d FlowFiles", maxInputs)
	}
	var total int64
	for _, source := range sources {
		s, err := findSpecimen(ctx, v, source)
		if err != nil {
			return nil, err
		}
		if total += s.weight(); total > maxInputBytes {
			return nil, refusal.TooLarge.Errorf("the FlowFiles are larger than the %d MB that a preview takes", maxInputBytes>>20)
		}
		if err := s.load(); err != nil {
			return nil, err
		}
		asked.Inputs = append(asked.Inputs, s.Specimen)
	}
	result, err := v.Node.Engine.Preview(ctx, asked)
	if err != nil {
		return nil, err
	}
	out := describePreview(result)
	for _, in := range asked.Inputs {
		in.Content = in.Content[:min(len(in.Content), asked.ContentBytes)]
		out.Inputs = append(out.Inputs, excerpt(in.Sample, in.Size))
	}
	return out, nil
}

func describePreview(p *engine.Previewed) *wire.Preview {
	out := &wire.Preview{
		Kept: p.Kept, Counters: p.Counters, LogSkipped: p.LogSkipped,
		Problems: []wire.ValidationProblem{}, Inputs: []wire.FlowFileExcerpt{}, Outputs: []wire.PreviewOutput{},
		Relationships: []wire.PreviewRelationship{}, State: []wire.PreviewStateChange{}, Log: []wire.PreviewLogLine{},
	}
	if p.Failure != nil {
		out.Failure = p.Failure.Error()
	}
	for _, r := range p.Routes {
		out.Relationships = append(out.Relationships, wire.PreviewRelationship{Name: r.Relationship, Count: r.Total.Count, Bytes: r.Total.Bytes})
		for _, f := range r.Outputs {
			out.Outputs = append(out.Outputs, wire.PreviewOutput{Relationship: r.Relationship, FlowFileExcerpt: excerpt(f.Sample, f.Size)})
		}
	}
	for _, c := range p.State {
		out.State = append(out.State, wire.PreviewStateChange{Scope: string(c.Scope), Key: c.Key, Before: c.Before, After: c.After})
	}
	slices.SortFunc(out.State, func(a, b wire.PreviewStateChange) int {
		return cmp.Or(cmp.Compare(a.Scope, b.Scope), cmp.Compare(a.Key, b.Key))
	})
	for _, line := range p.Log {
		level := line.Level.String()
		if line.Level < slog.LevelDebug {
			level = "TRACE"
		}
		out.Log = append(out.Log, wire.PreviewLogLine{Level: level, Message: line.Message, Fields: line.Fields})
	}
	return out
}
