package engine

import (
	"log/slog"
	"math"
	"time"

	"runnel.example/runnel/internal/flow"
)

// Note is a line of the log, as a bulletin is made from it. It holds no secret.
type Note struct {
	Time    time.Time
	Level   slog.Level
	Message string
	// FlowFile and Filename say which FlowFile it is about, if that is known. They are
	// kept out of Message, so that the same fault in many FlowFiles reads the same.
	FlowFile, Filename string
	Stack              string
	// Source is the component that logged it, in Document. Both are nil for the node's own.
	Source   flow.Component
	Document *flow.Document
}

// NoteOf makes a note of a record, and of the attributes that its logger had.
func NoteOf(r slog.Record, more []slog.Attr) Note {
	n := Note{Time: r.Time, Level: r.Level, Message: r.Message}
	for _, a := range more {
		n.add(a)
	}
	r.Attrs(n.add)
	return n
}

func (n *Note) add(a slog.Attr) bool {
	switch text := a.Value.Resolve().String(); a.Key {
	case "uuid":
		n.FlowFile = text
	case "filename":
		n.Filename = text
	case "stack":
		n.Stack = text
	case "error":
		n.Message += ": " + text
	default:
		n.Message += " " + a.Key + "=" + text
	}
	return true
}

// noBulletins is a level that nothing is logged at.
const noBulletins = slog.Level(math.MaxInt)

// bulletinLevel is the least level of what a component posts.
func bulletinLevel(c flow.Component) slog.Level {
	if c, ok := c.(flow.Configurable); ok {
		switch c.Config().BulletinLevel {
		case "TRACE", "DEBUG":
			return slog.LevelDebug
		case "INFO":
			return slog.LevelInfo
		case "ERROR", "FATAL":
			return slog.LevelError
		case "NONE":
			return noBulletins
		}
	}
	return slog.LevelWarn
}
