package flow

import "fmt"

// Builder collects what a reader finds, and enforces the limits as it goes.
type Builder struct {
	Problems   Problems
	components []Component
	lines      map[string]int
	depths     map[string]int
	stopped    bool
}

// Add takes a component, found on that line (0 if unknown). The root group comes first, and a
// group before its members. The reader may go on filling in the component until it calls Build.
func (b *Builder) Add(c Component, line int) {
	if b.lines == nil {
		b.lines, b.depths = map[string]int{}, map[string]int{}
	}
	m := c.Info()
	b.components = append(b.components, c)
	b.lines[m.ID] = line
	if c.Kind() == KindGroup && m.GroupID != "" {
		b.depths[m.ID] = b.depths[m.GroupID] + 1
	}
	switch {
	case b.stopped:
	case b.depths[m.ID] > MaxDepth:
		b.stop(line, fmt.Sprintf("groups are nested more than %d deep", MaxDepth))
	case len(b.components) > MaxComponents:
		b.stop(line, fmt.Sprintf("the flow has more than %d components", MaxComponents))
	}
}

func (b *Builder) stop(line int, message string) {
	b.stopped = true
	b.Problems.Add(Problem{Line: line, Message: message})
}

// Stopped reports whether the reader should give up: a limit is passed, or Problems is full.
func (b *Builder) Stopped() bool { return b.stopped || b.Problems.Full() }

// Build returns the checked document, or Problems. A problem that has a ComponentID gets that
// component's path, and its line if it has none.
func (b *Builder) Build(header Header) (*Document, error) {
	if b.stopped || len(b.components) == 0 {
		return nil, b.Problems
	}
	var unique, repeated []Component
	seen := make(map[string]bool, len(b.components))
	for _, c := range b.components {
		if seen[c.Info().ID] {
			repeated = append(repeated, c)
		} else {
			seen[c.Info().ID], unique = true, append(unique, c)
		}
	}
	d := (&Document{header: header, rootID: unique[0].Info().ID}).With(unique...)
	for _, c := range repeated {
		m := c.Info()
		first := d.Get(m.ID)
		message := fmt.Sprintf("its id %s is also the id of %s %q", m.FileID(), c.Kind(), d.title(c))
		if first.Kind() == c.Kind() && d.title(first) == d.title(c) {
			message = fmt.Sprintf("it is declared twice, with the id %s", m.FileID())
		}
		b.Problems.Add(Problem{ComponentID: m.ID, Message: message})
	}
	if len(b.Problems) == 0 {
		b.Problems = d.Check()
	}
	for i := range b.Problems {
		p := &b.Problems[i]
		if c := d.Get(p.ComponentID); c != nil {
			p.Component = d.Describe(c)
		}
		if p.Line == 0 {
			p.Line = b.lines[p.ComponentID]
		}
	}
	if len(b.Problems) > 0 {
		return nil, b.Problems
	}
	return d, nil
}
