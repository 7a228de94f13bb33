// Package message splits a message of HL7 version 2 into its segments and fields.
package message

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// MaxSegments bounds the memory that a message takes beyond its text.
const MaxSegments = 1_000_000

const header = "MSH"

var versions = []string{"2.1", "2.2", "2.3", "2.3.1", "2.4", "2.5", "2.5.1", "2.6", "2.7", "2.7.1", "2.8", "2.8.1", "2.8.2", "2.9"}

// Message is a message whose header is sound.
type Message struct {
	Delimiters
	Segments []Segment
	Version  string
	// Structure is a name such as ADT_A01. Named says that MSH.9 has it, and not just a type and an event.
	Structure string
	Named     bool
}

// Segment is a name and the text after it, from its first field separator on.
type Segment struct{ Name, text string }

// Parse reads one message, which may be in an MLLP frame.
func Parse(text string) (*Message, error) {
	text = strings.TrimLeft(text, "\ufeff\v \t\r\n")
	text = strings.TrimRight(text, "\x1c\x1a\r\n")
	if !strings.HasPrefix(text, header) || len(text) < len("MSH|^~\\&|") {
		return nil, errors.New("it does not start with an MSH segment")
	}
	m := &Message{Delimiters: Delimiters{text[3], text[4], text[5], text[6], text[7]}}
	if !m.valid() {
		return nil, fmt.Errorf("%q are not five different delimiters", text[3:8])
	}
	const end = "\r"
	text = withStandardEnds(text, m.FieldSeparator)
	m.Segments = make([]Segment, 0, min(strings.Count(text, end)+1, MaxSegments))
	for line := range strings.SplitSeq(text, end) {
		line = strings.TrimLeft(line, "\v\x1c \t\n")
		switch n := len(m.Segments) + 1; {
		case line == "":
			continue
		case len(line) < 3 || !IsSegmentName(line[:3]) || len(line) > 3 && line[3] != m.FieldSeparator:
			return nil, fmt.Errorf("segment %d does not start with a name of three characters and %q", n, m.FieldSeparator)
		case n > 1 && line[:3] == header:
			return nil, fmt.Errorf("segment %d starts a second message; split the content first", n)
		case n > MaxSegments:
			return nil, fmt.Errorf("it has more than %d segments, the limit", MaxSegments)
		}
		m.Segments = append(m.Segments, Segment{line[:3], line[3:]})
	}
	return m, m.readHeader()
}

// withStandardEnds ends every segment with a carriage return. If the first already does, a line
// feed is part of a value unless a segment or another line end follows it.
func withStandardEnds(text string, separator byte) string {
	first := strings.IndexByte(text, '\n')
	if first < 0 || !strings.Contains(text[:first], "\r") {
		return strings.ReplaceAll(text, "\n", "\r")
	}
	out := []byte(text)
	for i := len(out) - 2; i >= first; i-- {
		if rest := text[i+1:]; out[i] == '\n' && (out[i+1] == '\r' || len(rest) > 3 && rest[3] == separator && IsSegmentName(rest[:3])) {
			out[i] = '\r'
		}
	}
	return string(out)
}

// IsSegmentName reports whether a name is a capital letter and two more, or digits.
func IsSegmentName(name string) bool {
	if len(name) != 3 {
		return false
	}
	capital := func(i int) bool { return name[i]-'A' < 26 }
	return capital(0) && (capital(1) || name[1]-'0' < 10) && (capital(2) || name[2]-'0' < 10)
}

func (m *Message) readHeader() error {
	if m.Version = strings.TrimSpace(Part(m.Field(m.Segments[0], 12), m.Component, 1)); !slices.Contains(versions, m.Version) {
		return fmt.Errorf("MSH.12 is %.20q, which is not a version of HL7 2", m.Version)
	}
	field := m.Field(m.Segments[0], 9)
	kind, event, structure := Part(field, m.Component, 1), Part(field, m.Component, 2), Part(field, m.Component, 3)
	switch m.Named = structure != ""; {
	case m.Named || kind == "ACK":
		m.Structure = cmp.Or(structure, kind)
	case kind == "" || event == "":
		return fmt.Errorf("MSH.9 is %.20q, and needs a message type and an event, such as ADT^A01", field)
	default:
		m.Structure = kind + "_" + event
	}
	return nil
}

// Field returns a field by its number from 1, as it is written.
func (m *Message) Field(s Segment, n int) string {
	switch {
	case s.Name != header:
		return Part(s.text, m.FieldSeparator, n+1)
	case n == 1:
		return s.text[:1]
	}
	return Part(s.text, m.FieldSeparator, n)
}

// Fields yields the fields that are not empty, with their numbers.
func (m *Message) Fields(s Segment, yield func(n int, field string)) {
	n := 0
	if s.Name == header {
		n++
		yield(n, s.text[:1])
	}
	for field := range strings.SplitSeq(s.text, string(m.FieldSeparator)) {
		if field != "" {
			yield(n, field)
		}
		n++
	}
}

// HoldsDelimiters reports whether a field is one of the two that must not be split.
func (s Segment) HoldsDelimiters(n int) bool { return n <= 2 && s.Name == header }

// Part returns the nth part of a text, from 1, or "".
func Part(text string, separator byte, n int) string {
	for ; n > 1; n-- {
		i := strings.IndexByte(text, separator)
		if i < 0 {
			return ""
		}
		text = text[i+1:]
	}
	if i := strings.IndexByte(text, separator); i >= 0 {
		return text[:i]
	}
	return text
}
