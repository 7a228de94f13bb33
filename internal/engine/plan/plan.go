// Package plan checks a flow document against a catalog and parses its settings.
// It starts nothing and touches no network.
package plan

import (
	"iter"
	"maps"
	"os"
	"slices"
	"strings"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/treap"
)

// Plan is a document with its settings parsed. A component that has problems is in
// it too. Like the document it is immutable, and [Plan.Next] shares what an edit leaves alone.
type Plan struct {
	Document    *flow.Document
	Catalog     *Catalog
	Processors  treap.Map[*Processor]
	Services    treap.Map[*Service]
	Connections treap.Map[*Connection]
	Groups      treap.Map[*Group]

	// verdicts has every component, and invalid those with problems.
	verdicts, invalid treap.Map[*verdict]
	// users maps a name that a component refers to, followed by its id, to that id.
	users  treap.Map[string]
	scopes map[string]*scope // by parameter context; used only while the plan is made
}

// verdict is what planning one component found. It is replaced whenever that is done again.
type verdict struct {
	id       string
	problems []Problem
	uses     []string // keys of Plan.users
}

// New plans a document that has passed [flow.Document.Check].
func New(doc *flow.Document, catalog *Catalog) *Plan {
	p := &Plan{Document: doc, Catalog: catalog, scopes: map[string]*scope{}}
	for c := range doc.Components() {
		p.add(c)
	}
	return p
}

// Next plans a document that was made from p's. It looks only at what the edit can
// have affected, and at the components named, whose validity may depend on the machine.
func (p *Plan) Next(doc *flow.Document, recheck ...string) *Plan {
	e := effects{before: p, after: doc, stale: map[string]bool{}}
	e.find(recheck)
	next := *p
	next.Document, next.scopes = doc, maps.Clone(p.scopes)
	if e.parametersChanged {
		clear(next.scopes)
	}
	next.restate(e.restated)
	ids := slices.Sorted(maps.Keys(e.stale))
	for _, id := range ids {
		next.forget(id)
	}
	for _, id := range ids {
		if c := doc.Get(id); c != nil {
			next.add(c)
		}
	}
	return &next
}

// restate gives processors their new form, and keeps what was found of the old.
func (p *Plan) restate(processors []*flow.Processor) {
	planned, verdicts := make(map[string]*Processor, len(processors)), make(map[string]*verdict, len(processors))
	for _, c := range processors {
		planned[c.ID], verdicts[c.ID] = new(*p.Processors.Get(c.ID)), new(*p.verdicts.Get(c.ID))
		planned[c.ID].Processor = c
	}
	p.Processors, p.verdicts = p.Processors.WithAll(planned), p.verdicts.WithAll(verdicts)
}

// Replanned yields the ids that p has planned anew, or has dropped, since an
// earlier plan. Against nil or a plan that it was not made from, that is all of them.
func (p *Plan) Replanned(since *Plan) iter.Seq[string] {
	if since == nil {
		since = &Plan{}
	}
	return func(yield func(string) bool) {
		for was, is := range treap.Diff(since.verdicts, p.verdicts) {
			if is == nil {
				is = was
			}
			if !yield(is.id) {
				return
			}
		}
	}
}

func (p *Plan) forget(id string) {
	v := p.verdicts.Get(id)
	if v == nil {
		return
	}
	for _, key := range v.uses {
		p.users = p.users.Without(key)
	}
	p.verdicts, p.invalid = p.verdicts.Without(id), p.invalid.Without(id)
	p.Processors, p.Services = p.Processors.Without(id), p.Services.Without(id)
	p.Connections, p.Groups = p.Connections.Without(id), p.Groups.Without(id)
}

// verdict returns that of a component which is being planned.
func (p *Plan) verdict(id string) *verdict {
	v := p.verdicts.Get(id)
	if v == nil {
		v = &verdict{id: id}
		p.verdicts = p.verdicts.With(id, v)
	}
	return v
}

func (p *Plan) add(c flow.Component) {
	p.verdict(c.Info().ID)
	switch c := c.(type) {
	case *flow.Processor:
		p.addProcessor(c)
	case *flow.Service:
		p.service(c)
	case *flow.Connection:
		p.addConnection(c)
	case *flow.Group:
		p.addGroup(c)
	case *flow.Port:
		p.checkPort(c)
	case *flow.RemoteGroup:
		p.report(c, component.Unsupported, "not supported: remote process groups")
	case *flow.ParameterContext:
		if c.Provider != "" {
			p.report(c, component.Unsupported, "not supported: parameter providers")
		}
	}
	if fields := flow.UnknownFields(c); len(fields) > 0 {
		p.report(c, component.Unsupported, "not supported: the unknown fields %s", strings.Join(fields, ", "))
	}
}

// Extension returns the planned configuration of a processor or a service, or nil.
func (p *Plan) Extension(id string) *Extension {
	if processor := p.Processors.Get(id); processor != nil {
		return &processor.Extension
	}
	if service := p.Services.Get(id); service != nil {
		return &service.Extension
	}
	return nil
}

// Environment lets expressions read the process's variables, but not Runnel's own,
// some of which are secrets.
func Environment(name string) (string, bool) {
	if strings.HasPrefix(name, "RUNNEL_") {
		return "", false
	}
	return os.LookupEnv(name)
}
