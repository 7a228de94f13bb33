package protobuf

import (
	"context"
	"fmt"
	"io"

	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
)

var (
	nameInProperty   = component.Choice{Value: "MESSAGE_NAME_PROPERTY", Label: "Message Name Property", Doc: "Takes it from Message Name."}
	nameFromResolver = component.Choice{Value: "MESSAGE_NAME_RESOLVER", Label: "Message Name Resolver", Doc: "Asks a service."}
)

const readerDetails = `The content is one message, and gives one record. The schema may be proto2, proto3 or edition 2023. ` +
	"It may import the files of `google/protobuf`, and its references if it comes from a registry. No file is read from disk." + `

| In the schema | In the record |
| --- | --- |
| int32, sfixed32 | int |
| sint32, uint32, fixed32, int64, sint64, sfixed64 | long |
| uint64, fixed64 | bigint, with every digit |
| bool, float, double, string, bytes | The same |
| enum | enum, by name |
| repeated; map | array; map, with its keys as text |
| message, group | record. So are the well-known types: a Timestamp has seconds and nanos. |
| oneof | A field for each member, after the other fields |
| Any | The message that it holds, whose type the schema must declare or import |

A field that is not in the content is null, or its declared default. Since proto3 does not write a zero, false or empty value unless the field is ` +
	"`optional`" + `, those are null too. Fields that the schema lacks are skipped.

These fail the FlowFile and name the field: a wire type or a number that does not fit the declared type, a number that the enum lacks, a string that is not UTF-8, and a missing required field.

For messages from Confluent's serializers, set Schema Access Strategy to Schema Reference Reader, with a ConfluentEncodedSchemaReferenceReader and a ConfluentSchemaRegistry, and use a ConfluentProtobufMessageNameResolver.

A message may have 256 MB, 20 million fields and elements, and 100 levels. A schema with its imports may have 16 MB.`

// StandardReader reads a Protocol Buffers message as a record.
var StandardReader = component.Service("org.apache.nifi.services.protobuf.StandardProtobufReader", "Reads a Protocol Buffers message as a record.",
	func(s *component.Spec) record.ReaderFactory {
		s.Provides(service.RecordReaderAPI)
		s.Tags("protobuf", "proto", "record", "reader", "parse")
		s.Details(readerDetails)
		f := new(readerFactory)
		f.access = recordio.DeclareDefinitionAccess(s, recordio.SchemaName, func(strategy component.Handle) {
			f.text = component.Expr(s, "Schema Text", schemaText, "The schema, as the text of a .proto file.").
				Default("${proto.schema}").When(strategy, recordio.SchemaText).Formerly("schema-text")
		})
		naming := component.Prop(s, "Message Name Resolution Strategy", component.Choices(nameInProperty, nameFromResolver),
			"How to tell which of the schema's messages the content is.").Default(nameInProperty.Value)
		f.resolver = component.Prop(s, "Message Name Resolver", service.MessageNameResolver, "The service that names the message.").
			When(naming, nameFromResolver.Value)
		f.name = component.Expr(s, "Message Name", component.NonEmpty, "The message's name with its package, such as shop.Order.").
			When(naming, nameInProperty.Value)
		s.Validate(f.validate)
		return f
	}).In("nifi-protobuf-services-nar")

type readerFactory struct {
	access   recordio.DefinitionAccess
	text     *component.Expression[*schema]
	name     *component.Expression[string]
	resolver *component.Property[service.MessageNamer]
}

func (f *readerFactory) validate() error {
	s, _ := f.text.Literal()
	if name, _ := f.name.Literal(); s != nil && name != "" {
		if _, err := s.message(name); err != nil {
			return f.name.Invalidf("%v", err)
		}
	}
	return nil
}

func (f *readerFactory) NewReader(ctx context.Context, in record.Input, opts record.ReadOptions) (record.Reader, error) {
	if in.Size() > record.MaxRecordBytes {
		return nil, &record.Malformed{Err: fmt.Errorf("the message is larger than the limit of %d MB", record.MaxRecordBytes>>20)}
	}
	content := in.Open()
	s, err := f.schema(ctx, in, content)
	if err != nil {
		return nil, err
	}
	m, err := f.message(ctx, in, s, content)
	if err != nil {
		return nil, err
	}
	header, err := content.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil, err
	}
	body := make([]byte, in.Size()-header)
	if _, err := io.ReadFull(content, body); err != nil {
		return nil, err
	}
	return newReader(body, s, m, opts)
}

func (f *readerFactory) schema(ctx context.Context, in record.Input, content io.Reader) (*schema, error) {
	definition, err := f.access.Definition(ctx, in, content)
	switch {
	case err != nil:
		return nil, err
	case definition == nil:
		return f.text.Eval(in)
	}
	return compiled(definition)
}

func (f *readerFactory) message(ctx context.Context, in record.Input, s *schema, content io.Reader) (*message, error) {
	if f.resolver.IsSet() {
		name, err := f.resolver.Get().MessageName(ctx, in, s.definition, content)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.resolver.Name(), err)
		}
		return s.message(name)
	}
	name, err := f.name.Eval(in)
	if err != nil {
		return nil, err
	}
	m, err := s.message(name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.name.Name(), err)
	}
	return m, nil
}
