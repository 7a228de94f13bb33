package flowyaml

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/internal/layout"
)

// Write returns the flow with everything left out that Read would assume, and the secrets that it
// left out as well.
func Write(d *flow.Document, catalog flow.Catalog) ([]byte, []flow.Omission, error) {
	if problems := d.Check(); problems != nil {
		return nil, nil, problems
	}
	d, omissions := d.WithoutSecrets(catalog)
	w := &writer{doc: d, catalog: catalog, keys: map[string]string{}, services: map[[2]string]*flow.Service{}}
	for c := range d.Components() {
		if c.Kind() == flow.KindGroup || c.Kind() == flow.KindRemoteGroup {
			assignKeys(d, c.Info().ID, w.keys)
		}
	}
	for s := range flow.All[*flow.Service](d) {
		w.services[[2]string{s.GroupID, w.keys[s.ID]}] = s
	}
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(w.top()), encoder.Close())
	return out.Bytes(), omissions, err
}

type writer struct {
	doc     *flow.Document
	catalog flow.Catalog
	// keys maps ids to the keys that components are written under.
	keys map[string]string
	// services is keyed by group id and key.
	services map[[2]string]*flow.Service
}

// entry is a component being written: its settings, and the details that go after them.
type entry struct{ block, details block }

func newEntry() entry { return entry{newBlock(), newBlock()} }

// describe writes what every component has. The reader would give it defaults, derivedID and place.
func (e entry) describe(c, defaults flow.Component, derivedID string, place *flow.Point) {
	m := c.Info()
	if m.Position != nil && (place == nil || *m.Position != *place) {
		e.details.set("position", point(*m.Position))
	}
	if m.ID != derivedID {
		e.details.set("id", text(m.ID))
	}
	e.block.setChanged(c, defaults, e.details)
	e.details.setAny("extra", textMap(m.Extra))
}

func (e entry) node() *yaml.Node {
	e.block.Content = append(e.block.Content, e.details.Content...)
	return e.block.Node
}

func (w *writer) top() *yaml.Node {
	root, e := w.doc.Root(), newEntry()
	defaults := flow.NewGroup(nil)
	defaults.Name = root.Name
	e.block.set("name", text(root.Name))
	contexts := w.contexts()
	// The short form fits a sole context that is the flow's own and has nothing but parameters.
	short := len(contexts.Content) == 2 && root.Name == contexts.Content[0].Value && root.Name == root.ParameterContext &&
		len(contexts.Content[1].Content) == 2 && contexts.Content[1].Content[0].Value == "parameters"
	if short {
		defaults.ParameterContext = root.Name
	}
	e.describe(root, defaults, flow.DeriveID("", flow.KindGroup), &flow.Point{})
	if short {
		e.block.set("parameters", contexts.Content[1].Content[1])
	} else {
		e.block.setAny("parameterContexts", contexts)
	}
	w.group(e.block, root)

	external := list()
	for _, s := range w.doc.Header().ExternalServices {
		b := newBlock()
		b.setChanged(&s, &flow.ExternalService{}, b)
		b.setAny("extra", textMap(s.Extra))
		external.Content = append(external.Content, b.Node)
	}
	e.block.setAny("externalServices", external)
	e.details.setAny("fileExtra", textMap(w.doc.Header().Extra))
	return e.node()
}

func (w *writer) contexts() *yaml.Node {
	out := newBlock()
	for _, c := range slices.SortedFunc(flow.All[*flow.ParameterContext](w.doc), func(a, b *flow.ParameterContext) int {
		return strings.Compare(a.Name, b.Name)
	}) {
		e, parameters := newEntry(), newBlock()
		e.describe(c, &flow.ParameterContext{Meta: flow.Meta{Name: c.Name}}, contextID(c.Name), nil)
		for _, p := range c.Parameters {
			parameters.set(p.Name, withOptions(p.Value, &p, &flow.Parameter{}, p.Extra))
		}
		e.block.setAny("parameters", parameters.Node)
		out.set(c.Name, e.node())
	}
	return out.Node
}

// group writes a group's members, in the order that data passes them.
func (w *writer) group(out block, g *flow.Group) {
	arranged := layout.Of(w.doc, g.ID)
	targets, connections := w.connections(g, arranged.Order)
	members := append(w.sortedByKey(g.ID, flow.KindService), arranged.Order...)
	w.sections(out, groupKinds, members, func(c flow.Component) *yaml.Node {
		var place *flow.Point
		if p, ok := arranged.Places[c.Info().ID]; ok {
			place = &p
		}
		return w.member(c, g, place, targets[c])
	})
	out.setAny("connections", connections)

	labels := list()
	for l := range flow.In[*flow.Label](w.doc, g.ID) {
		e := newEntry()
		e.describe(l, flow.NewLabel(), flow.DeriveID(g.ID, flow.KindLabel, l.Text), new(arranged.Places[l.ID]))
		n := e.node()
		if len(n.Content) == 2 && n.Content[0].Value == "text" {
			n = n.Content[1]
		}
		labels.Content = append(labels.Content, n)
	}
	out.setAny("labels", labels)
}

func (w *writer) sortedByKey(groupID string, kinds ...flow.Kind) []flow.Component {
	members := slices.DeleteFunc(slices.Collect(w.doc.Members(groupID)), func(c flow.Component) bool {
		return !slices.Contains(kinds, c.Kind())
	})
	slices.SortFunc(members, func(a, b flow.Component) int { return strings.Compare(w.keys[a.Info().ID], w.keys[b.Info().ID]) })
	return members
}

// sections writes members under their keys. A section whose entries are all empty is a list of keys.
func (w *writer) sections(out block, kinds []flow.Kind, members []flow.Component, write func(flow.Component) *yaml.Node) {
	for _, kind := range kinds {
		section, keys, bare := newBlock(), inline(list()), true
		for _, c := range members {
			if c.Kind() == kind {
				key, n := w.keys[c.Info().ID], write(c)
				section.set(key, n)
				keys.Content, bare = append(keys.Content, text(key)), bare && len(n.Content) == 0
			}
		}
		if bare {
			out.setAny(sections[kind], keys)
		} else {
			out.set(sections[kind], section.Node)
		}
	}
}

// member writes one named member of g, which is nil for a remote port. So is to, if nothing
// leaves the member.
func (w *writer) member(c flow.Component, g *flow.Group, place *flow.Point, to *yaml.Node) *yaml.Node {
	m, e := c.Info(), newEntry()
	key := w.keys[m.ID]
	var t *flow.Type
	if configurable, ok := c.(flow.Configurable); ok {
		t = flow.FindType(w.catalog, c.Kind(), configurable.Config().Type)
		w.extension(e, configurable, t)
	}
	defaults := blank(c.Kind(), key, g, t)
	if p, ok := c.(*flow.Processor); ok && p.Strategy == flow.CronDriven {
		e.block.set("cron", text(p.Schedule))
		usual, _ := defaults.(*flow.Processor)
		usual.Strategy, usual.Schedule = p.Strategy, p.Schedule
	}
	e.describe(c, defaults, flow.DeriveID(m.GroupID, c.Kind(), key), place)
	if to != nil {
		e.block.set("to", to)
	}
	switch c := c.(type) {
	case *flow.Group:
		w.group(e.block, c)
	case *flow.RemoteGroup:
		w.sections(e.block, remoteKinds, w.sortedByKey(c.ID, remoteKinds...), func(port flow.Component) *yaml.Node {
			return w.member(port, nil, nil, nil)
		})
	}
	return e.node()
}

func (w *writer) extension(e entry, c flow.Configurable, t *flow.Type) {
	x := c.Config()
	typeName, usual := x.Type, flow.Bundle{}
	if t != nil {
		usual = t.Bundle
		if short := flow.FindType(w.catalog, c.Kind(), t.ShortName); short != nil && short.Name == x.Type {
			typeName = t.ShortName
		}
	}
	if typeName != w.keys[c.Info().ID] {
		e.block.set("type", text(typeName))
	}
	switch b := x.Bundle; {
	case b == usual || b == flow.Bundle{}:
	case t != nil && b.Group == usual.Group && b.Artifact == usual.Artifact && !strings.Contains(b.Version, ":"):
		e.details.set("bundle", text(b.Version))
	default:
		e.details.set("bundle", text(b.String()))
	}
	e.block.setAny("properties", w.properties(c, t))
}

func (w *writer) properties(c flow.Configurable, t *flow.Type) *yaml.Node {
	settings := c.Config().Settings(t)
	spellings := map[*flow.Property]int{}
	for _, s := range settings {
		spellings[s.Declared]++
	}
	out := newBlock()
	for _, s := range settings {
		usual, value := flow.Descriptor{Dynamic: t != nil, Service: t.RefersToService(s.Name)}, s.Value
		if p := s.Declared; p != nil {
			usual = flow.Descriptor{Sensitive: p.Sensitive, Service: p.Service}
		}
		if s.Service && value != nil {
			value = new(w.serviceKey(c.Info().GroupID, *value))
		}
		n := withOptions(value, &s.Descriptor, &usual, s.Extra)
		if n.Kind != yaml.ScalarNode || !isDefault(s) || spellings[s.Declared] > 1 {
			out.set(s.Name, n)
		}
	}
	return out.Node
}

// isDefault reports whether Settings would supply s were it not written. A value under a former
// name is kept, since NiFi may migrate the component by that name.
func isDefault(s flow.Setting) bool {
	p := s.Declared
	return p != nil && p.Name == s.Name &&
		(s.Value == nil || !p.Sensitive && p.Default != nil && *s.Value == *p.Default)
}

// serviceKey returns the key that the reader would turn back into ref, or else ref.
func (w *writer) serviceKey(groupID, ref string) string {
	s := w.doc.Service(groupID, ref)
	if s == nil || s.FileID() != ref {
		return ref
	}
	for g := range w.doc.Lineage(groupID) {
		if nearest := w.services[[2]string{g.ID, w.keys[s.ID]}]; nearest == s {
			return w.keys[s.ID]
		} else if nearest != nil {
			break
		}
	}
	return ref
}
