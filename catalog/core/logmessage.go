package core

import (
	"context"
	"fmt"
	"log/slog"
	"strings"

	"runnel.example/runnel/component"
)

var logLevels = map[string]slog.Level{
	"trace": slog.LevelDebug - 4, "debug": slog.LevelDebug, "info": slog.LevelInfo, "warn": slog.LevelWarn, "error": slog.LevelError,
}

func parseLogLevel(name string) (slog.Level, error) {
	level, ok := logLevels[strings.ToLower(name)]
	if !ok {
		return 0, fmt.Errorf("%q is not one of trace, debug, info, warn and error", name)
	}
	return level, nil
}

// LogMessage writes a line to the log for each FlowFile.
var LogMessage = component.Transform(standard+"LogMessage", "Writes a line to the log for each FlowFile.",
	func(s *component.Spec) component.TransformFunc {
		level := component.Expr(s, "Log Level", component.NewKind("log level", parseLogLevel), "One of trace, debug, info, warn and error.").Default("info").Formerly("log-level")
		prefix := component.Expr(s, "Log Prefix", component.String, "Put straight before the message.").Optional().Formerly("log-prefix")
		message := component.Expr(s, "Log Message", component.String, "The text of the line.").Optional().Formerly("log-message")
		success := s.Relationship("success", "Every FlowFile, unchanged.")
		s.Tags("attributes", "logging")
		s.Details("The log indents the further lines of a message and escapes control characters, so a FlowFile cannot forge an entry. " +
			"No line is skipped, however many there are. The message is not evaluated while its level is turned off.")
		s.FreeOfEffects()
		return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
			at, err := level.Eval(f)
			if err != nil || !s.Log().Enabled(ctx, at) {
				return success, err
			}
			before, err := prefix.Eval(f)
			if err != nil {
				return nil, err
			}
			text, err := message.Eval(f)
			if err != nil {
				return nil, err
			}
			if strings.TrimSpace(before) != "" {
				text = before + text
			}
			s.Log().LogAttrs(ctx, at, text)
			return success, nil
		}
	})
