package service

import (
	"context"
	"io"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
)

// MessageNameResolverAPI is NiFi's name for a [MessageNamer].
const MessageNameResolverAPI = "org.apache.nifi.schemaregistry.services.MessageNameResolver"

// MessageNameResolver is the kind of a property that refers to one.
var MessageNameResolver = component.ServiceOf[MessageNamer](MessageNameResolverAPI)

// MessageNamer finds out which of a schema's messages some content is.
type MessageNamer interface {
	// MessageName returns the full name. It takes what it needs from the start of the content, and no byte more.
	MessageName(ctx context.Context, attributes expression.Attributes, schema *SchemaDefinition, content io.Reader) (string, error)
}
