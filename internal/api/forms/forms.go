// Package forms serves what a form needs to edit a processor or a controller service:
// its declaration and stored values, and the problems of a draft by field.
package forms

import (
	"cmp"
	"maps"
	"slices"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/api/components"
	"runnel.example/runnel/internal/api/extension"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
	"runnel.example/runnel/internal/refusal"
)

type handlers struct{ node *node.Node }

// Register adds the routes.
func Register(r *rest.Router, n *node.Node) {
	h, r := handlers{n}, r.Under(resource.Runnel)
	rest.Get(r, "/forms/{id}", "Get the declaration and the stored values of a processor or a controller service.", h.form)
	rest.Post(r, "/forms/{id}/checks", "List by field the problems that a draft would have. It changes nothing.", h.check).Strict()
	rest.Post(r, "/forms/{id}/verifications", "Verify a draft, even while its component runs. It changes nothing.", h.verify).Strict()
}

func find(s *control.Snapshot, id string) (flow.Configurable, error) {
	c, ok := s.Document.Get(id).(flow.Configurable)
	if !ok {
		return nil, refusal.NotFound.Errorf("the flow has no processor or controller service with the id %.100s", id)
	}
	return c, nil
}

func (h handlers) read(call *rest.Call) (v resource.View, c flow.Configurable, err error) {
	if v, err = resource.Look(h.node, call); err != nil {
		return v, nil, err
	}
	if c, err = find(v.Snapshot, call.Var("id")); err != nil {
		return v, nil, err
	}
	return v, c, v.Allow(control.Component.Read(c.Info().ID))
}

func (h handlers) form(call *rest.Call) (*wire.Form, error) {
	v, c, err := h.read(call)
	if err != nil {
		return nil, err
	}
	id := c.Info().ID
	form := &wire.Form{
		Revision: v.WireRevision(id), Component: components.Outlined(v, c), Declaration: extension.Describe(v.Snapshot, c),
		MeantToRun: flow.MeantToRun(c), CanWrite: v.Allows(control.Component.Write(id)), CanOperate: v.Allows(v.ToOperate(id)),
		Users: []wire.OutlineItem{}, Bulletins: wire.OrEmpty(extension.Bulletins(v, id)),
	}
	form.Type, _ = extension.TypeAndBundle(v.Snapshot, c)
	switch c := c.(type) {
	case *flow.Processor:
		form.Config = *components.ProcessorEntity(v, c).Component.Config
		form.Config.Descriptors = nil
	case *flow.Service:
		form.Config = wire.ProcessorConfig{Comments: &c.Comments, BulletinLevel: (*string)(&c.BulletinLevel), AnnotationData: &c.AnnotationData}
		for _, user := range v.AllServiceUsers(c) {
			form.Users = append(form.Users, outlined(v, user))
		}
	}
	form.Config.Properties, form.Config.SensitiveDynamicPropertyNames = extension.Stored(v, c)
	form.Services = servicesFor(v, c, form.Declaration)
	form.ParameterContextID, form.Parameters = parametersOf(v, c.Info().GroupID)
	return form, nil
}

func nameOf(v resource.View, c flow.Component) string {
	if !v.Allows(control.Component.Read(c.Info().ID)) {
		return c.Info().ID
	}
	return cmp.Or(c.Info().Name, string(c.Kind()))
}

func outlined(v resource.View, c flow.Component) wire.OutlineItem {
	if id := c.Info().ID; !v.Allows(control.Component.Read(id)) {
		return wire.OutlineItem{ID: id, Kind: string(c.Kind()), Name: id}
	}
	return components.Outlined(v, c)
}

func servicesFor(v resource.View, c flow.Configurable, d *component.Description) []wire.FormService {
	all := []wire.FormService{}
	if d == nil {
		return all
	}
	wanted := map[string]bool{}
	for _, p := range append([]*component.Descriptor{d.Dynamic}, d.Properties...) {
		if p != nil && p.Service != "" {
			wanted[p.Service] = true
		}
	}
	if len(wanted) == 0 {
		return all
	}
	// A file may have called a service by another of its ids.
	aliases := map[string][]string{}
	for _, value := range c.Config().Properties {
		if value != nil {
			if s := v.Document.Service(c.Info().GroupID, *value); s != nil && s.ID != *value {
				aliases[s.ID] = append(aliases[s.ID], *value)
			}
		}
	}
	for s := range v.Document.VisibleServices(c.Info().GroupID) {
		about := extension.Describe(v.Snapshot, s)
		if about != nil && s.ID != c.Info().ID && slices.ContainsFunc(about.Provides, func(api string) bool { return wanted[api] }) {
			slices.Sort(aliases[s.ID])
			all = append(all, wire.FormService{
				Component: outlined(v, s), Provides: about.Provides, References: append([]string{s.ID}, aliases[s.ID]...),
			})
		}
	}
	slices.SortStableFunc(all, func(a, b wire.FormService) int { return cmp.Compare(a.Component.Name, b.Component.Name) })
	return all
}

func parametersOf(v resource.View, groupID string) (contextID string, all []wire.FormParameter) {
	contextID, parameters := extension.ReadableContext(v, groupID)
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		all = append(all, wire.FormParameter{Name: name, Sensitive: parameters[name].Sensitive})
	}
	return contextID, wire.OrEmpty(all)
}
