// Package bulletin turns what components and the node log into bulletins. The board
// shows those of the last five minutes, and the history keeps warnings and errors.
package bulletin

import (
	"log/slog"
	"strings"
	"time"

	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
)

// The longest texts of a bulletin, in bytes. Longer ones are cut.
const (
	MaxMessage = 4096
	maxStack   = 8192
	maxName    = 1024
)

// The categories of what Runnel posts.
const (
	componentCategory = "Log Message"
	nodeCategory      = "Runnel"
)

// Bulletin is one message. It is immutable.
type Bulletin struct {
	// ID rises with each bulletin, also across restarts.
	ID       int64
	Time     time.Time
	Level    slog.Level
	Category string
	Source
	Message, Stack string
	// FlowFile and Filename say which FlowFile it is about, if that is known.
	FlowFile, Filename string
	// Repeats is how many earlier messages with the same text it stands for, and Skipped
	// how many with other texts.
	Repeats, Skipped int64
}

// Source is the component that a bulletin is from, as it was then. The node's is zero.
type Source struct {
	SourceID, GroupID string
	Kind              flow.Kind
	Name, Path        string
}

func fromNote(n engine.Note) *Bulletin {
	b := &Bulletin{
		Time: n.Time, Level: n.Level, Category: nodeCategory, Message: cut(n.Message, MaxMessage),
		Stack: cut(n.Stack, maxStack), FlowFile: cut(n.FlowFile, maxName), Filename: cut(n.Filename, maxName),
	}
	if c := n.Source; c != nil {
		meta := c.Info()
		if now := n.Document.Get(meta.ID); now != nil {
			meta = now.Info()
		}
		b.Category = componentCategory
		b.Source = Source{meta.ID, meta.GroupID, c.Kind(), cut(meta.Name, maxName), cut(n.Document.Path(meta.ID), maxName)}
	}
	return b
}

func cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
