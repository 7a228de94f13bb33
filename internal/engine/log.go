package engine

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
)

// ComponentKey is the log attribute that holds a component's path.
const ComponentKey = "component"

// bulletinsPerSecond bounds one component's warnings and errors, so that a million
// bad FlowFiles do not make a million lines. Each still carries its reason.
const bulletinsPerSecond = 20

// logger returns a component's logger. x is nil for one that has no secrets.
func (e *Engine) logger(c flow.Component, x *plan.Extension) *slog.Logger {
	h := &componentHandler{Handler: e.opts.Log.Handler(), limiter: &limiter{}, stats: &e.node(c.Info().ID).stats}
	// The path is looked up each time, since a group can be renamed while its members run.
	h.path = func() string { return e.Plan().Document.Path(c.Info().ID) }
	if x != nil {
		h.secrets = x.Secrets()
	}
	return slog.New(h)
}

// componentHandler hides a component's secrets, and counts and limits its bulletins.
type componentHandler struct {
	slog.Handler
	path    func() string
	secrets component.Secrets
	limiter *limiter
	stats   *stats
}

func (h *componentHandler) with(next slog.Handler) slog.Handler {
	copied := *h
	copied.Handler = next
	return &copied
}

func (h *componentHandler) WithGroup(name string) slog.Handler {
	return h.with(h.Handler.WithGroup(name))
}

func (h *componentHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	for i := range attrs {
		attrs[i] = h.scrub(attrs[i])
	}
	return h.with(h.Handler.WithAttrs(attrs))
}

func (h *componentHandler) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelError || h.Handler.Enabled(ctx, level)
}

func (h *componentHandler) scrub(a slog.Attr) slog.Attr {
	if len(h.secrets) > 0 {
		if text := a.Value.Resolve().String(); h.secrets.Scrub(text) != text {
			return slog.String(a.Key, h.secrets.Scrub(text))
		}
	}
	return a
}

func (h *componentHandler) Handle(ctx context.Context, r slog.Record) error {
	clean := slog.NewRecord(r.Time, r.Level, h.secrets.Scrub(r.Message), r.PC)
	if r.Level >= slog.LevelError {
		h.stats.noteError(clean.Message)
	}
	if !h.Handler.Enabled(ctx, r.Level) {
		return nil
	}
	clean.AddAttrs(slog.String(ComponentKey, h.path()))
	if r.Level >= slog.LevelWarn && ctx.Value(unlimitedKey{}) == nil {
		allowed, skipped := h.limiter.allow(r.Time)
		if !allowed {
			return nil
		}
		if skipped > 0 {
			clean.AddAttrs(slog.Int("skipped", skipped))
		}
	}
	r.Attrs(func(a slog.Attr) bool {
		clean.AddAttrs(h.scrub(a))
		return true
	})
	return h.Handler.Handle(ctx, clean)
}

// unlimitedKey marks the context that a processor's own code is given. What it
// logs with that context is its work, as LogMessage's lines are, and none is skipped.
type unlimitedKey struct{}

type limiter struct {
	mu            sync.Mutex
	since         time.Time
	used, skipped int
}

// allow also returns how many were refused since the last that was allowed.
func (l *limiter) allow(now time.Time) (allowed bool, skipped int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if now.Sub(l.since) >= time.Second {
		l.since, l.used = now, 0
	}
	if l.used++; l.used > bulletinsPerSecond {
		l.skipped++
		return false, 0
	}
	skipped, l.skipped = l.skipped, 0
	return true, skipped
}
