package sinks

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"log/slog"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
)

// Logging is the service LoggingRecordSink.
var Logging = component.Service(sinkPackage+"LoggingRecordSink", "Writes each record to the log.", func(s *component.Spec) service.Destination {
	l := &logSink{spec: s, writer: declareWriter(s)}
	l.level = component.Prop(s, "Log Level", component.OneOf("TRACE", "DEBUG", "INFO", "WARN", "ERROR", "FATAL", "NONE"),
		"The level of the lines. FATAL is logged as ERROR, and NONE logs nothing.").Default("INFO").Formerly("logsink-log-level")
	s.Provides(service.RecordSinkAPI)
	s.Tags("record", "sink", "log")
	s.Details("Each record is written by itself, as the message of one line. " + spoolDetails)
	return l
}).In(sinkBundle)

var logLevels = map[string]slog.Level{
	"TRACE": slog.LevelDebug - 4, "DEBUG": slog.LevelDebug, "INFO": slog.LevelInfo, "WARN": slog.LevelWarn, "ERROR": slog.LevelError, "FATAL": slog.LevelError,
}

type logSink struct {
	spec   *component.Spec
	writer *component.Property[record.WriterFactory]
	level  *component.Property[string]
}

func (l *logSink) Send(ctx context.Context, records record.Reader, attributes expression.Attributes, _ service.SendOptions) (service.Sent, error) {
	lines := spool{dir: l.spec.ScratchDir()}
	defer lines.close()
	sent := service.Sent{URI: "log:" + l.spec.ID()}
	if err := lines.fill(ctx, l.writer.Get(), records, attributes, 1, false); err != nil {
		return sent, err
	}
	level, logs := logLevels[l.level.Get()]
	logs = logs && l.spec.Log().Enabled(ctx, level)
	for line, count := range lines.all() {
		if logs {
			text, err := io.ReadAll(line)
			if err = cmp.Or(ctx.Err(), passing(err)); err != nil {
				return sent, err
			}
			l.spec.Log().Log(ctx, level, string(bytes.TrimRight(text, "\r\n")))
		}
		sent.Count += count
	}
	return sent, nil
}
