package service

import (
	"context"
	"io"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
)

// NiFi's names for the services of schemas.
const (
	SchemaReferenceReaderAPI = "org.apache.nifi.schemaregistry.services.SchemaReferenceReader"
	SchemaReferenceWriterAPI = "org.apache.nifi.schemaregistry.services.SchemaReferenceWriter"
	JSONSchemaRegistryAPI    = "org.apache.nifi.schemaregistry.services.JsonSchemaRegistry"
)

// The kinds of the properties that refer to them.
var (
	SchemaReferenceReader = component.ServiceOf[ReferenceReader](SchemaReferenceReaderAPI)
	SchemaReferenceWriter = component.ServiceOf[ReferenceWriter](SchemaReferenceWriterAPI)
	JSONSchemaRegistry    = component.ServiceOf[JSONSchemas](JSONSchemaRegistryAPI)
)

// ReferenceReader finds out which schema of a registry some content has.
type ReferenceReader interface {
	// ReadReference takes the reference from the start of the content, if it is there, and no byte more.
	ReadReference(ctx context.Context, attributes expression.Attributes, content io.Reader) (record.SchemaID, error)
}

// ReferenceWriter says which schema of a registry some content has.
type ReferenceWriter interface {
	// Reference returns what goes before the content, and the attributes to set. Either may be empty.
	Reference(ctx context.Context, s *record.Schema) (header []byte, attributes map[string]string, err error)
}

// SchemaDefinition is a schema as its registry holds it.
type SchemaDefinition struct {
	ID record.SchemaID
	// Language is AVRO, PROTOBUF or JSON.
	Language string
	Text     string
	// References are the schemas that it imports, by the names that it uses for them.
	References map[string]*SchemaDefinition
}

// SchemaDefinitions is a [record.SchemaRegistry] that also gives schemas as text, in any language.
type SchemaDefinitions interface {
	Definition(ctx context.Context, id record.SchemaID) (*SchemaDefinition, error)
}

// JSONSchema is the text of a JSON Schema.
type JSONSchema struct {
	// Draft is the URI of the draft that applies if the text names none.
	Draft string
	Text  string
}

// JSONSchemas holds JSON Schemas by name.
type JSONSchemas interface {
	// JSONSchema fails with [record.ErrNoSchema] for an unknown name.
	JSONSchema(ctx context.Context, name string) (JSONSchema, error)
}
