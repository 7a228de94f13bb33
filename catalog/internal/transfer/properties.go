// Package transfer is what the processors that fetch from stores and put into them have in common:
// delivering a batch, resuming a download, and deciding where a FlowFile goes when a server fails.
package transfer

import (
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"regexp"
	"slices"
	"strings"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
)

// TimeLayout is NiFi's yyyy-MM-dd'T'HH:mm:ssZ, in which attributes give the times of files.
const TimeLayout = "2006-01-02T15:04:05-0700"

var (
	symbolicPermissions = regexp.MustCompile(`^([r-][w-][x-]){3}$`)
	octalPermissions    = regexp.MustCompile(`^[0-7]{3}$`)
)

// ParsePermissions reads rw-r----- or 640.
func ParsePermissions(text string) (mode fs.FileMode, err error) {
	switch {
	case symbolicPermissions.MatchString(text):
		for i := range len(text) {
			if mode <<= 1; text[i] != '-' {
				mode |= 1
			}
		}
	case octalPermissions.MatchString(text):
		for i := range len(text) {
			mode = mode<<3 | fs.FileMode(text[i]-'0')
		}
	default:
		return 0, fmt.Errorf("%q is not permissions such as rw-r----- or 640", text)
	}
	return mode, nil
}

// LogLevel is the kind of a property that says how [TurnAway] logs.
var LogLevel = component.OneOf("TRACE", "DEBUG", "INFO", "WARN", "ERROR", "FATAL", "NONE")

// logLevels lacks NONE, which logs nothing.
var logLevels = map[string]slog.Level{
	"TRACE": slog.LevelDebug - 4, "DEBUG": slog.LevelDebug, "INFO": slog.LevelInfo,
	"WARN": slog.LevelWarn, "ERROR": slog.LevelError, "FATAL": slog.LevelError,
}

// TurnAway does what returning an error would, but logs at the level that was asked for.
func TurnAway(ctx context.Context, s *component.Spec, f component.FlowFile, to *component.Relationship, levelName string, err error) *component.Relationship {
	if level, logs := logLevels[levelName]; logs {
		s.Log().Log(ctx, level, err.Error(), "filename", f.Get("filename"), "uuid", f.UUID())
	}
	f.Set(component.FailureReason, s.Scrub(err.Error()))
	f.Report(component.Event{Type: component.Route, Details: to.Name})
	f.Penalize()
	return to
}

// ForVerify evaluates a property for a verification. With no attributes, an expression would name some other place.
func ForVerify(property *component.Expression[string], attributes expression.Attributes) (string, error) {
	if value, literal := property.Literal(); literal {
		return value, nil
	}
	for range attributes.Names() {
		return property.Eval(attributes)
	}
	return "", component.Skip("%s has an expression, so it needs attributes to be tried with.", property.Name())
}

// ObsoleteProxy drops the properties that once described a proxy. NiFi makes a service of them. A
// host that is set stays, as a property that the processor does not have, so that nothing goes round the proxy.
func ObsoleteProxy(s *component.Spec, host string, others ...string) {
	s.Obsolete(others...)
	s.Migrate(func(properties map[string]string) {
		if properties[host] == "" {
			delete(properties, host)
		}
	})
}

// Climbs reports whether a name would lead out of its directory, on any kind of server.
func Climbs(name string) bool {
	return slices.Contains(strings.FieldsFunc(name, func(r rune) bool { return r == '/' || r == '\\' }), "..")
}
