package flowtest

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
)

// stubOut replaces processors with stubs, whose types it adds to the catalog.
func (b *subject) stubOut(stubs map[string]stub) error {
	if len(stubs) == 0 {
		return nil
	}
	types := slices.Clone(b.catalog.Types())
	for i, path := range sortedKeys(stubs) {
		s := stubs[path]
		id, err := b.find(path, flow.KindProcessor)
		if err != nil {
			return at(s.line, err)
		}
		p := *b.doc.Get(id).(*flow.Processor)
		relationships, fed := b.relationshipsOf(&p), false
		for range b.doc.Incoming(id) {
			fed = true
		}
		route := cmp.Or(s.Route, "success")
		if !slices.Contains(relationships, route) && (fed || s.Route != "") {
			return at(s.line, fmt.Errorf("the stub's route must be one of %q, not %q", relationships, route))
		}
		t := s.newType(fmt.Sprintf("flowtest.Stub%d", i+1), relationships, route)
		p.Extension = flow.Extension{Type: t.FullName(), BulletinLevel: p.BulletinLevel}
		b.doc, types = b.doc.With(&p), append(types, t)
	}
	b.catalog = plan.NewCatalog(types...)
	return nil
}

// relationshipsOf goes by the flow, so that a type that Runnel lacks can be stubbed too.
func (b *subject) relationshipsOf(p *flow.Processor) []string {
	names := slices.Clone(p.AutoTerminated)
	for c := range b.doc.Outgoing(p.ID) {
		names = append(names, c.Relationships...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (s stub) newType(name string, relationships []string, route string) *component.Type {
	return component.Transform(name, "Stands in for a processor.", func(spec *component.Spec) component.TransformFunc {
		spec.FreeOfEffects()
		spec.WithoutInput(func(context.Context, component.Emitter) error { return nil })
		to := component.Drop
		for _, name := range relationships {
			if r := spec.Relationship(name, ""); name == route {
				to = r
			}
		}
		return func(_ context.Context, f component.FlowFile) (_ *component.Relationship, err error) {
			for name, value := range s.Attributes {
				f.Set(name, value)
			}
			if s.given {
				_, err = f.Write().Write(s.data)
			}
			return to, err
		}
	})
}

// checkContained refuses a group in which a processor that is not allowed could reach outside.
func (b *subject) checkContained(p *plan.Plan, allow []string) (allowed map[string]bool, err error) {
	allowed = map[string]bool{b.id: true}
	for _, path := range allow {
		id, err := b.find(path, flow.KindProcessor, flow.KindService)
		if err != nil {
			return nil, err
		}
		allowed[id] = true
	}
	var loose []string
	for processor := range p.Processors.All() {
		id := processor.ID
		if !allowed[id] && processor.State != flow.Disabled && processor.Checked != nil && reachesOutside(processor.Checked) {
			loose = append(loose, b.doc.Path(id))
		}
	}
	if slices.Sort(loose); loose != nil {
		return nil, fmt.Errorf(`%q may reach outside the flow; list each under "stubs" or "allow"`, loose)
	}
	return allowed, nil
}

// reachesOutside counts a source that only reads too, unless it makes its data up.
func reachesOutside(in *component.Instance) bool {
	d := in.Description
	return !d.FreeOfEffects || d.Input == component.InputForbidden && !in.Endless()
}
