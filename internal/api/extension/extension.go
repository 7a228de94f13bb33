// Package extension is what the resources of processors and controller services
// share: their types, properties and validation, and the routes that both have.
package extension

import (
	"strings"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/refusal"
)

// FindType returns the type that a request names. Any version of its bundle will
// do, since a build has only one and clients were written for many.
func FindType(s *control.Snapshot, kind flow.Kind, name string, bundle *wire.Bundle) (*flow.Type, error) {
	if name == "" {
		return nil, refusal.Invalid.Errorf("the request needs the type of the %s", kind)
	}
	t := s.Catalog.FlowType(kind, name)
	if t == nil {
		return nil, refusal.Conflict.Errorf("Runnel has no %s of the type %s", kind, name)
	}
	differs := func(asked, own string) bool { return asked != "" && asked != own }
	if bundle != nil && (differs(bundle.Group, t.Bundle.Group) || differs(bundle.Artifact, t.Bundle.Artifact)) {
		return nil, refusal.Conflict.Errorf("%s is in the bundle %s, not in %s", t.Name, t.Bundle, flow.Bundle(*bundle))
	}
	return t, nil
}

// typeOf returns nil for a ghost: a component of a type that this build lacks, which
// keeps its configuration and cannot run.
func typeOf(s *control.Snapshot, c flow.Configurable) *component.Type {
	if s.Catalog.FlowType(c.Kind(), c.Config().Type) == nil {
		return nil
	}
	return s.Catalog.Type(c.Config().Type)
}

// Describe returns what a component's type declares, or nil if this build lacks the type.
func Describe(s *control.Snapshot, c flow.Configurable) *component.Description {
	if t := typeOf(s, c); t != nil {
		return t.Describe()
	}
	return nil
}

// TypeAndBundle returns today's names of a component's type, or the stored ones if this build lacks it.
func TypeAndBundle(s *control.Snapshot, c flow.Configurable) (string, *wire.Bundle) {
	if d := Describe(s, c); d != nil {
		return d.Type, new(Bundle(d))
	}
	return c.Config().Type, new(wire.Bundle(c.Config().Bundle))
}

// Bundle returns that of a type.
func Bundle(d *component.Description) wire.Bundle {
	return wire.Bundle{Group: d.Bundle.Group, Artifact: d.Bundle.Artifact, Version: plan.ReferenceVersion}
}

// APIBundle returns the bundle of a service API.
func APIBundle(api string) wire.Bundle {
	if strings.HasPrefix(api, "org.apache.nifi.") {
		return wire.Bundle{Group: "org.apache.nifi", Artifact: "nifi-standard-services-api-nar", Version: plan.ReferenceVersion}
	}
	return wire.Bundle{Group: "default", Artifact: "unknown", Version: plan.ReferenceVersion}
}

// APIs returns those that a type of service provides.
func APIs(d *component.Description) (apis []wire.ControllerServiceAPI) {
	for _, api := range d.Provides {
		apis = append(apis, wire.ControllerServiceAPI{Type: api, Bundle: APIBundle(api)})
	}
	return apis
}
