package console

import (
	"context"
	"io"
	"log/slog"
	"slices"
	"strconv"
	"strings"
)

// FullTime is RFC 3339 with a fixed width.
const FullTime = "2006-01-02T15:04:05.000Z07:00"

// LogHandler writes log records for people:
//
//	15:04:05 WARN  Orders/Write: the disk is full path=/srv/out
//
// Further lines of a message, and values of several lines, go below it. They are
// indented, so text from a FlowFile cannot pass for a record of its own.
type LogHandler struct {
	// Out gets each record in one call, from any goroutine.
	Out        io.Writer
	Level      slog.Level
	TimeLayout string
	Color      bool
	// SubjectKey is the attribute whose value goes before the message, if it is the record's first.
	SubjectKey string

	group string
	attrs []byte
}

// Enabled implements [slog.Handler].
func (h *LogHandler) Enabled(_ context.Context, level slog.Level) bool { return level >= h.Level }

// WithGroup implements [slog.Handler].
func (h *LogHandler) WithGroup(name string) slog.Handler {
	next := *h
	if name != "" {
		next.group += name + "."
	}
	return &next
}

// WithAttrs implements [slog.Handler].
func (h *LogHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	next := *h
	next.attrs = slices.Clip(h.attrs)
	for _, a := range attrs {
		next.attrs = appendAttr(next.attrs, h.group, a)
	}
	return &next
}

// Handle implements [slog.Handler].
func (h *LogHandler) Handle(_ context.Context, r slog.Record) error {
	first, rest, _ := strings.Cut(strings.Trim(Block(r.Message), "\n"), "\n")
	line := r.Time.AppendFormat(make([]byte, 0, 256+len(r.Message)), h.TimeLayout)
	line = h.appendLevel(append(line, ' '), r.Level)
	subject := false
	r.Attrs(func(a slog.Attr) bool {
		if subject = a.Key == h.SubjectKey; subject {
			line = append(append(line, Line(a.Value.String())...), ": "...)
		}
		return false
	})
	line = append(append(line, first...), h.attrs...)
	below := appendIndented(nil, rest, "    ")
	r.Attrs(func(a slog.Attr) bool {
		switch {
		case subject:
			subject = false
		case a.Value.Kind() == slog.KindString && strings.Contains(a.Value.String(), "\n"):
			below = appendIndented(below, Line(h.group+a.Key)+":", "    ")
			below = appendIndented(below, Block(a.Value.String()), "      ")
		default:
			line = appendAttr(line, h.group, a)
		}
		return true
	})
	_, err := h.Out.Write(append(append(line, '\n'), below...))
	return err
}

func appendIndented(lines []byte, text, indent string) []byte {
	for line := range strings.Lines(text) {
		lines = append(append(append(lines, indent...), strings.TrimSuffix(line, "\n")...), '\n')
	}
	return lines
}

func (h *LogHandler) appendLevel(line []byte, level slog.Level) []byte {
	name, color := "DEBUG ", "\x1b[2m"
	switch {
	case level >= slog.LevelError:
		name, color = "ERROR ", "\x1b[31m"
	case level >= slog.LevelWarn:
		name, color = "WARN  ", "\x1b[33m"
	case level >= slog.LevelInfo:
		name = "INFO  "
	case level < slog.LevelDebug:
		name = "TRACE "
	}
	if h.Color {
		return append(append(append(line, color...), name...), "\x1b[0m"...)
	}
	return append(line, name...)
}

func appendAttr(line []byte, group string, a slog.Attr) []byte {
	value := a.Value.Resolve()
	if value.Kind() == slog.KindGroup {
		if a.Key != "" {
			group += a.Key + "."
		}
		for _, member := range value.Group() {
			line = appendAttr(line, group, member)
		}
		return line
	}
	if a.Equal(slog.Attr{}) {
		return line
	}
	line = appendWord(append(line, ' '), group+a.Key)
	if value.Kind() == slog.KindTime {
		return value.Time().AppendFormat(append(line, '='), FullTime)
	}
	return appendWord(append(line, '='), value.String())
}

func appendWord(line []byte, word string) []byte {
	if word == "" || strings.ContainsAny(word, ` "=`) || Line(word) != word {
		return strconv.AppendQuote(line, word)
	}
	return append(line, word...)
}
