package flowjson

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/internal/field"
	"runnel.example/runnel/internal/flow/internal/layout"
	"runnel.example/runnel/internal/secret"
)

// Write returns a flow definition that NiFi can upload, and the secrets that it left out.
// Fields are in order of name and components in order of id, so equal flows give equal bytes.
func Write(d *flow.Document, catalog flow.Catalog) ([]byte, []flow.Omission, error) {
	if problems := d.Check(); problems != nil {
		return nil, nil, problems
	}
	d, omissions := d.WithoutSecrets(catalog)
	w := writer{d, catalog}
	contexts, services := tree{}, tree{}
	for c := range flow.All[*flow.ParameterContext](d) {
		contexts[c.Name] = w.component(c, nil)
	}
	for _, s := range d.Header().ExternalServices {
		services[s.ID] = withExtra(tagged(&s), s.Extra)
	}
	top := tree{
		"flowContents":               w.component(d.Root(), &flow.Point{}),
		"parameterContexts":          contexts,
		"externalControllerServices": services,
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(withExtra(withExtra(top, d.Header().Extra), headerDefaults()))
	return out.Bytes(), omissions, err
}

type writer struct {
	doc     *flow.Document
	catalog flow.Catalog
}

// tagged returns a struct's tagged fields.
func tagged(source any) tree {
	out := tree{}
	for f := range field.Each(source) {
		if f.NiFi == "" || f.OmitEmpty && f.IsEmpty() {
			continue
		}
		value := f.Value()
		switch v := value.(type) {
		case secret.Value:
			continue
		case []string:
			value = append([]string{}, v...)
		case map[string]string:
			if v == nil {
				value = tree{}
			}
		}
		put(out, f.NiFi, value)
	}
	return out
}

// put sets the field at a path, unless it is set already.
func put(out tree, path string, value any) {
	name, rest, nested := strings.Cut(path, "/")
	name = unescapeName.Replace(name)
	if _, taken := out[name]; !taken {
		out[name] = value
		if nested {
			out[name] = tree{}
		}
	}
	if inner, ok := out[name].(tree); ok && nested {
		put(inner, rest, value)
	}
}

func withExtra(out tree, extra flow.Extra) tree {
	for _, path := range slices.Sorted(maps.Keys(extra)) {
		put(out, path, json.RawMessage(extra[path]))
	}
	return out
}

func point(p flow.Point) tree { return tree{"x": p.X, "y": p.Y} }

// component writes c, at place if it has no position of its own.
func (w writer) component(c flow.Component, place *flow.Point) tree {
	m, out := c.Info(), tagged(c)
	out["identifier"], out["componentType"] = m.FileID(), componentTypes[c.Kind()]
	if owner := w.doc.Get(m.GroupID); owner != nil {
		out["groupIdentifier"] = owner.Info().FileID()
	}
	if position := cmp.Or(m.Position, place); position != nil {
		out["position"] = point(*position)
	}
	switch c := c.(type) {
	case *flow.Group:
		w.members(out, c.ID, groupLists, layout.Of(w.doc, c.ID).Places)
	case *flow.RemoteGroup:
		out["targetUri"], _, _ = strings.Cut(c.TargetURIs, ",")
		w.members(out, c.ID, []string{listInputPorts, listOutputPorts}, nil)
	case *flow.RemotePort:
		out["remoteGroupId"] = out["groupIdentifier"]
		put(out, "batchSize", tree{})
	case *flow.Port:
		out["type"] = out["componentType"]
	case *flow.Connection:
		w.connection(out, c)
	case *flow.ParameterContext:
		context(out, c)
	case *flow.Processor:
		w.extension(out, c)
		modernizeScheduling(out, c)
	case *flow.Service:
		w.extension(out, c)
	default: // NiFi gives funnels and labels neither of these
		maps.DeleteFunc(out, func(name string, value any) bool { return (name == "name" || name == "comments") && value == "" })
	}
	withExtra(out, m.Extra)
	if c.Kind() == flow.KindService {
		put(out, "controllerServiceApis", []tree{})
	}
	return out
}

func (w writer) members(out tree, groupID string, lists []string, places map[string]flow.Point) {
	members := slices.SortedStableFunc(w.doc.Members(groupID), func(a, b flow.Component) int {
		return strings.Compare(a.Info().FileID(), b.Info().FileID())
	})
	written := map[string][]tree{}
	for _, c := range members {
		var place *flow.Point
		if p, ok := places[c.Info().ID]; ok {
			place = &p
		}
		written[listOf[c.Kind()]] = append(written[listOf[c.Kind()]], w.component(c, place))
	}
	for _, list := range lists {
		out[list] = append([]tree{}, written[list]...)
	}
}

func (w writer) extension(out tree, c flow.Configurable) {
	e := c.Config()
	t, bundle := flow.FindType(w.catalog, c.Kind(), e.Type), e.Bundle
	if t != nil {
		bundle = cmp.Or(bundle, t.Bundle)
	}
	properties, descriptors := tree{}, tree{}
	for _, s := range e.Settings(t) {
		properties[s.Name] = s.Value
		s.DisplayName = cmp.Or(s.DisplayName, s.Name)
		descriptor := tagged(&s.Descriptor)
		descriptor["name"] = s.Name
		descriptors[s.Name] = withExtra(descriptor, s.Extra)
	}
	out["type"], out["bundle"] = e.Type, tagged(new(cmp.Or(bundle, unknownBundle)))
	out["properties"], out["propertyDescriptors"] = properties, descriptors
}

func modernizeScheduling(out tree, p *flow.Processor) {
	if p.Strategy != flow.EventDriven && p.Strategy != flow.PrimaryNodeOnly {
		return
	}
	// Event-driven scheduling takes zero tasks for no limit.
	modern := tree{"schedulingStrategy": flow.TimerDriven, "concurrentlySchedulableTaskCount": max(p.ConcurrentTasks, 1)}
	if p.Strategy == flow.PrimaryNodeOnly {
		modern["executionNode"] = flow.PrimaryNode
	}
	original := tree{}
	for name, value := range modern {
		original[name], out[name] = out[name], value
	}
	out[nifi1Scheduling] = original
}

func (w writer) connection(out tree, c *flow.Connection) {
	out["source"], out["destination"] = w.end(c.SourceID), w.end(c.DestinationID)
	if c.Comments == "" {
		delete(out, "comments")
	}
	if len(c.Relationships) == 0 {
		out["selectedRelationships"] = []string{""}
	}
	bends := make([]tree, len(c.Bends))
	for i, bend := range c.Bends {
		bends[i] = point(bend)
	}
	out["bends"] = bends
}

func (w writer) end(id string) tree {
	c := w.doc.Get(id)
	m := c.Info()
	out := tree{
		"id": m.FileID(), "type": componentTypes[c.Kind()], "groupId": w.doc.Get(m.GroupID).Info().FileID(),
		"name": m.Name, "comments": m.Comments,
	}
	if c.Kind() == flow.KindFunnel {
		out["name"] = cmp.Or(m.Name, "Funnel")
	}
	if m.InstanceID != "" {
		out["instanceIdentifier"] = m.InstanceID
	}
	return out
}

func context(out tree, c *flow.ParameterContext) {
	if c.ID == flow.DeriveID("", flow.KindParameterContext, c.Name) {
		delete(out, "identifier")
	}
	if c.Comments == "" {
		delete(out, "comments")
	}
	parameters := make([]tree, len(c.Parameters))
	for i, p := range c.Parameters {
		parameters[i] = tagged(&p)
		if p.Value != nil {
			parameters[i]["value"] = *p.Value
		}
		withExtra(parameters[i], p.Extra)
		var assets []tree
		for _, name := range p.Assets {
			assets = append(assets, tree{"identifier": c.AssetID(name), "name": name})
			parameters[i]["referencedAssets"] = assets
		}
	}
	out["parameters"] = parameters
}
