package schemas

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
)

// AvroRegistry is the service AvroSchemaRegistry.
var AvroRegistry = component.Service(registryPackage+"AvroSchemaRegistry",
	"Holds schemas by name, each a property written in Avro's schema language.", declareAvroRegistry).In(registryBundle)

const (
	validate   = "VALIDATE"
	noValidate = "NONE"
)

// parsed is a schema with the text that it was read from.
type parsed struct {
	node   *avroschema.Node
	schema *record.Schema
	text   string
}

var lenientSchema = component.NewKind("Avro schema", func(text string) (p parsed, err error) {
	if p.node, err = avroschema.Shared.Tree(text); err == nil {
		p.text = text
		p.schema, err = p.node.Schema()
	}
	return p, err
})

type avroRegistry map[string]*record.Schema

func declareAvroRegistry(s *component.Spec) record.SchemaRegistry {
	strategy := component.Prop(s, "Validation Strategy", component.Choices(
		component.Choice{Value: validate, Label: "Validate Schemas", Doc: "Names must have only ASCII letters, digits and _, and a default must suit its field."},
		component.Choice{Value: noValidate, Label: "Do Not Validate Schemas", Doc: "Any name will do, and a default that does not suit its field is ignored."},
	), "How strictly the schemas are held to Avro's rules.").Default(validate)
	schemas := component.DynamicProp(s, "Schema name", lenientSchema, "The schema of a record.")
	s.Migrate(func(properties map[string]string) {
		for _, old := range []string{"avro-reg-validated-field-names", "Validate Field Names"} {
			if value, set := properties[old]; set && strings.EqualFold(value, "true") {
				properties[strategy.Name()] = validate
			} else if set {
				properties[strategy.Name()] = noValidate
			}
			delete(properties, old)
		}
	})
	registry := avroRegistry{}
	s.Validate(func() (problems error) {
		for _, e := range schemas.All() {
			if err := e.Value.Get().node.Validate(); err != nil && strategy.Get() == validate {
				problems = errors.Join(problems, e.Value.Invalidf("%v", err))
			}
		}
		return problems
	})
	s.OnStart(func(context.Context) error {
		for _, e := range schemas.All() {
			p := e.Value.Get()
			registry[e.Name] = avroschema.Registered(p.schema, record.SchemaID{Subject: e.Name}, p.text)
		}
		return nil
	})
	s.Provides(service.SchemaRegistryAPI)
	s.Tags("schema", "registry", "avro")
	s.Details("It keeps one version of each schema, whatever version or branch is asked for. See [Schemas](../schemas.md).")
	return registry
}

func (r avroRegistry) Schema(_ context.Context, id record.SchemaID) (*record.Schema, error) {
	if id.Subject == "" {
		return nil, fmt.Errorf("%w: this registry knows schemas by name, not by number", record.ErrNoSchema)
	}
	if s := r[id.Subject]; s != nil {
		return s, nil
	}
	return nil, fmt.Errorf("%w: %.200q", record.ErrNoSchema, id.Subject)
}
