package flow

import (
	"fmt"
	"strings"
)

// Problem is one reason why a flow is malformed. Any field but Message may be empty.
type Problem struct {
	File string
	Line int
	// ComponentID is the id of the component at fault, and Component its kind and path.
	ComponentID, Component string
	Message                string
}

func (p Problem) String() string {
	var parts []string
	switch {
	case p.File != "" && p.Line > 0:
		parts = append(parts, fmt.Sprintf("%s:%d", p.File, p.Line))
	case p.File != "":
		parts = append(parts, p.File)
	case p.Line > 0:
		parts = append(parts, fmt.Sprintf("line %d", p.Line))
	}
	if p.Component != "" {
		parts = append(parts, p.Component)
	}
	return strings.Join(append(parts, p.Message), ": ")
}

// Problems is the error that the readers return.
type Problems []Problem

// MaxProblems is how many problems are collected before looking for more stops.
const MaxProblems = 20

// Error gives one problem a line.
func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}

// Add records a problem, unless ps is full.
func (ps *Problems) Add(p Problem) {
	if !ps.Full() {
		*ps = append(*ps, p)
	}
}

// Full reports whether ps holds MaxProblems.
func (ps *Problems) Full() bool { return len(*ps) >= MaxProblems }
