package nifitarget

import (
	"encoding/json"
	"path/filepath"
	"slices"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/flowio"
	"runnel.example/runnel/internal/flowtest"
	"runnel.example/runnel/internal/peer/nifi"
)

// Schedules of sources. NiFi runs a processor as soon as it is started.
const (
	once  = "1 day"
	often = "50 ms"
)

// definition returns the rig as NiFi can upload it. Each inlet is fed from the
// directory of its id in spool, and each parameter context has suffix in its name.
func definition(rig *flowtest.Rig, spool, suffix string) ([]byte, error) {
	doc := withOwnContexts(rig.Document, suffix)
	for c := range doc.Components() {
		doc = doc.With(stopped(c))
	}
	for _, source := range rig.Sources() {
		p := *doc.Get(source.ID).(*flow.Processor)
		if p.Schedule = often; source.Checked.Endless() {
			p.Schedule = once
		}
		doc = doc.With(&p)
	}
	for _, inlet := range rig.Inlets {
		doc = withFeeder(doc, inlet, filepath.Join(spool, inlet))
	}
	data, omissions, err := flowio.Write(doc, flowio.JSON, rig.Catalog)
	if err != nil || omissions == nil {
		return data, err
	}
	var tree nifi.Object
	if err := json.Unmarshal(data, &tree); err != nil {
		return nil, err
	}
	for _, omission := range omissions {
		restoreSecret(tree, doc.Get(omission.ComponentID), omission.Name)
	}
	return json.Marshal(tree)
}

// withOwnContexts renames the parameter contexts, since NiFi shares those of one name among all flows.
func withOwnContexts(doc *flow.Document, suffix string) *flow.Document {
	var changed []flow.Component
	for c := range flow.All[*flow.ParameterContext](doc) {
		renamed := *c
		renamed.Name, renamed.Inherits = c.Name+suffix, slices.Clone(c.Inherits)
		for i := range renamed.Inherits {
			renamed.Inherits[i] += suffix
		}
		changed = append(changed, &renamed)
	}
	for g := range flow.All[*flow.Group](doc) {
		if bound := *g; g.ParameterContext != "" {
			bound.ParameterContext += suffix
			changed = append(changed, &bound)
		}
	}
	return doc.With(changed...)
}

func stopped(c flow.Component) flow.Component {
	var state *flow.State
	switch original := c.(type) {
	case *flow.Processor:
		p := *original
		c, state = &p, &p.State
	case *flow.Port:
		p := *original
		c, state = &p, &p.State
	case *flow.Service:
		s := *original
		s.State = flow.Disabled
		return &s
	}
	if state != nil && *state == flow.Running {
		*state = flow.Enabled
	}
	return c
}

// restoreSecret puts back a value that the writer left out. A test's secrets are made up.
func restoreSecret(node any, owner flow.Component, name string) {
	switch node := node.(type) {
	case []any:
		for _, item := range node {
			restoreSecret(item, owner, name)
		}
	case nifi.Object:
		context, isContext := owner.(*flow.ParameterContext)
		parameters, _ := node["parameters"].([]any)
		properties, _ := node["properties"].(nifi.Object)
		switch {
		case isContext && parameters != nil && node["name"] == context.Name:
			i := slices.IndexFunc(context.Parameters, func(p flow.Parameter) bool { return p.Name == name })
			parameters[i].(nifi.Object)["value"], _ = context.Parameters[i].Text()
		case properties != nil && node["identifier"] == owner.Info().FileID():
			properties[name] = owner.(flow.Configurable).Config().Properties[name]
		default:
			for _, child := range node {
				restoreSecret(child, owner, name)
			}
		}
	}
}
