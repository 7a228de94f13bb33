package components

import (
	"maps"
	"slices"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
)

// ways is a processor's relationships. A flow may have them under former names, and replies have the present ones.
type ways struct {
	*flow.Processor
	// instance is nil if the type is unknown, or the processor is not in the flow yet.
	instance *component.Instance
}

func waysOut(s *control.Snapshot, p *flow.Processor) ways {
	if planned := s.Processors.Get(p.ID); planned != nil {
		return ways{p, planned.Checked}
	}
	return ways{Processor: p}
}

func (w ways) present(name string) string {
	if w.instance != nil {
		if r := w.instance.Relationship(name); r != nil {
			return r.Name
		}
	}
	return name
}

func (w ways) set(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[w.present(name)] = true
	}
	return set
}

func (w ways) sorted(names []string) []string {
	return wire.OrEmpty(slices.Sorted(maps.Keys(w.set(names))))
}

func (w ways) connected(doc *flow.Document) map[string]bool {
	var names []string
	for c := range doc.Outgoing(w.ID) {
		names = append(names, c.Relationships...)
	}
	return w.set(names)
}

// names returns those that it has. Of an unknown type, they are the ones that the flow uses.
func (w ways) names(doc *flow.Document) (names []string) {
	if w.instance == nil {
		return w.sorted(slices.AppendSeq(slices.Clone(w.AutoTerminated), maps.Keys(w.connected(doc))))
	}
	for _, r := range w.instance.Relationships {
		names = append(names, r.Name)
	}
	slices.Sort(names)
	return names
}

// possible reports whether it has a relationship, or could come to have it by its properties.
func (w ways) possible(name string) bool {
	if w.instance == nil || w.instance.Relationship(name) != nil {
		return true
	}
	d := w.instance.Description
	return d.Dynamic != nil && d.Dynamic.Routes ||
		slices.ContainsFunc(d.Relationships, func(r *component.Relationship) bool { return r.Name == name })
}

// describe also returns the names of those that are auto-terminated in effect.
func (w ways) describe(doc *flow.Document) (all []wire.ProcessorRelationship, autoTerminated []string) {
	terminated, retried, docs := w.set(w.AutoTerminated), w.set(w.Retried), map[string]string{}
	if w.instance != nil {
		for _, r := range w.instance.Relationships {
			if docs[r.Name] = r.Doc; r.Terminated {
				terminated[r.Name] = true
			}
		}
	}
	for name := range w.connected(doc) {
		delete(terminated, name)
	}
	for _, name := range w.names(doc) {
		all = append(all, wire.ProcessorRelationship{Name: name, Description: docs[name], AutoTerminate: terminated[name], Retry: retried[name]})
	}
	return wire.OrEmpty(all), wire.OrEmpty(slices.Sorted(maps.Keys(terminated)))
}

// connecting returns the processor with some relationships no longer auto-terminated.
// Otherwise it would drop their FlowFiles unasked, once their connection was deleted.
func (w ways) connecting(names []string) *flow.Processor {
	p, connected := flow.Copy(w.Processor), w.set(names)
	p.AutoTerminated = nil
	for _, name := range w.AutoTerminated {
		if !connected[w.present(name)] {
			p.AutoTerminated = append(p.AutoTerminated, name)
		}
	}
	if len(p.AutoTerminated) == len(w.AutoTerminated) {
		return w.Processor
	}
	return p
}
