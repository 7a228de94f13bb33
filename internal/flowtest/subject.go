package flowtest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/flowio"
)

// subject is the processor or the group under test, in the flow that it came from.
type subject struct {
	doc     *flow.Document
	catalog *plan.Catalog
	id      string
}

func newSubject(s *spec, dir string, catalog *plan.Catalog) (b *subject, err error) {
	b = &subject{catalog: catalog}
	if s.Flow == nil {
		b.assemble(s)
	} else if err := b.load(s, dir); err != nil {
		return nil, err
	}
	for _, name := range sortedKeys(s.Parameters) {
		if value := s.Parameters[name].Value; s.Flow != nil && value != nil {
			if b.doc, err = b.doc.WithParameter(name, *value); err != nil {
				return nil, err
			}
		}
	}
	if p, ok := b.doc.Get(b.id).(*flow.Processor); ok {
		changed := *p
		if changed.State = flow.Enabled; s.AnnotationData != nil {
			changed.AnnotationData = *s.AnnotationData
		}
		b.configure(&changed, s.Properties)
	}
	return b, nil
}

// assemble makes a flow of one processor, with its services and parameters.
func (b *subject) assemble(s *spec) {
	root := flow.NewGroup(nil)
	root.Meta = flow.Meta{ID: flow.DeriveID("", flow.KindGroup), Name: "Flow"}
	add := func(c flow.Configurable, name, typeName string) {
		*c.Info() = flow.Meta{ID: flow.DeriveID(root.ID, c.Kind(), name), GroupID: root.ID, Name: name}
		c.Config().Type = cmp.Or(c.Config().Type, typeName)
		b.doc = b.doc.With(c)
	}
	b.doc = flow.New(root)
	if len(s.Parameters) > 0 {
		context := &flow.ParameterContext{Meta: flow.Meta{ID: flow.DeriveID("", flow.KindParameterContext), Name: "Parameters"}}
		for _, name := range sortedKeys(s.Parameters) {
			parameter := flow.Parameter{Name: name, Sensitive: s.Parameters[name].Sensitive}
			if value := s.Parameters[name].Value; value != nil {
				parameter = parameter.WithText(*value)
			}
			context.Parameters = append(context.Parameters, parameter)
		}
		root.ParameterContext, b.doc = context.Name, b.doc.With(context)
	}
	for key, service := range s.Services {
		typeName := cmp.Or(service.Type, key)
		add(flow.NewService(b.catalog.FlowType(flow.KindService, typeName)), key, typeName)
	}
	for service := range flow.All[*flow.Service](b.doc) {
		b.configure(new(*service), s.Services[service.Name].Properties)
	}
	p := flow.NewProcessor(b.catalog.FlowType(flow.KindProcessor, s.Processor))
	add(p, component.ShortName(s.Processor), s.Processor)
	b.id = p.ID
}

func (b *subject) load(s *spec, dir string) (err error) {
	if s.Flow.Kind == yaml.ScalarNode {
		b.doc, err = flowio.Load(within(dir, s.Flow.Value), b.catalog)
	} else {
		b.doc, err = readInPlace(s.Flow, b.catalog)
	}
	if err != nil {
		return err
	}
	switch b.id = b.doc.Root().ID; {
	case s.Processor != "":
		b.id, err = b.find(s.Processor, flow.KindProcessor)
	case s.Group != "":
		b.id, err = b.find(s.Group, flow.KindGroup)
	}
	return err
}

func readInPlace(n *yaml.Node, catalog flow.Catalog) (*flow.Document, error) {
	block := *n
	block.Style = 0 // or it would be taken for JSON
	text, err := yaml.Marshal(&block)
	if err != nil {
		return nil, err
	}
	doc, err := flowio.Read("", text, catalog)
	if problems, ok := errors.AsType[flow.Problems](err); ok {
		for i := range problems {
			problems[i].Line = n.Line // theirs count in the text that was made here
		}
	}
	return doc, err
}

// configure sets properties on a copy of a component, and puts the copy in the flow.
func (b *subject) configure(c flow.Configurable, settings map[string]setting) {
	e := c.Config()
	properties, descriptors := flow.Properties{}, map[string]flow.Descriptor{}
	maps.Copy(properties, e.Properties)
	maps.Copy(descriptors, e.Descriptors)
	for name, given := range settings {
		t := b.catalog.FlowType(c.Kind(), e.Type)
		declared := t.Property(name)
		if declared != nil {
			// The flow may have it under another of its names, which would win.
			maps.DeleteFunc(properties, func(other string, _ *string) bool {
				return other == declared.Name || slices.Contains(declared.Formerly, other)
			})
		} else if given.Sensitive {
			descriptors[name] = flow.Descriptor{Sensitive: true, Dynamic: true}
		}
		properties[name] = given.Value
		if t.RefersToService(name) && given.Value != nil {
			for service := range b.doc.VisibleServices(c.Info().GroupID) {
				if service.Name == *given.Value {
					properties[name] = new(service.FileID())
					break
				}
			}
		}
	}
	e.Properties, e.Descriptors = properties, descriptors
	b.doc = b.doc.With(c)
}

// holds reports whether a component is the subject or inside it.
func (b *subject) holds(c flow.Component) bool {
	owner := c.Info().GroupID
	if remote, ok := b.doc.Get(owner).(*flow.RemoteGroup); ok {
		owner = remote.GroupID
	}
	return c.Info().ID == b.id || b.doc.Group(b.id) != nil && b.doc.Within(owner, b.id)
}

// find returns the id of a component in the subject, given its id, or its path from the
// subject or from the root.
func (b *subject) find(path string, kinds ...flow.Kind) (string, error) {
	var ids, paths []string
	for c := range b.doc.Components() {
		if id := c.Info().ID; slices.Contains(kinds, c.Kind()) && b.holds(c) {
			full := b.doc.Path(id)
			if paths = append(paths, full); id == path || full == path || full == b.doc.Path(b.id)+"/"+path {
				ids = append(ids, id)
			}
		}
	}
	switch len(ids) {
	case 0:
		return "", fmt.Errorf("there is no %s %q to test%s", kinds[0], path, flow.Hint(path, paths))
	case 1:
		return ids[0], nil
	}
	return "", fmt.Errorf("%q is the path of several components; give one of their ids: %q", path, ids)
}

// isolate drops all that is around the subject, but for the groups that hold it and the
// services and parameters that it can see. Those groups no longer gate or batch.
func (b *subject) isolate() {
	owner := b.doc.Get(b.id).Info().GroupID
	var dropped []string
	var changed []flow.Component
	for c := range b.doc.Components() {
		g, isGroup := c.(*flow.Group)
		switch m := c.Info(); {
		case isGroup && m.ID == b.id && b.doc.Engine(m.ID) == flow.EngineStateless:
			stateless := *g
			stateless.Engine, changed = flow.EngineStateless, append(changed, &stateless)
		case b.holds(c), c.Kind() == flow.KindParameterContext:
		case isGroup && b.doc.Within(owner, m.ID):
			plain := flow.NewGroup(nil)
			plain.Meta, plain.ParameterContext, changed = g.Meta, g.ParameterContext, append(changed, plain)
		case c.Kind() != flow.KindService || !b.doc.Within(owner, m.GroupID):
			dropped = append(dropped, m.ID)
		}
	}
	b.doc = b.doc.Without(dropped...).With(changed...)
}
