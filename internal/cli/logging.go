package cli

import (
	"io"
	"log/slog"
	"os"
	"time"

	"github.com/spf13/cobra"

	"runnel.example/runnel/internal/cli/console"
	"runnel.example/runnel/internal/engine"
)

var logLevels = map[string]slog.Level{
	"trace": slog.LevelDebug - 4, "debug": slog.LevelDebug, "info": slog.LevelInfo, "warn": slog.LevelWarn, "error": slog.LevelError,
}

// logFlags say what a running flow shows.
type logFlags struct {
	level, format string
	quiet         bool
}

func (f *logFlags) declare(cmd *cobra.Command) {
	f.format = "text"
	cmd.Flags().BoolVarP(&f.quiet, "quiet", "q", false, "show no progress and no table, and log from warn up unless --log-level is given")
	choiceFlag(cmd, &f.level, "log-level", "the least `LEVEL` to log: trace, debug, info (the default), warn or error", "trace", "debug", "info", "warn", "error")
	choiceFlag(cmd, &f.format, "log-format", "the `FORMAT` of the log: text or json", "text", "json")
	withVariables(cmd.Flags(), "quiet", "log-level", "log-format")
}

// live reports whether progress is drawn.
func (f *logFlags) live() bool {
	_, _, terminal := console.Size(os.Stderr)
	return terminal && !f.quiet && f.format == "text"
}

// logger returns the log, which writes to standard error through out.
func (f *logFlags) logger(out io.Writer) *slog.Logger {
	level := logLevels[f.level]
	if f.level == "" && f.quiet {
		level = slog.LevelWarn
	}
	if f.format == "json" {
		return slog.New(slog.NewJSONHandler(out, &slog.HandlerOptions{Level: level}))
	}
	handler := &console.LogHandler{Out: out, Level: level, SubjectKey: engine.ComponentKey, TimeLayout: console.FullTime}
	if _, _, terminal := console.Size(os.Stderr); terminal {
		handler.TimeLayout, handler.Color = time.TimeOnly, os.Getenv("NO_COLOR") == ""
	}
	return slog.New(handler)
}
