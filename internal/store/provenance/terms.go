package provenance

import (
	"fmt"
	"regexp"
	"strings"

	"runnel.example/runnel/internal/store/flowfile"
)

// maxTermLength bounds a term's value, in bytes.
const maxTermLength = 4096

// Field is what a [Term] looks at.
type Field int

// The fields.
const (
	// ByAttribute is an attribute, as the FlowFile had it after the event.
	ByAttribute Field = iota
	ByType
	ByUUID
	ByComponentID
	ByRelationship
	ByTransitURI
	ByDetails
	BySourceQueue
)

// Term matches a field in any case. In its value, * stands for any text and ? for
// one character. A field that is missing matches no value.
type Term struct {
	Field Field
	// Name is that of the attribute.
	Name, Value string
	// Inverse selects the events that do not match.
	Inverse bool
}

func (t Term) isPattern() bool { return strings.ContainsAny(t.Value, "*?") }

// isPlain reports whether an index can find the term's matches.
func (t Term) isPlain() bool { return !t.Inverse && !t.isPattern() }

func (t Term) matcher() func(string) bool {
	if !t.isPattern() {
		return func(value string) bool { return strings.EqualFold(value, t.Value) }
	}
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(t.Value, "\uFFFD"))
	pattern := regexp.MustCompile(`(?is)^` + strings.NewReplacer(`\\`, `\\`, `\*`, `.*`, `\?`, `.`).Replace(quoted) + `$`)
	// Neighbours in a batch often share a value.
	last, matched := "", pattern.MatchString("")
	return func(value string) bool {
		if value != last {
			last, matched = strings.Clone(value), pattern.MatchString(value)
		}
		return matched
	}
}

// Check returns what is wrong with a query, or nil.
func (q *Query) Check() error {
	if q.Limit < 0 || q.Limit > MaxLimit {
		return fmt.Errorf("a search returns from 1 to %d events, not %d", MaxLimit, q.Limit)
	}
	if n := len(q.Attributes) + len(q.Terms); n > maxTerms {
		return fmt.Errorf("a search takes up to %d terms, not %d", maxTerms, n)
	}
	for _, t := range q.Terms {
		if len(t.Value) > maxTermLength {
			return fmt.Errorf("a search term takes up to %d bytes, not %d", maxTermLength, len(t.Value))
		}
	}
	return nil
}

// addTerm gives a term to the part of the search that can answer it soonest.
func (s *search) addTerm(t Term) {
	switch plain := t.isPlain() && t.Value != ""; {
	case t.Field == ByType && plain && s.Type == "":
		s.Type = t.Value
	case t.Field == ByUUID && plain && s.UUID == "":
		s.UUID = t.Value
	case t.Field == ByUUID:
		t.Name = flowfile.UUIDAttr
		fallthrough
	case t.Field == ByAttribute:
		s.conditions = append(s.conditions, s.view.condition(t, t.matcher()))
	default:
		if t.Field == ByComponentID && plain {
			s.keys = append(s.keys, componentKey(t.Value))
		}
		matches := t.matcher()
		s.tests = append(s.tests, func(r *record, m *mark) bool {
			value := r.field(m, t.Field)
			return (value != "" && matches(value)) != t.Inverse
		})
	}
}

// field returns a field that needs no state of the FlowFile.
func (r *record) field(m *mark, f Field) string {
	op := &r.ops[m.op]
	switch {
	case f == ByType:
		return m.Type
	case f == ByComponentID:
		return r.Component
	case f == ByTransitURI:
		return m.URI
	case f == ByDetails && m.Type == Drop && m.Details == "" && op.To == "" && op.Relationship != "":
		return "Auto-Terminated by " + op.Relationship + " Relationship"
	case f == ByDetails:
		return m.Details
	case f == ByRelationship && !m.standIn:
		return op.Relationship
	case f == BySourceQueue && !m.standIn:
		return op.From
	}
	return ""
}
