package component

import "context"

// Previewed reports, from the OnStart hooks on, whether the processor is being tried
// out on a sample. Whoever asked sees all that it makes, and no record is kept, so
// one that is free of effects must then not read files of the machine.
func (s *Spec) Previewed() bool { return s.config.Expressions.Trial != nil }

type previewKey struct{}

// WithPreview marks the context that a previewed processor is given.
func WithPreview(ctx context.Context) context.Context {
	return context.WithValue(ctx, previewKey{}, true)
}

// InPreview reports whether a call comes from a previewed processor. That uses the flow's running
// services, so one which a processor that is free of effects can reach must then change nothing.
func InPreview(ctx context.Context) bool { return ctx.Value(previewKey{}) != nil }
