package query

import (
	"fmt"
	"strconv"
	"strings"

	"runnel.example/runnel/catalog/hl7/internal/message"
)

// MaxWork is how many segments and values one query may look at, since declared names multiply.
const MaxWork = 50_000_000

// Query is a compiled query. It is safe for concurrent use.
type Query struct {
	declarations []declaration
	where        condition
}

type declaration struct {
	name, segment string
	optional      bool
}

type condition func(*evaluation) bool

// operand is a literal, or steps into a declared segment or into every segment of a name.
type operand struct {
	literal  []string
	declared int
	segment  string
	steps    []int
}

type evaluation struct {
	message *message.Message
	// bound has the segment that each declared name stands for now, or none.
	bound       [][]message.Segment
	left, right []string
	work        int
}

// Matches reports whether some choice of segments for the declared names meets the condition.
func (q *Query) Matches(m *message.Message) (bool, error) {
	e := &evaluation{message: m, bound: make([][]message.Segment, len(q.declarations))}
	found := q.search(e, 0)
	if e.work > MaxWork {
		return false, fmt.Errorf("it needs more than %d steps on this message, the limit", MaxWork)
	}
	return found, nil
}

func (q *Query) search(e *evaluation, next int) bool {
	if next == len(q.declarations) {
		return q.where == nil || q.where(e)
	}
	d, segments, present := q.declarations[next], e.message.Segments, false
	for i := 0; i < len(segments) && e.spend(1); i++ {
		if segments[i].Name == d.segment {
			if e.bound[next], present = segments[i:i+1], true; q.search(e, next+1) {
				return true
			}
		}
	}
	e.bound[next] = nil
	return !present && d.optional && q.search(e, next+1)
}

func (e *evaluation) spend(work int) bool {
	e.work += work
	return e.work <= MaxWork
}

// values lists what an operand stands for. An empty field has no value, and an empty component is "".
func (e *evaluation) values(o *operand, buffer *[]string) []string {
	if o.literal != nil {
		return o.literal
	}
	m, segments, values := e.message, e.message.Segments, (*buffer)[:0]
	if o.declared >= 0 {
		segments = e.bound[o.declared]
	}
	for i := 0; i < len(segments) && e.spend(1); i++ {
		switch s := segments[i]; {
		case o.declared < 0 && s.Name != o.segment:
		case o.steps == nil:
			values = append(values, s.Name)
		case s.HoldsDelimiters(o.steps[0]):
			values = append(values, m.Field(s, o.steps[0]))
		default:
			field := m.Field(s, o.steps[0])
			if field == "" || !e.spend(len(field)/16) {
				continue
			}
			for value := range strings.SplitSeq(field, string(m.Repetition)) {
				for _, n := range o.steps[1:] {
					value = m.Promote(message.Part(value, m.Component, n))
				}
				values = append(values, m.Standardize(m.Trim(value)))
			}
		}
	}
	*buffer = values
	return values
}

func (e *evaluation) isNull(o *operand) bool {
	for _, value := range e.values(o, &e.left) {
		if value != "" {
			return false
		}
	}
	return o.literal == nil
}

// compare is true if it is for any pair of values.
func compare(left *operand, operator string, right *operand) condition {
	holds := func(a, b string) bool { return (a == b) == (operator == "=") }
	if less, orEqual := strings.HasPrefix(operator, "<"), strings.HasSuffix(operator, "="); less || strings.HasPrefix(operator, ">") {
		holds = func(a, b string) bool {
			x, xOK := asNumber(a)
			y, yOK := asNumber(b)
			return xOK && yOK && (x == y && orEqual || x != y && x < y == less)
		}
	}
	return func(e *evaluation) bool {
		others := e.values(right, &e.right)
		for _, a := range e.values(left, &e.left) {
			if !e.spend(len(others)) {
				return false
			}
			for _, b := range others {
				if holds(a, b) {
					return true
				}
			}
		}
		return false
	}
}

// asNumber reads HL7's numbers, which have no exponent.
func asNumber(text string) (float64, bool) {
	if strings.Trim(text, "+-.0123456789") != "" || strings.ContainsAny(text, "eExX_") {
		return 0, false
	}
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil
}
