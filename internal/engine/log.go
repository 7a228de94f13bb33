package engine

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
)

// The attributes that every line of a component has.
const (
	// ComponentKey holds its path.
	ComponentKey = "component"
	// SuffixKey holds the log file suffix of the nearest group around it, if any has one.
	SuffixKey = "log"
)

// linesPerSecond bounds one component's warnings and errors, so that a million
// bad FlowFiles do not make a million lines. Each still carries its reason.
const linesPerSecond = 20

// logger returns a component's logger. x is nil for one that has no secrets.
func (e *Engine) logger(c flow.Component, x *plan.Extension) *slog.Logger {
	h := &componentHandler{
		Handler: e.opts.Log.Handler(), engine: e, component: c, bulletinLevel: noBulletins,
		limiter: &limiter{}, stats: &e.node(c.Info().ID).stats,
	}
	if e.opts.Notes != nil {
		h.bulletinLevel = bulletinLevel(c)
	}
	if x != nil {
		h.secrets = x.Secrets()
	}
	return slog.New(h)
}

// componentHandler hides a component's secrets, makes its notes, and limits its lines.
type componentHandler struct {
	slog.Handler
	engine        *Engine
	component     flow.Component
	bulletinLevel slog.Level
	attrs         []slog.Attr
	secrets       component.Secrets
	limiter       *limiter
	stats         *stats
}

func (h *componentHandler) WithGroup(name string) slog.Handler {
	next := *h
	next.Handler = h.Handler.WithGroup(name)
	return &next
}

func (h *componentHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	for i := range attrs {
		attrs[i] = h.scrub(attrs[i])
	}
	next := *h
	next.attrs = slices.Concat(h.attrs, attrs)
	next.Handler = h.Handler.WithAttrs(attrs)
	return &next
}

func (h *componentHandler) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= min(slog.LevelError, h.bulletinLevel) || h.Handler.Enabled(ctx, level)
}

func (h *componentHandler) scrub(a slog.Attr) slog.Attr {
	if len(h.secrets) > 0 {
		if text := a.Value.Resolve().String(); h.secrets.Scrub(text) != text {
			return slog.String(a.Key, h.secrets.Scrub(text))
		}
	}
	return a
}

// scrubbed returns a record without secrets, whose attributes follow some others.
func (h *componentHandler) scrubbed(r slog.Record, first ...slog.Attr) slog.Record {
	clean := slog.NewRecord(r.Time, r.Level, h.secrets.Scrub(r.Message), r.PC)
	clean.AddAttrs(first...)
	r.Attrs(func(a slog.Attr) bool {
		clean.AddAttrs(h.scrub(a))
		return true
	})
	return clean
}

func (h *componentHandler) Handle(ctx context.Context, r slog.Record) error {
	if r.Level >= slog.LevelError {
		h.stats.noteError(h.secrets.Scrub(r.Message))
	}
	if r.Level >= h.bulletinLevel {
		note := NoteOf(h.scrubbed(r), h.attrs)
		note.Source, note.Document = h.component, h.engine.Plan().Document
		h.engine.opts.Notes(note)
	}
	if !h.Handler.Enabled(ctx, r.Level) {
		return nil
	}
	allowed, skipped := true, 0
	if r.Level >= slog.LevelWarn && ctx.Value(unlimitedKey{}) == nil {
		allowed, skipped = h.limiter.allow(r.Time)
	}
	if !allowed {
		return nil
	}
	attrs := h.place()
	if skipped > 0 {
		attrs = append(attrs, slog.Int("skipped", skipped))
	}
	return h.Handler.Handle(ctx, h.scrubbed(r, attrs...))
}

// place is looked up for each line, since a group can be changed while its members run.
func (h *componentHandler) place() []slog.Attr {
	doc, meta := h.engine.Plan().Document, h.component.Info()
	attrs, innermost := []slog.Attr{slog.String(ComponentKey, doc.Path(meta.ID))}, meta.GroupID
	if h.component.Kind() == flow.KindGroup {
		innermost = meta.ID
	}
	for g := range doc.Lineage(innermost) {
		if g.LogFileSuffix != "" {
			return append(attrs, slog.String(SuffixKey, g.LogFileSuffix))
		}
	}
	return attrs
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
	if l.used++; l.used > linesPerSecond {
		l.skipped++
		return false, 0
	}
	skipped, l.skipped = l.skipped, 0
	return true, skipped
}
