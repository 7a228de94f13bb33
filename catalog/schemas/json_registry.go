package schemas

import (
	"context"
	"errors"
	"fmt"

	"runnel.example/runnel/catalog/internal/jsonrules"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
)

// JSONRegistry is the service StandardJsonSchemaRegistry.
var JSONRegistry = component.Service(registryPackage+"StandardJsonSchemaRegistry",
	"Holds JSON Schemas by name, each a property.", declareJSONRegistry).In(registryBundle)

type jsonRegistry struct {
	version *component.Property[string]
	schemas *component.Dynamic[*component.Property[string]]
}

func declareJSONRegistry(s *component.Spec) service.JSONSchemas {
	r := &jsonRegistry{
		version: jsonrules.DeclareVersion(s),
		schemas: component.DynamicProp(s, "Schema name", component.NonEmpty, "A JSON Schema."),
	}
	s.Validate(r.validate)
	s.Provides(service.JSONSchemaRegistryAPI)
	s.Tags("schema", "registry", "JSON")
	s.Details("Each schema is checked against its draft. A `$ref` to another document is not followed: no file is read and no address is called.")
	return r
}

func (r *jsonRegistry) validate() (problems error) {
	if len(r.schemas.All()) == 0 {
		return errors.New("add a property that holds a JSON Schema")
	}
	for _, e := range r.schemas.All() {
		if _, err := jsonrules.Compile(e.Value.Get(), jsonrules.Draft(r.version.Get())); err != nil && !errors.Is(err, jsonrules.ErrOutside) {
			problems = errors.Join(problems, e.Value.Invalidf("%v", err))
		}
	}
	return problems
}

func (r *jsonRegistry) JSONSchema(_ context.Context, name string) (service.JSONSchema, error) {
	for _, e := range r.schemas.All() {
		if e.Name == name {
			return service.JSONSchema{Draft: jsonrules.Draft(r.version.Get()), Text: e.Value.Get()}, nil
		}
	}
	return service.JSONSchema{}, fmt.Errorf("%w: %.200q", record.ErrNoSchema, name)
}
