package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine/session"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
)

// The limits of an evaluation.
const (
	maxEvaluations = 4
	evaluationTime = 2 * time.Second
	maxExpression  = 1 << 20
	maxValue       = 1 << 20
)

// The ways to read a text, other than as a property with expressions.
const (
	asCondition = "condition"
	asText      = "text"
)

// reach is what one caller's expression may see in a group.
type reach struct {
	expression.Options
	// withheld is why a parameter was refused. Compiling stops at the first.
	withheld string
}

// reachOf gives the environment only to a caller who could read it with a processor anyway.
func reachOf(v resource.View, g *flow.Group) *reach {
	r := &reach{Options: v.Expressions(g.ID)}
	if !v.Allows(control.Component.Write(g.ID)) {
		r.Environment = nil
	}
	lookup, forbidden := r.Parameters, allowParameters(v, g)
	r.Parameters = func(name string) (expression.Parameter, bool) {
		switch p, defined := lookup(name); {
		case forbidden != nil:
			r.withheld = forbidden.Error()
		case p.Sensitive:
			r.withheld = fmt.Sprintf("the parameter %q is sensitive, and cannot be shown", name)
		default:
			return p, defined
		}
		return expression.Parameter{}, false
	}
	return r
}

func allowParameters(v resource.View, g *flow.Group) error {
	if c := v.Document.Context(g.ParameterContext); c != nil {
		return v.Allow(control.Component.Read(c.ID))
	}
	return nil
}

// explained returns an error of compiling, with the true reason if a parameter was withheld.
func (r *reach) explained(err error) error {
	if syntax, ok := errors.AsType[*expression.SyntaxError](err); ok && r.withheld != "" {
		syntax.Message = r.withheld
	}
	return err
}

func (h *handlers) evaluate(call *rest.Call, in *wire.EvaluationRequest) (*wire.Evaluation, error) {
	v, err := resource.Look(h.node, call)
	if err != nil {
		return nil, err
	}
	if len(in.Expression) > maxExpression {
		return nil, refusal.TooLarge.Errorf("the expression is longer than the limit of %d MB", maxExpression>>20)
	}
	if in.As != "" && in.As != asCondition && in.As != asText {
		return nil, refusal.Invalid.Errorf("as is %s or %s, not %q", asCondition, asText, in.As)
	}
	g, state, err := placeOf(v, in)
	if err != nil {
		return nil, err
	}
	r := reachOf(v, g)
	hidden := r.Environment == nil
	out, err := timed(call.Context(), h.evaluations, evaluationTime, func(ctx context.Context) (*wire.Evaluation, error) {
		var attributes expression.Attributes
		if in.FlowFile != nil {
			s, err := findSpecimen(ctx, v, *in.FlowFile)
			if err != nil {
				return nil, err
			}
			attributes = s.View()
		}
		if state != nil {
			attributes = expression.WithState(attributes, state)
		}
		r.Trial = &expression.Trial{Check: func() error { return context.Cause(ctx) }}
		return r.evaluate(in.Expression, in.As, attributes), nil
	})
	if _, late := errors.AsType[overtime](err); late {
		out = failed(err)
	} else if err != nil {
		return nil, err
	}
	out.EnvironmentHidden = hidden
	return out, nil
}

// placeOf returns the group of an evaluation and, if it names a processor, a copy of its state.
func placeOf(v resource.View, in *wire.EvaluationRequest) (g *flow.Group, state map[string]string, err error) {
	if in.ProcessorID == "" {
		if g, err = resource.Find[*flow.Group](v.Snapshot, flow.KindGroup, cmp.Or(in.GroupID, "root")); err != nil {
			return nil, nil, err
		}
		return g, nil, v.Allow(control.Component.Read(g.ID))
	}
	if in.GroupID != "" {
		return nil, nil, refusal.Invalid.Errorf("name either a group or a processor, not both")
	}
	p, err := resource.Find[*flow.Processor](v.Snapshot, flow.KindProcessor, in.ProcessorID)
	if err != nil {
		return nil, nil, err
	}
	// Seeing state takes the right to write, as in NiFi.
	if err := v.Allow(control.Component.Write(p.ID)); err != nil {
		return nil, nil, err
	}
	if t := v.Extension(p.ID).Type; t != nil && t.Describe().State != nil {
		state = v.Node.Data.State(session.StateName(p.ID, component.Local)).Copy()
	}
	return v.Document.Group(p.GroupID), state, nil
}

func (r *reach) valueOf(text, as string, attributes expression.Attributes) (string, error) {
	if as == asText {
		value, err := expression.Substitute(text, r.Parameters)
		return value, r.explained(err)
	}
	compiled, err := expression.Compile(text, r.Options)
	if err != nil {
		return "", r.explained(err)
	}
	if as == asCondition && !compiled.IsBoolean() {
		return "", &expression.SyntaxError{Message: "a condition is one expression that gives true or false, with nothing around it"}
	}
	return compiled.Eval(attributes)
}

func (r *reach) evaluate(text, as string, attributes expression.Attributes) *wire.Evaluation {
	value, err := r.valueOf(text, as, attributes)
	switch {
	case err != nil:
		return failed(err)
	case len(value) > maxValue:
		return &wire.Evaluation{Value: new(withoutCutRune(value[:maxValue])), Truncated: true}
	}
	return &wire.Evaluation{Value: &value}
}

func failed(err error) *wire.Evaluation {
	e := &wire.ExpressionError{Message: err.Error()}
	// The error of evaluateELString may wrap a syntax error, whose column is not in this text.
	if failure, ok := errors.AsType[*expression.EvalError](err); ok {
		e.Message, e.Line, e.Column, e.Function = failure.Err.Error(), failure.Line, failure.Column, failure.Function
	} else if syntax, ok := errors.AsType[*expression.SyntaxError](err); ok {
		e.Message, e.Line, e.Column, e.Syntax = syntax.Message, syntax.Line, syntax.Column, true
	}
	return &wire.Evaluation{Error: e}
}

func (h *handlers) functions(call *rest.Call) (*wire.ExpressionFunctions, error) {
	if _, err := resource.Look(h.node, call); err != nil {
		return nil, err
	}
	out := &wire.ExpressionFunctions{}
	for _, f := range expression.Functions() {
		out.Functions = append(out.Functions, wire.ExpressionFunction(f))
	}
	return out, nil
}
