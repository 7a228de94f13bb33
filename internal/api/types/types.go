// Package types serves the catalog: the types of processor and controller service,
// and what each declares.
package types

import (
	"slices"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/api/extension"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
	"runnel.example/runnel/internal/refusal"
)

type handlers struct{ node *node.Node }

// Register adds the routes of the catalog.
func Register(r *rest.Router, n *node.Node) {
	const (
		coordinates = "/{group}/{artifact}/{version}/{type}"
		oneType     = "Only the type of this full name."
	)
	h, r := handlers{n}, r.Under(resource.NiFi+"/flow")
	byBundle := func(route *rest.Route) *rest.Route {
		return route.Query("bundleGroupFilter", "Only types of this bundle group.").Query("bundleArtifactFilter", "Only types of this bundle artifact.")
	}
	byBundle(rest.Get(r, "/processor-types", "List the types of processor", h.processorTypes)).Query("type", oneType)
	byBundle(rest.Get(r, "/controller-service-types", "List the types of controller service", h.serviceTypes)).Query("typeFilter", oneType).
		Query("serviceType", "Only types that provide this API.").
		Query("serviceBundleGroup", "The group of the API's bundle.").
		Query("serviceBundleArtifact", "The artifact of the API's bundle.").
		Query("serviceBundleVersion", "The version of the API's bundle.")
	rest.Get(r, "/processor-definition"+coordinates, "Get what a type of processor declares", h.processorDefinition)
	rest.Get(r, "/controller-service-definition"+coordinates, "Get what a type of controller service declares", h.serviceDefinition)
	rest.Get(r, "/additional-details"+coordinates, "Get the prose that documents a type", h.details)
	rest.Get(r, "/runtime-manifest", "Get what all types declare", h.manifest)
}

func isService(d *component.Description) bool   { return d.Shape == component.ShapeService }
func isProcessor(d *component.Description) bool { return !isService(d) }

func (h handlers) processorTypes(call *rest.Call) (*wire.ProcessorTypesEntity, error) {
	if _, err := resource.Look(h.node, call); err != nil {
		return nil, err
	}
	return &wire.ProcessorTypesEntity{ProcessorTypes: h.list(call, call.Query("type"), isProcessor)}, nil
}

func (h handlers) serviceTypes(call *rest.Call) (*wire.ControllerServiceTypesEntity, error) {
	if _, err := resource.Look(h.node, call); err != nil {
		return nil, err
	}
	api := call.Query("serviceType")
	bundle := []string{call.Query("serviceBundleGroup"), call.Query("serviceBundleArtifact"), call.Query("serviceBundleVersion")}
	if api != "" && slices.Contains(bundle, "") {
		return nil, refusal.Invalid.Errorf("serviceType needs serviceBundleGroup, serviceBundleArtifact and serviceBundleVersion with it")
	}
	return &wire.ControllerServiceTypesEntity{ControllerServiceTypes: h.list(call, call.Query("typeFilter"), func(d *component.Description) bool {
		return isService(d) && (api == "" || slices.Contains(d.Provides, api))
	})}, nil
}

func (h handlers) list(call *rest.Call, name string, wanted func(*component.Description) bool) []wire.DocumentedType {
	passes := func(filter, value string) bool { return filter == "" || filter == value }
	group, artifact := call.Query("bundleGroupFilter"), call.Query("bundleArtifactFilter")
	types := []wire.DocumentedType{}
	for _, t := range h.node.Catalog.Types() {
		if d := t.Describe(); wanted(d) && passes(name, d.Type) && passes(group, d.Bundle.Group) && passes(artifact, d.Bundle.Artifact) {
			types = append(types, wire.DocumentedType{
				Type: d.Type, Bundle: new(extension.Bundle(d)), ControllerServiceAPIs: extension.APIs(d),
				Description: d.Summary, Tags: append([]string{}, d.Tags...),
			})
		}
	}
	return types
}

// find returns the type that a path names, of one of some kinds.
func (h handlers) find(call *rest.Call, kinds ...flow.Kind) (*component.Type, error) {
	v, err := resource.Look(h.node, call)
	if err != nil {
		return nil, err
	}
	name, bundle := call.Var("type"), wire.Bundle{Group: call.Var("group"), Artifact: call.Var("artifact"), Version: call.Var("version")}
	for _, kind := range kinds {
		if t, err := extension.FindType(v.Snapshot, kind, name, &bundle); err == nil {
			return h.node.Catalog.Type(t.Name), nil
		}
	}
	return nil, refusal.NotFound.Errorf("Unable to find the type %s in the bundle %s", name, flow.Bundle(bundle))
}

func (h handlers) processorDefinition(call *rest.Call) (*wire.ProcessorDefinition, error) {
	t, err := h.find(call, flow.KindProcessor)
	if err != nil {
		return nil, err
	}
	return new(processorDefinition(h.node.Catalog, t)), nil
}

func (h handlers) serviceDefinition(call *rest.Call) (*wire.ControllerServiceDefinition, error) {
	t, err := h.find(call, flow.KindService)
	if err != nil {
		return nil, err
	}
	return new(definition(t.Describe())), nil
}

func (h handlers) details(call *rest.Call) (*wire.AdditionalDetailsEntity, error) {
	t, err := h.find(call, flow.KindProcessor, flow.KindService)
	if err != nil {
		return nil, err
	}
	if t.Describe().Details == "" {
		return nil, refusal.NotFound.Errorf("%s has no additional details", t.Name())
	}
	return &wire.AdditionalDetailsEntity{AdditionalDetails: t.Describe().Details}, nil
}

func (h handlers) manifest(call *rest.Call) (*wire.RuntimeManifestEntity, error) {
	if _, err := resource.Look(h.node, call); err != nil {
		return nil, err
	}
	return &wire.RuntimeManifestEntity{RuntimeManifest: manifest(h.node.Catalog)}, nil
}
