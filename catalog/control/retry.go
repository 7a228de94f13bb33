package control

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"runnel.example/runnel/component"
)

// RetryFlowFile limits how often a FlowFile goes round a loop.
var RetryFlowFile = component.Transform(standard+"RetryFlowFile", "Counts how often a FlowFile has come by, to limit a loop of retries.", declareRetry)

const failOnReuse, warnOnReuse = "fail", "warn"

type retrier struct {
	spec                   *component.Spec
	attribute, reuse       *component.Property[string]
	maximum                *component.Expression[int]
	penalize, failOnText   *component.Property[bool]
	marks                  *component.Dynamic[*component.Expression[string]]
	retry, retriesExceeded *component.Relationship
	// ownerAttribute names the processor whose count it is.
	ownerAttribute string
}

func declareRetry(s *component.Spec) component.TransformFunc {
	s.Tags("retry", "loop", "failure")
	s.Details("Lead another processor's failures here, and retry back to it. The relationship failure starts auto-terminated, so connect it " +
		"if a FlowFile can pass two of these with the same Retry Attribute.\n\nA run until idle waits for the penalties." + testedWith)
	s.FreeOfEffects()
	r := &retrier{spec: s}
	r.attribute = component.Prop(s, "Retry Attribute", component.NonEmpty, "The attribute that holds the count.").
		Environment().Default("flowfile.retries").Formerly("retry-attribute")
	r.maximum = component.Expr(s, "Maximum Retries", component.IntBetween(math.MinInt32, math.MaxInt32), "How often a FlowFile may go to retry.").
		Default("3").Formerly("maximum-retries")
	r.penalize = component.Prop(s, "Penalize Retries", component.Bool, "Whether FlowFiles sent to retry are penalized.").Default("true").Formerly("penalize-retries")
	r.failOnText = component.Prop(s, "Fail on Nonnumerical Overwrite", component.Bool, "Whether a count that is no number fails the FlowFile. Otherwise it starts again at 1.").
		Default("false").Formerly("Fail on Non-numerical Overwrite")
	r.reuse = component.Prop(s, "Reuse Mode", component.Choices(
		component.Choice{Value: failOnReuse, Label: "Fail on Reuse", Doc: "The FlowFile goes to failure."},
		component.Choice{Value: warnOnReuse, Label: "Warn on Reuse", Doc: "The count starts again, with a warning."},
		component.Choice{Value: "reset", Label: "Reset Reuse", Doc: "The count starts again."},
	), "What happens when the count is that of another RetryFlowFile.").Default(failOnReuse).Formerly("reuse-mode")
	r.marks = component.DynamicExpr(s, "Attribute name", component.String, "Set on FlowFiles sent to retries_exceeded, unless it is blank.")
	s.Writes("<Retry Attribute>", "How often it has gone to retry. It is removed on retries_exceeded.")
	s.Writes("<Retry Attribute>.uuid", "The id of the processor that counted. It is removed on retries_exceeded.")
	r.retry = s.Relationship("retry", "FlowFiles that may be tried again.")
	r.retriesExceeded = s.Relationship("retries_exceeded", "FlowFiles that have used all their retries.")
	s.Failure("failure", "FlowFiles whose count or maximum cannot be used.").AutoTerminated()
	s.Validate(func() error {
		r.ownerAttribute = r.attribute.Get() + ".uuid"
		if n, literal := r.maximum.Literal(); literal && n < 1 {
			return r.maximum.Invalidf("must be at least 1")
		}
		return nil
	})
	return r.route
}

func (r *retrier) route(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
	retries, err := r.retriesSoFar(f)
	if err != nil {
		return nil, err
	}
	maximum, err := r.maximum.Eval(f)
	if err != nil {
		return nil, err
	}
	if retries >= int64(maximum) {
		return r.retriesExceeded, r.giveUp(f)
	}
	if r.penalize.Get() {
		f.Penalize()
	}
	f.Set(r.attribute.Get(), decimal(retries+1))
	f.Set(r.ownerAttribute, r.spec.ID())
	return r.retry, nil
}

func (r *retrier) retriesSoFar(f component.FlowFile) (retries int64, err error) {
	name := r.attribute.Get()
	if text, ok := f.Attr(name); ok {
		if retries, err = strconv.ParseInt(strings.TrimSpace(text), 10, 32); err != nil {
			if r.failOnText.Get() {
				return 0, fmt.Errorf("the attribute %q is %.100q, which is not a count", name, text)
			}
			retries = 0
		}
	}
	owner := f.Get(r.ownerAttribute)
	if strings.TrimSpace(owner) == "" || owner == r.spec.ID() {
		return retries, nil
	}
	switch r.reuse.Get() {
	case failOnReuse:
		return 0, fmt.Errorf("the attribute %q is the count of another processor, %.100s; give each its own Retry Attribute, or change Reuse Mode", name, owner)
	case warnOnReuse:
		r.spec.Log().Warn("The count of another processor starts again.", "attribute", name, "uuid", f.UUID())
	}
	return 0, nil
}

func (r *retrier) giveUp(f component.FlowFile) error {
	for _, mark := range r.marks.All() {
		value, err := mark.Value.Eval(f)
		if err != nil {
			return err
		}
		if strings.TrimSpace(value) != "" {
			f.Set(mark.Name, value)
		}
	}
	f.Remove(r.attribute.Get())
	f.Remove(r.ownerAttribute)
	return nil
}
