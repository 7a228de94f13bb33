package bulletin

import (
	"context"
	"log/slog"
	"slices"

	"runnel.example/runnel/internal/engine"
)

// Logger returns a logger that also posts its warnings and errors as the node's bulletins.
func (b *Board) Logger(log *slog.Logger) *slog.Logger {
	return slog.New(slog.NewMultiHandler(log.Handler(), handler{board: b}))
}

type handler struct {
	board *Board
	attrs []slog.Attr
}

func (handler) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }

func (h handler) WithGroup(string) slog.Handler { return h }

func (h handler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return handler{h.board, slices.Concat(h.attrs, attrs)}
}

func (h handler) Handle(_ context.Context, r slog.Record) error {
	h.board.Note(engine.NoteOf(r, h.attrs))
	return nil
}
