package recordio

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
)

// The values of Schema Write Strategy.
const (
	noSchema       = "no-schema"
	writeName      = "schema-name"
	writeText      = "full-schema-attribute"
	writeReference = "schema-reference-writer"
)

var writeStrategies = []component.Choice{
	{Value: noSchema, Label: "Do Not Write Schema", Doc: "Says nothing of the schema."},
	{Value: writeName, Label: "Set 'schema.name' Attribute", Doc: "Sets schema.name, and schema.version and schema.branch where they are known."},
	{Value: writeText, Label: "Set 'avro.schema' Attribute", Doc: "Sets avro.schema to the schema's text."},
	{Value: writeReference, Label: "Schema Reference Writer", Doc: "Has a service write a reference to the schema."},
}

// SchemaWrite is the properties that say which schema a writer uses, and how it tells readers.
// A writer that embeds it has the SchemaFor of a [record.WriterFactory].
type SchemaWrite struct {
	strategy  *component.Property[string]
	cache     *component.Property[record.SchemaCache]
	reference *component.Property[service.ReferenceWriter]
	access    *SchemaAccess
}

// DeclareSchemaWrite declares them. A format's own write strategies come first, and the first of all is the default.
func DeclareSchemaWrite(s *component.Spec, own ...component.Choice) *SchemaWrite {
	choices := slices.Concat(own, writeStrategies)
	strategy := component.Prop(s, "Schema Write Strategy", component.Choices(choices...), "How the FlowFile tells its schema.").Default(choices[0].Value)
	replaceValue(s, strategy, confluentEncoded, writeReference)
	s.Obsolete("schema-protocol-version")
	return &SchemaWrite{
		strategy: strategy,
		cache: component.Prop(s, "Schema Cache", service.SchemaCache, "Keeps the schema, so that a reader with the same cache need not infer it.").
			Optional().Formerly("schema-cache"),
		reference: component.Prop(s, "Schema Reference Writer", service.SchemaReferenceWriter, "The service that writes the reference.").
			When(strategy, writeReference),
		access: DeclareSchemaAccessAmong(s, Inherit, inherited, ByName, ByText),
	}
}

// Strategy returns the property Schema Write Strategy.
func (w *SchemaWrite) Strategy() *component.Property[string] { return w.strategy }

// SchemaFor returns the schema to write records in, given the one that they have.
func (w *SchemaWrite) SchemaFor(ctx context.Context, attributes expression.Attributes, own *record.Schema) (*record.Schema, error) {
	switch {
	case w.access.strategy.Get() != Inherit:
		return w.access.Schema(ctx, attributes, nil)
	case own == nil:
		return nil, errors.New("the records have no schema to inherit: change the writer's Schema Access Strategy")
	}
	return own, nil
}

// Describe returns what goes before the records, and the attributes for [record.Written]. Both are usually nil.
func (w *SchemaWrite) Describe(ctx context.Context, s *record.Schema) (header []byte, attributes map[string]string, err error) {
	switch w.strategy.Get() {
	case writeName:
		attributes, err = nameAttributes(s.SchemaID)
	case writeText:
		attributes = map[string]string{"avro.schema": avroschema.Text(s)}
	case writeReference:
		header, attributes, err = w.reference.Get().Reference(ctx, s)
	}
	if err != nil || !w.cache.IsSet() {
		return header, attributes, err
	}
	id, err := w.cache.Get().Put(ctx, s)
	withID := map[string]string{record.SchemaCacheAttribute: id}
	maps.Copy(withID, attributes)
	return header, withID, err
}

func nameAttributes(id record.SchemaID) (map[string]string, error) {
	if id.Subject == "" {
		return nil, errors.New("the schema has no name to write: change the writer's Schema Write Strategy")
	}
	attributes := map[string]string{"schema.name": id.Subject}
	if id.Version != 0 {
		attributes["schema.version"] = strconv.Itoa(id.Version)
	}
	if id.Branch != "" {
		attributes["schema.branch"] = id.Branch
	}
	return attributes, nil
}
