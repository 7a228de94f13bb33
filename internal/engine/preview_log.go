package engine

import (
	"context"
	"log/slog"
	"maps"
	"sync"

	"runnel.example/runnel/component"
)

// What a preview keeps of its log. The line that passes a limit is the last.
const (
	previewLines    = 1000
	previewLogBytes = 1 << 20
)

// LogLine is one line that a previewed processor logged.
type LogLine struct {
	Level   slog.Level
	Message string
	// Fields are named with their groups, as in "attributes.filename".
	Fields map[string]string
}

// logRecorder keeps a preview's lines, of every level.
type logRecorder struct {
	secrets component.Secrets

	mu             sync.Mutex
	lines          []LogLine
	bytes, skipped int
}

func (r *logRecorder) recorded() (lines []LogLine, skipped int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.lines, r.skipped
}

func (r *logRecorder) add(line LogLine) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.lines) >= previewLines || r.bytes >= previewLogBytes {
		r.skipped++
		return
	}
	r.lines, r.bytes = append(r.lines, line), r.bytes+len(line.Message)
	for name, value := range line.Fields {
		r.bytes += len(name) + len(value)
	}
}

// logView is the [slog.Handler] of a recorder.
type logView struct {
	recorder *logRecorder
	prefix   string
	fields   map[string]string
}

func (logView) Enabled(context.Context, slog.Level) bool { return true }

func (v logView) WithGroup(name string) slog.Handler {
	v.prefix += name + "."
	return v
}

func (v logView) WithAttrs(attrs []slog.Attr) slog.Handler {
	v.fields = maps.Collect(maps.All(v.fields))
	for _, a := range attrs {
		v.set(a)
	}
	return v
}

func (v logView) set(a slog.Attr) {
	value := a.Value.Resolve()
	if value.Kind() != slog.KindGroup {
		v.fields[v.prefix+a.Key] = v.recorder.secrets.Scrub(value.String())
		return
	}
	v.prefix += a.Key + "."
	for _, member := range value.Group() {
		v.set(member)
	}
}

func (v logView) Handle(_ context.Context, r slog.Record) error {
	v.fields = maps.Collect(maps.All(v.fields))
	for a := range r.Attrs {
		v.set(a)
	}
	v.recorder.add(LogLine{Level: r.Level, Message: v.recorder.secrets.Scrub(r.Message), Fields: v.fields})
	return nil
}
