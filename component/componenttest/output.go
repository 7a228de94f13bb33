package componenttest

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine"
)

// Output is a FlowFile that the processor sent to a relationship. Its checks
// report to the test and chain.
type Output struct {
	Attributes map[string]string
	Bytes      []byte
	Penalized  bool

	t testing.TB
}

func (r *Run) collect(relationship string) []engine.Sample {
	r.t.Helper()
	r.Start()
	if r.plan.Connections.Get(outputID(relationship)) == nil {
		r.t.Fatalf("the processor has no relationship %q", relationship)
	}
	samples, err := r.engine.Collect(outputID(relationship))
	r.must(err)
	r.outputs[relationship] = append(r.outputs[relationship], samples...)
	return r.outputs[relationship]
}

// Next removes and returns the first FlowFile of a relationship. The test ends
// if there is none.
func (r *Run) Next(relationship string) *Output {
	r.t.Helper()
	samples := r.collect(relationship)
	if len(samples) == 0 {
		r.t.Fatalf("nothing more went to %q; the log:\n%s", relationship, strings.Join(r.Logs(), "\n"))
	}
	r.outputs[relationship] = samples[1:]
	return r.output(samples[0])
}

// All removes and returns the FlowFiles of a relationship.
func (r *Run) All(relationship string) (outputs []*Output) {
	r.t.Helper()
	for _, sample := range r.collect(relationship) {
		outputs = append(outputs, r.output(sample))
	}
	delete(r.outputs, relationship)
	return outputs
}

// None checks that nothing more went to the relationships.
func (r *Run) None(relationships ...string) {
	r.t.Helper()
	for _, relationship := range relationships {
		if samples := r.collect(relationship); len(samples) > 0 {
			r.t.Errorf("%d more went to %q, the first with %v", len(samples), relationship, samples[0].Attributes)
		}
	}
}

func (r *Run) output(s engine.Sample) *Output {
	return &Output{Attributes: s.Attributes, Bytes: s.Content, Penalized: s.Penalized, t: r.t}
}

// Content checks the content.
func (o *Output) Content(want string) *Output {
	o.t.Helper()
	if string(o.Bytes) != want {
		o.t.Errorf("the content is %.300q, want %.300q", o.Bytes, want)
	}
	return o
}

// Attr checks an attribute.
func (o *Output) Attr(name, want string) *Output {
	o.t.Helper()
	if got, ok := o.Attributes[name]; !ok {
		o.t.Errorf("there is no attribute %q, want %q; there are %v", name, want, o.Attributes)
	} else if got != want {
		o.t.Errorf("the attribute %q is %q, want %q", name, got, want)
	}
	return o
}

// NoAttr checks that an attribute does not exist.
func (o *Output) NoAttr(name string) *Output {
	o.t.Helper()
	if got, ok := o.Attributes[name]; ok {
		o.t.Errorf("the attribute %q is %q, want none", name, got)
	}
	return o
}

// Reason checks that the failure reason has some text in it.
func (o *Output) Reason(text string) *Output {
	o.t.Helper()
	if got, ok := o.Attributes[component.FailureReason]; !ok || !strings.Contains(got, text) {
		o.t.Errorf("the failure reason is %q, want one with %q", got, text)
	}
	return o
}

// logs is a slog.Handler that keeps lines.
type logs struct {
	mu   sync.Mutex
	kept []string
}

func (l *logs) Enabled(context.Context, slog.Level) bool { return true }
func (l *logs) WithAttrs([]slog.Attr) slog.Handler       { return l }
func (l *logs) WithGroup(string) slog.Handler            { return l }

func (l *logs) Handle(_ context.Context, r slog.Record) error {
	line := fmt.Sprint(r.Level, " ", r.Message)
	r.Attrs(func(a slog.Attr) bool {
		if a.Key != engine.ComponentKey {
			line += " " + a.String()
		}
		return true
	})
	l.mu.Lock()
	defer l.mu.Unlock()
	l.kept = append(l.kept, line)
	return nil
}

func (l *logs) lines() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.kept)
}
