// Package search finds components and parameters by any text that they show. It matches
// as NiFi does, and never looks at a sensitive value.
package search

import (
	"regexp"
	"slices"
	"strings"

	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
)

// Query is a text to find, in any case, and where to look for it.
type Query struct {
	// term and group are in lower case.
	term, group string
	// scope is the id of the group to start from, or empty for the whole flow.
	scope        string
	noProperties bool
}

var filter = regexp.MustCompile(`^(scope|group|properties):([\pL\pN_-]+)(?:\s+|$)`)

// Parse reads the filters at the start of a text, and takes the rest as the term.
// Anything else with a colon, such as "localhost:8080", is part of the term.
func Parse(text, hereID string) (q Query) {
	for m := filter.FindStringSubmatch(text); m != nil; m = filter.FindStringSubmatch(text) {
		switch name, value := m[1], m[2]; {
		case name == "scope" && value == "here":
			q.scope = hereID
		case name == "group":
			q.group = strings.ToLower(value)
		case name == "properties":
			q.noProperties = slices.Contains([]string{"exclude", "no", "none", "false", "0"}, value)
		}
		text = text[len(m[0]):]
	}
	q.term = strings.ToLower(text)
	return q
}

// Flow is a flow as one user sees it.
type Flow struct {
	*plan.Plan
	// Readable tells which components may be found, or matched as the neighbour or the group of another.
	Readable func(id string) bool
	// RunStatus is Running, Stopped, Invalid or Disabled, for a processor or a port.
	RunStatus func(flow.Component) string
}

// Hit is something that matched.
type Hit struct {
	// Component is, for a parameter, its context.
	Component   flow.Component
	IsParameter bool
	Name        string
	// Matches says what did, as in "Name: Fetch orders".
	Matches []string
}

// Find returns all that matches. Filters on groups leave parameters alone.
func (f Flow) Find(q Query) []Hit {
	if q.term == "" {
		return nil
	}
	m := &matcher{Flow: f, Query: q, described: map[string]bool{}}
	start := f.Document.Root()
	if g := f.Document.Group(q.scope); g != nil {
		start = g
	}
	wanted := q.group == "" || slices.ContainsFunc(slices.Collect(f.Document.Lineage(start.ID)), m.isWanted)
	m.walk(start, wanted)
	for _, context := range f.Document.Contexts() {
		if m.visit(context) {
			m.parameters(context)
		}
	}
	return m.hits
}

func (m *matcher) isWanted(g *flow.Group) bool {
	return contains(g.ID, m.group) || contains(g.Name, m.group) && m.Readable(g.ID)
}

// walk is told whether a group above has passed the group filter.
func (m *matcher) walk(g *flow.Group, wanted bool) {
	if wanted = wanted || m.isWanted(g); wanted {
		m.visit(g)
	}
	for c := range m.Document.Members(g.ID) {
		if inner, ok := c.(*flow.Group); ok {
			m.walk(inner, wanted)
		} else if wanted {
			m.visit(c)
		}
	}
}

func contains(text, lowerTerm string) bool {
	return text != "" && strings.Contains(strings.ToLower(text), lowerTerm)
}
