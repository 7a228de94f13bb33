package grok

import (
	"fmt"
	"strings"
	"time"

	"runnel.example/runnel/expression/javaregex"
	"runnel.example/runnel/expression/javatime"
	"runnel.example/runnel/record"
)

// Value returns what was captured in the current match: null, a string, or, if several groups
// took part, an array with an element for each group of the name. Quotes around a string are dropped.
func (c *Capture) Value(m *javaregex.Matcher) record.Value {
	value, count := record.Null(), 0
	for _, group := range c.Groups {
		if text, ok := m.Group(group); ok {
			value, count = record.String(unquote(text)), count+1
		}
	}
	if count < 2 {
		return value
	}
	values := make([]record.Value, len(c.Groups))
	for i, group := range c.Groups {
		values[i] = record.Null()
		if text, ok := m.Group(group); ok {
			values[i] = record.String(unquote(text))
		}
	}
	return record.Array(values)
}

// unquote leaves alone text that has its quote inside as well, as "a" "b" has.
func unquote(text string) string {
	if len(text) >= 2 && (text[0] == '"' || text[0] == '\'') && strings.IndexByte(text[1:], text[0]) == len(text)-2 {
		return text[1 : len(text)-1]
	}
	return text
}

// Conversion is the type that a reference gives its text.
type Conversion struct {
	Type    *record.Type
	formats record.Formats
}

var kinds = map[string]record.Kind{
	"boolean": record.KindBoolean, "byte": record.KindByte, "short": record.KindShort, "int": record.KindInt, "integer": record.KindInt,
	"long": record.KindLong, "float": record.KindFloat, "double": record.KindDouble, "date": record.KindTimestamp,
	"datetime": record.KindTimestamp, "string": record.KindString, "text": record.KindString,
}

const isoDateTime = "yyyy-MM-dd'T'HH:mm[:ss[.SSSSSSSSS][.SSSSSS][.SSS]][XXX]"

// parseConversion reads a type and, after a date's, perhaps a pattern. It returns nil for text.
func parseConversion(text string) (_ *Conversion, err error) {
	name, pattern := text, isoDateTime
	if end := strings.IndexAny(text, ":;"); end >= 0 {
		name, pattern = text[:end], text[end+1:]
	}
	kind, known := kinds[strings.ToLower(name)]
	switch {
	case !known:
		return nil, fmt.Errorf("%q is none of the types boolean, byte, short, int, long, float, double, date and string", name)
	case kind != record.KindTimestamp && name != text:
		return nil, fmt.Errorf("the type %s takes no pattern", name)
	case kind == record.KindString:
		return nil, nil
	}
	c := &Conversion{Type: kind.Type(), formats: record.Formats{Zone: time.UTC}}
	if kind == record.KindTimestamp {
		c.formats.Timestamp, err = javatime.Compile(pattern)
	}
	return c, err
}

// Convert converts what [Capture.Value] returned. Empty text gives null, and a date without a zone is in UTC.
func (c *Conversion) Convert(v record.Value) (_ record.Value, err error) {
	switch {
	case v.Kind() == record.KindArray:
		for i, element := range v.Array() {
			if v.Array()[i], err = c.Convert(element); err != nil {
				return v, err
			}
		}
		return v, nil
	case v.IsNull() || v.Text() == "":
		return record.Null(), nil
	}
	if v, err = c.formats.Convert(v, c.Type); err == nil && v.Kind() == record.KindTimestamp {
		v = record.Timestamp(v.Time(time.UTC))
	}
	return v, err
}
