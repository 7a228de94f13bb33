// Package flowjson reads and writes NiFi's flow definition JSON, of 1.x and 2.x.
package flowjson

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"runnel.example/runnel/expression/jsonpath"
	"runnel.example/runnel/internal/flow"
)

// Read parses a flow definition or a Registry snapshot. Its error is flow.Problems.
func Read(data []byte) (*flow.Document, error) {
	top, err := parse(data)
	if err != nil {
		return nil, err
	}
	if top, err = unwrap(top); err != nil {
		return nil, err
	}
	r := &reader{uses: map[string]int{}}
	r.countIDs(top["flowContents"])
	o := &object{fields: top, fail: func(message string) { r.Problems.Add(flow.Problem{Message: message}) }}
	r.group(o.detach("flowContents"), nil)
	contexts := o.detach("parameterContexts")
	for _, name := range contexts.names() {
		r.context(name, contexts.detach(name))
	}
	return r.Build(header(o))
}

func parse(data []byte) (tree, error) {
	var text jsonpath.Document
	err := text.Parse(data)
	if syntax, ok := errors.AsType[*jsonpath.SyntaxError](err); ok {
		reason, _, _ := strings.Cut(syntax.Reason, "; ") // the advice after it is about content
		return nil, flow.Problems{{Line: int(syntax.Line), Message: "not valid JSON: " + reason}}
	}
	top, _ := memberNames{}.decode(text.Root()).(tree)
	return top, err
}

// memberNames holds one copy of each member name, since a large flow repeats a few very often.
type memberNames map[string]string

// decode gives what encoding/json would, but several times faster.
func (known memberNames) decode(v jsonpath.Value) any {
	switch v.Kind() {
	case jsonpath.Object:
		fields := make(tree, v.Len())
		for name, member := range v.Members() {
			own, ok := known[name]
			if !ok {
				own = strings.Clone(name)
				known[own] = own
			}
			fields[own] = known.decode(member)
		}
		return fields
	case jsonpath.Array:
		items := make([]any, 0, v.Len())
		for item := range v.Elements() {
			items = append(items, known.decode(item))
		}
		return items
	case jsonpath.String:
		return v.String()
	case jsonpath.Number:
		return json.Number(v.String())
	case jsonpath.Bool:
		return v.String() == "true"
	default:
		return nil
	}
}

// unwrap finds the snapshot inside the envelopes of NiFi's REST API and the Registry's storage.
func unwrap(top tree) (tree, error) {
	content, _ := top["content"].(tree)
	for _, candidate := range []any{top, top["versionedFlowSnapshot"], content["flowSnapshot"]} {
		if snapshot, _ := candidate.(tree); snapshot["flowContents"] != nil {
			return snapshot, nil
		}
	}
	switch {
	case content["componentType"] == componentTypes[flow.KindGroup]:
		return tree{"flowContents": content}, nil
	case top["rootGroup"] != nil:
		return nil, flow.Problems{{Message: "a whole instance's flow.json is not supported; " + DownloadAdvice}}
	default:
		return nil, flow.Problems{{Message: `this JSON is not a flow definition: it has no "flowContents"`}}
	}
}

// DownloadAdvice ends a message about a form of flow that cannot be read.
const DownloadAdvice = `in NiFi, right-click the process group and choose "Download flow definition"`

// headerDefaults are written when the header has nothing else to say, so they need not be kept.
func headerDefaults() flow.Extra {
	return flow.Extra{"flowEncodingVersion": `"1.0"`, "latest": "false", "parameterProviders": "{}"}
}

func header(o *object) flow.Header {
	var h flow.Header
	services := o.detach("externalControllerServices")
	for _, id := range services.names() {
		entry, s := services.detach(id), flow.ExternalService{ID: id}
		entry.fill(&s)
		s.Extra = entry.leftovers()
		h.ExternalServices = append(h.ExternalServices, s)
	}
	slices.SortStableFunc(h.ExternalServices, func(a, b flow.ExternalService) int { return strings.Compare(a.ID, b.ID) })
	defaults := headerDefaults()
	for name, value := range o.leftovers() {
		if defaults[name] != value {
			h.Extra = h.Extra.With(name, value)
		}
	}
	return h
}

type reader struct {
	flow.Builder
	// uses counts the components that have each identifier.
	uses map[string]int
}

func (r *reader) countIDs(value any) {
	fields, _ := value.(tree)
	if id, ok := fields["identifier"].(string); ok {
		r.uses[id]++
	}
	for _, name := range groupLists {
		members, _ := fields[name].([]any)
		for _, member := range members {
			r.countIDs(member)
		}
	}
}

// documentID gives the id in the document of the member of a group that has that identifier.
// NiFi keeps identifiers unique only within a group: two imports of one flow repeat them.
func (r *reader) documentID(groupID, identifier string) string {
	if r.uses[identifier] > 1 {
		return flow.DeriveID(groupID, "copy", identifier)
	}
	return identifier
}

// component reads what all components have, calls rest for what is particular, and keeps the
// fields that are left.
func (r *reader) component(o *object, c flow.Component, groupID string, rest func()) {
	if r.Stopped() {
		return
	}
	m := c.Info()
	identifier := cmp.Or(o.text("identifier"), m.ID)
	if identifier == "" {
		o.fail(fmt.Sprintf("its %s %q has no identifier", c.Kind(), o.text("name")))
		return
	}
	m.GroupID, m.ID = groupID, r.documentID(groupID, identifier)
	if m.ID != identifier {
		m.VersionedID = identifier
	}
	r.Add(c, 0)
	o.path, o.fail = "", func(message string) { r.Problems.Add(flow.Problem{ComponentID: m.ID, Message: message}) }
	o.fill(c)
	if position := o.child("position"); position.fields != nil {
		m.Position = new(position.point())
	}
	o.take("componentType")
	if groupID != "" {
		o.take("groupIdentifier")
	}
	rest()
	m.Extra = o.leftovers()
}

func (r *reader) group(o *object, parent *flow.Group) {
	g := flow.NewGroup(parent)
	if parent == nil {
		g.ID = flow.DeriveID("", flow.KindGroup)
	}
	r.component(o, g, g.GroupID, func() {
		if references, ok := o.fields["externalControllerServiceReferences"].(tree); ok && len(references) == 0 {
			o.take("externalControllerServiceReferences")
		}
		for _, list := range groupLists {
			for _, member := range o.objects(list) {
				r.member(member, list, g)
			}
		}
	})
}

func (r *reader) member(o *object, list string, g *flow.Group) {
	switch list {
	case listGroups:
		r.group(o, g)
	case listProcessors:
		p := flow.NewProcessor(nil)
		r.component(o, p, g.ID, func() {
			extension(o, &p.Extension)
			o.child(nifi1Scheduling).fill(p)
		})
	case listServices:
		s := flow.NewService(nil)
		r.component(o, s, g.ID, func() {
			extension(o, &s.Extension)
			if apis, ok := o.fields["controllerServiceApis"].([]any); ok && len(apis) == 0 {
				o.take("controllerServiceApis")
			}
		})
	case listInputPorts, listOutputPorts:
		r.component(o, flow.NewPort(list == listOutputPorts), g.ID, func() { o.take("type") })
	case listFunnels:
		r.component(o, &flow.Funnel{}, g.ID, func() {})
	case listLabels:
		r.component(o, flow.NewLabel(), g.ID, func() {})
	case listRemoteGroups:
		r.remoteGroup(o, g)
	case listConnections:
		r.connection(o, g)
	}
}

func extension(o *object, e *flow.Extension) {
	e.Type = o.text("type")
	o.child("bundle").fill(&e.Bundle)
	if e.Bundle == unknownBundle {
		e.Bundle = flow.Bundle{}
	}
	properties := o.detach("properties")
	e.Properties = make(flow.Properties, len(properties.fields))
	for _, name := range properties.names() {
		e.Properties[name] = properties.optionalText(name)
	}
	descriptors := o.detach("propertyDescriptors")
	e.Descriptors = make(map[string]flow.Descriptor, len(descriptors.fields))
	for _, name := range descriptors.names() {
		entry, d := descriptors.detach(name), flow.Descriptor{}
		entry.take("name")
		entry.fill(&d)
		if d.DisplayName == name {
			d.DisplayName = ""
		}
		d.Extra = entry.leftovers()
		e.Descriptors[name] = d
	}
}

func (r *reader) remoteGroup(o *object, g *flow.Group) {
	remote := flow.NewRemoteGroup()
	r.component(o, remote, g.ID, func() {
		// targetUri is the older field, which otherwise repeats the first of targetUris.
		remote.TargetURIs = cmp.Or(remote.TargetURIs, o.text("targetUri"))
		for _, list := range []string{listInputPorts, listOutputPorts} {
			for _, port := range o.objects(list) {
				r.component(port, flow.NewRemotePort(list == listOutputPorts), remote.ID, func() { port.take("remoteGroupId") })
			}
		}
	})
}

func (r *reader) connection(o *object, g *flow.Group) {
	c := flow.NewConnection(g)
	r.component(o, c, g.ID, func() {
		c.SourceID = r.end(o, "source", g, flow.KindOutputPort, flow.KindRemoteOutputPort)
		c.DestinationID = r.end(o, "destination", g, flow.KindInputPort, flow.KindRemoteInputPort)
		for _, bend := range o.objects("bends") {
			c.Bends = append(c.Bends, bend.point())
		}
	})
}

// end returns the id of a connection's source or destination. The other fields of an end repeat
// those of the component.
func (r *reader) end(connection *object, role string, g *flow.Group, childPorts ...flow.Kind) string {
	o := connection.child(role)
	id, componentType, ownerID := o.text("id"), o.text("type"), o.text("groupId")
	o.take("comments")
	o.take("instanceIdentifier")
	if name := o.text("name"); r.uses[id] == 0 {
		o.fail(fmt.Sprintf("its %s %q (id %q) is not in the flow", role, name, id))
	}
	if slices.ContainsFunc(childPorts, func(kind flow.Kind) bool { return componentTypes[kind] == componentType }) {
		return r.documentID(r.documentID(g.ID, ownerID), id)
	}
	return r.documentID(g.ID, id)
}

func (r *reader) context(key string, o *object) {
	name := cmp.Or(o.text("name"), key)
	c := &flow.ParameterContext{Meta: flow.Meta{ID: flow.DeriveID("", flow.KindParameterContext, name), Name: name}}
	r.component(o, c, "", func() {
		for _, entry := range o.objects("parameters") {
			var p flow.Parameter
			entry.fill(&p)
			if value := entry.optionalText("value"); value != nil {
				p = p.WithText(*value)
			}
			if assets, _ := entry.fields["referencedAssets"].([]any); len(assets) > 0 {
				for _, asset := range entry.objects("referencedAssets") {
					p.Assets = append(p.Assets, asset.text("name"))
				}
			}
			p.Extra = entry.leftovers()
			c.Parameters = append(c.Parameters, p)
		}
		c.SortParameters()
	})
}
