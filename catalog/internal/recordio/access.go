// Package recordio has the properties and the plumbing that record readers, writers and processors share.
package recordio

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
)

// The values of Schema Access Strategy that many formats have.
const (
	SchemaName      = "schema-name"
	SchemaText      = "schema-text-property"
	SchemaReference = "schema-reference-reader"
	Inherit         = "inherit-record-schema"
)

// The choices of those values.
var (
	ByName      = component.Choice{Value: SchemaName, Label: "Use 'Schema Name' Property", Doc: "Looks Schema Name up in Schema Registry."}
	ByText      = component.Choice{Value: SchemaText, Label: "Use 'Schema Text' Property", Doc: "Reads the Avro schema in Schema Text."}
	ByReference = component.Choice{Value: SchemaReference, Label: "Schema Reference Reader", Doc: "Asks Schema Registry for the schema that the FlowFile refers to."}
	inherited   = component.Choice{Value: Inherit, Label: "Inherit Record Schema", Doc: "Keeps the schema that the records have."}
)

// confluentEncoded is a strategy of NiFi 1, whose work a reference reader or writer now does.
const confluentEncoded = "confluent-encoded"

// AvroSchema is the kind of a property that holds the text of a schema.
var AvroSchema = component.NewKind("Avro schema", avroschema.Parse)

// optionalVersion takes blank text for the latest, as when an attribute is absent.
var optionalVersion = component.NewKind("whole number", func(text string) (int, error) {
	if text = strings.TrimSpace(text); text == "" {
		return 0, nil
	}
	if version, err := strconv.Atoi(text); err == nil && version > 0 {
		return version, nil
	}
	return 0, errors.New("must be a whole number above 0")
})

// SchemaAccess is the properties that say where a schema comes from.
type SchemaAccess struct {
	strategy     *component.Property[string]
	registry     *component.Property[record.SchemaRegistry]
	name, branch *component.Expression[string]
	version      *component.Expression[int]
	text         *component.Expression[*record.Schema]
	reference    *component.Property[service.ReferenceReader]
}

// DeclareSchemaAccess declares them for a reader, with its own strategies after the usual three.
func DeclareSchemaAccess(s *component.Spec, byDefault string, own ...component.Choice) *SchemaAccess {
	return DeclareSchemaAccessAmong(s, byDefault, append([]component.Choice{ByName, ByText, ByReference}, own...)...)
}

// DeclareSchemaAccessAmong declares them with just the strategies given.
func DeclareSchemaAccessAmong(s *component.Spec, byDefault string, strategies ...component.Choice) *SchemaAccess {
	var text *component.Expression[*record.Schema]
	a := declareAccess(s, byDefault, strategies, func(strategy component.Handle) {
		text = component.Expr(s, "Schema Text", AvroSchema, "The schema, in Avro's schema language.").
			Default("${avro.schema}").Optional().When(strategy, SchemaText).Formerly("schema-text")
	})
	a.text = text
	return a
}

// declareAccess leaves Schema Text to its caller, since its language varies.
func declareAccess(s *component.Spec, byDefault string, strategies []component.Choice, declareText func(strategy component.Handle)) *SchemaAccess {
	strategy := component.Prop(s, "Schema Access Strategy", component.Choices(strategies...), "Where the schema comes from.").
		Default(byDefault).Formerly("schema-access-strategy")
	byReference, fromRegistry := slices.Contains(strategies, ByReference), []string{SchemaName}
	if byReference {
		fromRegistry = append(fromRegistry, SchemaReference)
	}
	a := &SchemaAccess{
		strategy: strategy,
		registry: component.Prop(s, "Schema Registry", service.SchemaRegistry, "The service that holds the schema.").
			Optional().When(strategy, fromRegistry...).Formerly("schema-registry"),
		name: component.Expr(s, "Schema Name", component.NonEmpty, "The schema's name in the registry.").
			Default("${schema.name}").Optional().When(strategy, SchemaName).Formerly("schema-name"),
		version: component.Expr(s, "Schema Version", optionalVersion, "The schema's version, in a registry that keeps versions. The default is the latest.").
			Optional().When(strategy, SchemaName).Formerly("schema-version"),
		branch: component.Expr(s, "Schema Branch", component.String, "The schema's branch, in a registry that keeps branches.").
			Optional().When(strategy, SchemaName).Formerly("schema-branch"),
	}
	declareText(strategy)
	a.reference = component.Prop(s, "Schema Reference Reader", service.SchemaReferenceReader, "The service that finds out which schema a FlowFile refers to.").
		When(strategy, SchemaReference).Formerly("schema-reference-reader")
	if byReference {
		replaceValue(s, strategy, confluentEncoded, SchemaReference)
	} else {
		a.reference.Unsupported("NiFi's flows list it here, but no strategy of this service reads a reference")
	}
	s.Validate(a.validate)
	return a
}

func replaceValue(s *component.Spec, p *component.Property[string], old, current string) {
	s.Migrate(func(properties map[string]string) {
		if properties[p.Name()] == old {
			properties[p.Name()] = current
		}
	})
}

func (a *SchemaAccess) validate() error {
	switch strategy := a.strategy.Get(); {
	case (strategy == SchemaName || strategy == SchemaReference) && !a.registry.IsSet():
		return a.registry.Invalidf("is required when %s is %s", a.strategy.Name(), strategy)
	case a.branch.IsSet() && a.version.IsSet():
		return a.branch.Invalidf("cannot be set together with %s", a.version.Name())
	}
	return nil
}

// Strategy returns the property Schema Access Strategy, for its value and for When.
func (a *SchemaAccess) Strategy() *component.Property[string] { return a.strategy }

// Schema returns the schema of some content, or nil if the strategy is one of the format's own.
// It takes a reference from the start of the content, so the records must be read from the same reader.
func (a *SchemaAccess) Schema(ctx context.Context, attributes expression.Attributes, content io.Reader) (*record.Schema, error) {
	var id record.SchemaID
	var err error
	switch a.strategy.Get() {
	case SchemaText:
		return a.text.Eval(attributes)
	case SchemaName:
		id, err = a.named(attributes)
	case SchemaReference:
		id, err = a.reference.Get().ReadReference(ctx, attributes, content)
	default:
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	s, err := a.registry.Get().Schema(ctx, id)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", a.registry.Name(), err)
	}
	return s, nil
}

func (a *SchemaAccess) named(attributes expression.Attributes) (id record.SchemaID, err error) {
	if id.Subject, err = a.name.Eval(attributes); err != nil {
		return id, err
	}
	if id.Branch, err = a.branch.Eval(attributes); err != nil {
		return id, err
	}
	id.Version, err = a.version.Eval(attributes)
	return id, err
}
