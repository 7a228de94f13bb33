package graft

import (
	"cmp"
	"slices"
	"strings"

	"runnel.example/runnel/internal/flow"
)

// ExtractOptions say what goes into a [Cutting].
type ExtractOptions struct {
	Catalog flow.Catalog
	// Services brings along the services outside that it uses. Otherwise it only names them.
	Services bool
	// InstanceIDs notes each component's id in the flow that it is taken from.
	InstanceIDs bool
}

// Cutting is part of a flow as a document of its own: stopped, with its services disabled, and
// with no secret. Components that came from a file have that file's ids again.
type Cutting struct {
	Document *flow.Document
	Omitted  []flow.Omission
	// Sources is the ids of all that it tells of, in the flow that it was taken from.
	Sources []string
}

// Extract cuts out a group, which must exist, with the parameter contexts that it needs.
func Extract(doc *flow.Document, groupID string, o ExtractOptions) Cutting {
	cutting := extract(doc, doc.Group(groupID), slices.Collect(doc.Descendants(groupID)), o)
	cutting.Sources = append(cutting.Sources, groupID)
	return cutting
}

// ExtractSelection cuts out some members of a group, under a blank root. It passes over ids that
// are not members, and connections that lead out of the selection.
func ExtractSelection(doc *flow.Document, groupID string, ids []string, o ExtractOptions) Cutting {
	members := closure(doc, slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
		return doc.Get(id) == nil || doc.Get(id).Info().GroupID != groupID
	}))
	inside := idsOf(members)
	members = slices.DeleteFunc(members, func(c flow.Component) bool {
		connection, ok := c.(*flow.Connection)
		return ok && (!inside[connection.SourceID] || !inside[connection.DestinationID])
	})
	root := flow.NewGroup(nil)
	root.ID = groupID
	return extract(doc, root, members, o)
}

type extraction struct {
	ExtractOptions
	doc  *flow.Document
	root *flow.Group
	// names maps an id in the flow to those in the cutting.
	names map[string]identity
}

type identity struct{ id, versionedID string }

func extract(doc *flow.Document, root *flow.Group, members []flow.Component, o ExtractOptions) Cutting {
	x, found := extraction{ExtractOptions: o, doc: doc, root: root}, usesIn(doc, o.Catalog)
	outside := x.servicesOutside(found, members)
	all := slices.Concat([]flow.Component{rootOf(root, members)}, members, outside)
	var contextNames []string
	for _, c := range all {
		if g, ok := c.(*flow.Group); ok {
			contextNames = append(contextNames, g.ParameterContext)
		}
	}
	contexts := Contexts(doc, contextNames...)
	x.names = x.identify(all, contexts)

	var cutting Cutting
	var header flow.Header
	for _, c := range all[1:] {
		cutting.Sources = append(cutting.Sources, c.Info().ID)
	}
	if !o.Services {
		all = all[:1+len(members)]
		for _, s := range outside {
			header.ExternalServices = append(header.ExternalServices, flow.ExternalService{ID: x.names[s.Info().ID].id, Name: s.Info().Name})
		}
		slices.SortFunc(header.ExternalServices, func(a, b flow.ExternalService) int { return strings.Compare(a.ID, b.ID) })
	}
	values := found.parameterValues(all, func(u use) string { return x.reference(u.groupID, u.ref) })
	for i, c := range all {
		all[i] = x.detach(c)
		if i > len(members) {
			all[i].Info().GroupID = x.names[root.ID].id
		}
	}
	for _, c := range contexts {
		cutting.Sources = append(cutting.Sources, c.ID)
		c = withValues(c, values)
		c.ID, c.Assets = contextID(c.Name), nil
		for i := range c.Parameters {
			// The path of an asset means nothing elsewhere, and with no value it stays as it is here.
			if p := &c.Parameters[i]; len(p.Assets) > 0 {
				p.Assets, p.Value = nil, nil
			}
		}
		all = append(all, c)
	}
	top, _ := all[0].(*flow.Group)
	top.GroupID = ""
	cutting.Document, cutting.Omitted = flow.New(top, all[1:]...).WithHeader(header).WithoutSecrets(o.Catalog)
	return cutting
}

func contextID(name string) string { return flow.DeriveID("", flow.KindParameterContext, name) }

// rootOf gives a group that was filled from YAML the id that its members' ids derive from, so
// that none of those need be written.
func rootOf(g *flow.Group, members []flow.Component) *flow.Group {
	usual := flow.DeriveID("", flow.KindGroup)
	if g.VersionedID == "" && slices.ContainsFunc(members, func(c flow.Component) bool {
		m := c.Info()
		return m.GroupID == g.ID && m.VersionedID != "" && m.VersionedID == flow.DeriveID(usual, c.Kind(), m.Name)
	}) {
		g = flow.Copy(g)
		g.VersionedID = usual
	}
	return g
}

// servicesOutside returns those that the members use, and if they are brought along, those that
// they use in turn.
func (x extraction) servicesOutside(found uses, members []flow.Component) (outside []flow.Component) {
	seen := idsOf(members)
	for users := members; len(users) > 0; {
		known := len(outside)
		for _, c := range users {
			for _, s := range found.services(c) {
				if !seen[s.ID] {
					seen[s.ID], outside = true, append(outside, s)
				}
			}
		}
		if users = outside[known:]; !x.Services {
			break
		}
	}
	return outside
}

// identify gives each component the id that it had in its file, where that is unique. Copies of
// one file repeat those ids, which NiFi's JSON allows in different groups. Where even that would
// be ambiguous, a component goes by its id in the flow.
func (x extraction) identify(all []flow.Component, contexts []*flow.ParameterContext) map[string]identity {
	type inGroup struct{ groupID, id string }
	claims, siblings := make(map[string]int, 2*len(all)), make(map[inGroup]int, 2*len(all))
	for _, c := range contexts {
		claims[contextID(c.Name)]++
	}
	for _, c := range all {
		m := c.Info()
		for _, id := range slices.Compact([]string{m.ID, m.FileID()}) {
			claims[id]++
			siblings[inGroup{m.GroupID, id}]++
		}
	}
	names := make(map[string]identity, len(all))
	for _, c := range all {
		m := c.Info()
		s, isService := c.(*flow.Service)
		switch {
		case isService && (claims[m.FileID()] > 1 || x.shadowed(s)):
			names[m.ID] = identity{id: m.ID}
		case claims[m.FileID()] == 1:
			names[m.ID] = identity{id: m.FileID()}
		case siblings[inGroup{m.GroupID, m.FileID()}] == 1 && m.VersionedID != m.ID:
			names[m.ID] = identity{m.ID, m.VersionedID}
		default:
			names[m.ID] = identity{id: m.ID}
		}
	}
	return names
}

// shadowed reports whether a service is outside, and its file's id would lead to another.
func (x extraction) shadowed(s *flow.Service) bool {
	from := cmp.Or(x.root.GroupID, x.root.ID)
	return x.doc.Within(from, s.GroupID) && x.doc.Service(from, s.FileID()) != s
}

func (x extraction) reference(groupID, ref string) string {
	if s := x.doc.Service(groupID, ref); s != nil {
		return x.names[s.ID].id
	}
	return ref
}

func (x extraction) detach(original flow.Component) flow.Component {
	c := stopped(flow.Copy(original))
	m, was := c.Info(), original.Info()
	m.ID, m.VersionedID, m.GroupID, m.InstanceID = x.names[was.ID].id, x.names[was.ID].versionedID, x.names[was.GroupID].id, ""
	if x.InstanceIDs {
		m.InstanceID = was.ID
	}
	if m.Position == nil && isDrawn(c) {
		m.Position = &flow.Point{} // where the canvas has it
	}
	switch c := c.(type) {
	case *flow.Connection:
		c.SourceID, c.DestinationID = x.names[c.SourceID].id, x.names[c.DestinationID].id
	case flow.Configurable:
		*c.Config() = withServices(c, x.Catalog, func(_, ref string) string { return x.reference(was.GroupID, ref) })
	}
	return c
}
