// Package flowyaml reads and writes the short form of a flow, which docs/flow-files.md describes.
package flowyaml

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"runnel.example/runnel/internal/flow"
)

// Read parses a flow in UTF-8. Its error is flow.Problems.
func Read(data []byte, catalog flow.Catalog) (*flow.Document, error) {
	node, err := parse(data)
	if err != nil {
		return nil, err
	}
	if node.Kind != yaml.MappingNode {
		return nil, flow.Problems{{Line: node.Line, Message: `this is not a flow, which has keys such as "processors:"`}}
	}
	r := &reader{catalog: catalog}
	top := value{problems: &r.Problems}.at(node, "the flow", node.Line).record()
	root := flow.NewGroup(nil)
	root.Name = defaultFlowName
	r.begin(top, root, flow.DeriveID("", flow.KindGroup))
	r.contexts(top, root)
	r.members(top, newScope(root, nil), groupKinds)
	top.get("anchors") // a place to define them, and otherwise ignored
	header := flow.Header{ExternalServices: externalServices(top.get("externalServices")), Extra: top.get("fileExtra").extra()}
	top.finish()
	return r.Build(header)
}

type reader struct {
	flow.Builder
	catalog flow.Catalog
}

// scope is what names mean inside a group or remote group.
type scope struct {
	owner    flow.Component
	parent   *scope
	services map[string]*flow.Service
	// members holds, by key, everything that a connection can name.
	members  map[string]flow.Component
	children map[string]*scope
}

func newScope(owner flow.Component, parent *scope) *scope {
	return &scope{owner, parent, map[string]*flow.Service{}, map[string]flow.Component{}, map[string]*scope{}}
}

// begin reads what every component has. The id is derivedID unless the entry gives one.
func (r *reader) begin(entry *record, c flow.Component, derivedID string) {
	m := c.Info()
	m.ID = cmp.Or(entry.get("id").text(), derivedID)
	entry.blame = m
	r.Add(c, entry.line)
	entry.fill(c)
	if position := entry.get("position"); position.node != nil {
		m.Position = new(position.point())
	}
	m.Extra = entry.get("extra").extra()
}

// member is a component that has been declared, with the rest of its entry still to read.
type member struct {
	flow.Component
	entry *record
}

// members reads what a group or remote group holds. Members refer to each other in any order,
// so all are declared before any reference is read.
func (r *reader) members(entry *record, s *scope, kinds []flow.Kind) {
	var members []member
	for _, kind := range kinds {
		for _, v := range entry.get(sections[kind]).named() {
			if r.Stopped() {
				return
			}
			members = append(members, r.declare(v, kind, s))
		}
	}
	group, isGroup := s.owner.(*flow.Group)
	for _, m := range members {
		if c, ok := m.Component.(flow.Configurable); ok {
			r.properties(m.entry.get("properties"), c, s)
		}
		if isGroup && m.Kind() != flow.KindService {
			r.targets(m, s, group)
		}
		m.entry.finish()
	}
	if isGroup {
		r.connections(entry.get("connections"), s, group)
		r.labels(entry.get("labels"), group)
	}
}

func (r *reader) declare(v value, kind flow.Kind, s *scope) member {
	entry, ownerID := v.record(), s.owner.Info().ID
	var typeName string
	var t *flow.Type
	if kind == flow.KindProcessor || kind == flow.KindService {
		typeName = cmp.Or(entry.get("type").text(), v.key)
		t = flow.FindType(r.catalog, kind, typeName)
	}
	group, _ := s.owner.(*flow.Group)
	c := blank(kind, v.key, group, t)
	c.Info().GroupID = ownerID
	r.begin(entry, c, flow.DeriveID(ownerID, kind, v.key))

	if service, ok := c.(*flow.Service); ok {
		s.services[v.key] = service
	} else if other := s.members[v.key]; other != nil {
		v.fail(`%q is already the key of a %s here; use another key, and "name:" to keep the name`, v.key, other.Kind())
	} else {
		s.members[v.key] = c
	}
	switch c := c.(type) {
	case *flow.Group:
		s.children[v.key] = newScope(c, s)
		r.members(entry, s.children[v.key], groupKinds)
	case *flow.RemoteGroup:
		s.children[v.key] = newScope(c, s)
		r.members(entry, s.children[v.key], remoteKinds)
	case flow.Configurable:
		// A full name stays as written even if it is an older one, as it would in JSON.
		if t == nil || strings.Contains(typeName, ".") {
			c.Config().Type = typeName
		}
		bundle(entry.get("bundle"), &c.Config().Bundle)
	}
	if p, ok := c.(*flow.Processor); ok {
		cron(entry, p)
	}
	return member{c, entry}
}

// bundle reads group:artifact:version, or a version of the bundle that the catalog gives.
func bundle(v value, b *flow.Bundle) {
	switch parts := strings.SplitN(v.text(), ":", 3); {
	case v.node == nil:
	case len(parts) == 3:
		*b = flow.Bundle{Group: parts[0], Artifact: parts[1], Version: parts[2]}
	case len(parts) == 1:
		b.Version = parts[0]
	default:
		v.fail("bundle must be a version, or group:artifact:version")
	}
}

func cron(entry *record, p *flow.Processor) {
	if v := entry.get("cron"); v.node != nil {
		if entry.get("schedule").node != nil || entry.get("strategy").node != nil {
			v.fail(`"cron" takes the place of "schedule" and "strategy"`)
		}
		p.Strategy, p.Schedule = flow.CronDriven, v.text()
	}
}

func (r *reader) properties(list value, c flow.Configurable, s *scope) {
	e := c.Config()
	t := flow.FindType(r.catalog, c.Kind(), e.Type)
	e.Properties, e.Descriptors = flow.Properties{}, map[string]flow.Descriptor{}
	for _, v := range list.entries() {
		var d flow.Descriptor
		text := valueWithOptions(v, &d, &d.Extra)
		if v.is(yaml.MappingNode) {
			e.Descriptors[v.key] = d
		}
		if text != nil && (d.Service || t.RefersToService(v.key)) {
			*text = s.serviceID(*text)
		}
		e.Properties[v.key] = text
	}
}

// valueWithOptions reads a property or parameter: a bare value, or "value" and the keys of options.
func valueWithOptions(v value, options any, extra *flow.Extra) *string {
	if v.is(yaml.MappingNode) {
		entry := v.record()
		entry.fill(options)
		*extra = entry.get("extra").extra()
		inner := entry.get("value")
		isOption := func(field value) bool { return slices.Contains(entry.known, field.key) }
		// Unquoted JSON gives itself away by its keys: they are quoted, or none is an option.
		if v.node.Style&yaml.FlowStyle != 0 && (!slices.ContainsFunc(entry.fields, isOption) || v.node.Content[0].Style != 0) {
			v.fail("YAML takes the value of %q for keys and values; put it in quotes", v.key)
		} else {
			entry.finish()
		}
		v = inner
	}
	if v.node == nil {
		return nil
	}
	return new(v.text())
}

// serviceID returns the id of the nearest service with that key. Anything else, such as an id or
// a parameter reference, stays as it is.
func (s *scope) serviceID(key string) string {
	for ; s != nil; s = s.parent {
		if service := s.services[key]; service != nil {
			return service.FileID()
		}
	}
	return key
}

func (r *reader) labels(list value, g *flow.Group) {
	for _, v := range list.items() {
		if r.Stopped() {
			return
		}
		l := flow.NewLabel()
		l.GroupID = g.ID
		if !v.is(yaml.MappingNode) {
			l.Text, v.node = v.text(), nil
		}
		entry := v.record()
		r.begin(entry, l, flow.DeriveID(g.ID, flow.KindLabel, cmp.Or(l.Text, entry.get("text").text())))
		entry.finish()
	}
}

// contexts reads "parameterContexts", and "parameters", which is short for a context that has the
// flow's name and is bound to it.
func (r *reader) contexts(top *record, root *flow.Group) {
	if list := top.get("parameters"); list.node != nil {
		if root.ParameterContext != "" {
			list.fail(`"parameters" is the flow's context, so "parameterContext" cannot name another; move them under "parameterContexts"`)
		}
		name := cmp.Or(root.Name, defaultFlowName)
		c := &flow.ParameterContext{Meta: flow.Meta{ID: contextID(name), Name: name}}
		r.Add(c, list.line)
		parameters(list, c)
		root.ParameterContext = name
	}
	for _, v := range top.get("parameterContexts").entries() {
		if r.Stopped() {
			return
		}
		entry, c := v.record(), &flow.ParameterContext{Meta: flow.Meta{Name: v.key}}
		r.begin(entry, c, contextID(v.key))
		parameters(entry.get("parameters"), c)
		entry.finish()
	}
}

func parameters(list value, c *flow.ParameterContext) {
	for _, v := range list.entries() {
		p := flow.Parameter{Name: v.key}
		if text := valueWithOptions(v, &p, &p.Extra); text != nil {
			assets := p.Assets
			p = p.WithText(*text)
			p.Assets = assets
		}
		c.Parameters = append(c.Parameters, p)
	}
	c.SortParameters()
}

func externalServices(list value) []flow.ExternalService {
	var services []flow.ExternalService
	for _, v := range list.items() {
		entry, s := v.record(), flow.ExternalService{}
		entry.fill(&s)
		s.Extra = entry.get("extra").extra()
		entry.finish()
		services = append(services, s)
	}
	slices.SortStableFunc(services, func(a, b flow.ExternalService) int { return strings.Compare(a.ID, b.ID) })
	return services
}
