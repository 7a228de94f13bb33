package core

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"strings"

	"golang.org/x/text/encoding"

	"runnel.example/runnel/catalog/internal/attrname"
	"runnel.example/runnel/component"
)

const (
	linePerAttribute = "Line per Attribute"
	// maxLoggedPayload is the size from which content is left out of the log.
	maxLoggedPayload = 1 << 20
)

// LogAttribute writes each FlowFile's attributes to the log.
var LogAttribute = component.Transform(standard+"LogAttribute", "Writes each FlowFile's attributes, and its content if asked, to the log.", declareLogAttribute)

type attributeLogger struct {
	level                  *component.Property[slog.Level]
	payload, properties    *component.Property[bool]
	names, ignoredNames    *component.Property[[]string]
	pattern, ignorePattern *component.Property[*attrname.Pattern]
	format                 *component.Property[string]
	prefix                 *component.Expression[string]
	charset                *component.Expression[encoding.Encoding]
}

func declareLogAttribute(s *component.Spec) component.TransformFunc {
	l := &attributeLogger{
		level: component.Prop(s, "Log Level", component.Convert(component.OneOf("trace", "debug", "info", "warn", "error"), parseLogLevel),
			"The level of the lines.").Default("info"),
		payload: component.Prop(s, "Log Payload", component.Bool, "Whether to log the content too, if it is under 1 MB.").Default("false"),
		names: component.Prop(s, "Attributes to Log", attrname.List,
			"Names with commas between them. If set, no other attribute is logged.").Optional(),
		pattern: component.Prop(s, "Attributes to Log Regular Expression", attrname.Regex,
			"Only attributes whose whole name matches are logged.").Default(".*").Optional().Formerly("attributes-to-log-regex"),
		ignoredNames: component.Prop(s, "Attributes to Ignore", attrname.List,
			"Names with commas between them, which are never logged.").Optional(),
		ignorePattern: component.Prop(s, "Attributes to Ignore Regular Expression", attrname.Regex,
			"Attributes whose whole name matches are never logged.").Optional().Formerly("attributes-to-ignore-regex"),
		properties: component.Prop(s, "Log FlowFile Properties", component.Bool,
			"Whether to log entryDate, lineageStartDate and fileSize.").Default("true"),
		format: component.Prop(s, "Output Format", component.Choices(
			component.Choice{Value: linePerAttribute, Doc: "A line for the FlowFile, then one for each attribute and one for the content."},
			component.Choice{Value: "Single Line", Doc: "One line for each FlowFile."},
		), "How the lines are laid out.").Default(linePerAttribute),
		prefix: component.Expr(s, "Log Prefix", component.String,
			"The message of each line, to tell processors apart. Without it the message is \"FlowFile\".").Optional().Formerly("Log prefix"),
		charset: component.Expr(s, "Character Set", component.Charset, "How logged content is decoded.").Default("UTF-8").Formerly("character-set"),
	}
	success := s.Relationship("success", "Every FlowFile, unchanged.")
	s.Tags("attributes", "logging")
	s.Details("Attributes are logged in order of name, as fields named `attributes.NAME`. Every line carries the FlowFile's uuid, " +
		"since the lines of concurrent tasks may interleave. The log escapes control characters, and indents content of several lines. " +
		"No line is skipped, however many there are.")
	s.FreeOfEffects()
	return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
		if !s.Log().Enabled(ctx, l.level.Get()) {
			return success, nil
		}
		return success, l.log(ctx, s.Log(), f)
	}
}

func (l *attributeLogger) log(ctx context.Context, log *slog.Logger, f component.FlowFile) error {
	prefix, err := l.prefix.Eval(f)
	if err != nil {
		return err
	}
	attributes, err := l.selected(f)
	if err != nil {
		return err
	}
	payload, err := l.content(f)
	if err != nil {
		return err
	}
	level, message, id := l.level.Get(), cmp.Or(strings.TrimSpace(prefix), "FlowFile"), slog.String("uuid", f.UUID())
	head := append(make([]slog.Attr, 0, 6), id)
	if l.properties.Get() {
		head = append(head, slog.Time("entryDate", f.EntryDate()), slog.Time("lineageStartDate", f.LineageStart()), slog.Int64("fileSize", f.Size()))
	}
	// The group keeps an attribute from posing as a field of the log's own, such as level.
	const group = "attributes"
	if l.format.Get() != linePerAttribute {
		log.LogAttrs(ctx, level, message, append(append(head, slog.GroupAttrs(group, attributes...)), payload...)...)
		return nil
	}
	log.LogAttrs(ctx, level, message, head...)
	for i := range attributes {
		log.LogAttrs(ctx, level, message, id, slog.GroupAttrs(group, attributes[i:i+1]...))
	}
	for _, field := range payload {
		log.LogAttrs(ctx, level, message, id, field)
	}
	return nil
}

func (l *attributeLogger) selected(f component.FlowFile) ([]slog.Attr, error) {
	attributes := make([]slog.Attr, 0, 16)
	for name, value := range f.All() {
		wanted, err := l.wanted(name)
		if err != nil {
			return nil, err
		}
		if wanted {
			attributes = append(attributes, slog.String(name, value))
		}
	}
	slices.SortFunc(attributes, func(a, b slog.Attr) int { return strings.Compare(a.Key, b.Key) })
	return attributes, nil
}

func (l *attributeLogger) wanted(name string) (bool, error) {
	if only := l.names.Get(); len(only) > 0 && !slices.Contains(only, name) || slices.Contains(l.ignoredNames.Get(), name) {
		return false, nil
	}
	if l.ignorePattern.IsSet() {
		if ignored, err := l.ignorePattern.Get().Matches(name); ignored || err != nil {
			return false, err
		}
	}
	return l.pattern.Get().Matches(name)
}

// content returns the field for the content, if there is to be one.
func (l *attributeLogger) content(f component.FlowFile) ([]slog.Attr, error) {
	if !l.payload.Get() {
		return nil, nil
	}
	if f.Size() >= maxLoggedPayload {
		return []slog.Attr{slog.String("payloadOmitted", "the content is 1 MB or more")}, nil
	}
	charset, err := l.charset.Eval(f)
	if err != nil {
		return nil, err
	}
	content, err := f.Bytes(maxLoggedPayload)
	if err != nil {
		return nil, err
	}
	text, err := charset.NewDecoder().Bytes(content)
	return []slog.Attr{slog.String("payload", string(text))}, err
}
