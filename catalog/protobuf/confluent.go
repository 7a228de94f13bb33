package protobuf

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"google.golang.org/protobuf/reflect/protoreflect"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
)

// ConfluentNameResolver names a message by the indexes that Confluent's serializers put before it.
var ConfluentNameResolver = component.Service("org.apache.nifi.confluent.schemaregistry.ConfluentProtobufMessageNameResolver",
	"Names a Protocol Buffers message by the indexes that Confluent's serializers put before it.",
	func(s *component.Spec) service.MessageNamer {
		s.Provides(service.MessageNameResolverAPI)
		s.Tags("confluent", "protobuf", "schema", "registry", "kafka")
		s.Details("The indexes follow the schema's identifier, which a ConfluentEncodedSchemaReferenceReader must have taken first. " +
			"Each says which message is meant among those declared at one level of the schema. There may be 100.")
		return confluentNamer{}
	}).In("nifi-confluent-platform-nar")

type confluentNamer struct{}

var errIndexes = &record.Malformed{Err: errors.New("the content lacks the message indexes that Confluent's serializers write")}

func (confluentNamer) MessageName(_ context.Context, _ expression.Attributes, d *service.SchemaDefinition, content io.Reader) (string, error) {
	s, err := compiled(d)
	if err != nil {
		return "", err
	}
	bytes := &byteReader{from: content}
	count, err := bytes.number()
	if err != nil {
		return "", err
	}
	if count > maxDepth {
		return "", errIndexes
	}
	var found protoreflect.MessageDescriptor
	level := s.file.Messages()
	for range max(count, 1) {
		var index int64 // an empty list stands for the first message
		if count > 0 {
			if index, err = bytes.number(); err != nil {
				return "", err
			}
		}
		if found = declaredAt(level, index); found == nil {
			return "", &record.Malformed{Err: fmt.Errorf("the content has the message index %d, and the schema has no message there", index)}
		}
		level = found.Messages()
	}
	return string(found.FullName()), nil
}

// declaredAt does not count the entries of maps, which are not in the schema's text.
func declaredAt(level protoreflect.MessageDescriptors, index int64) protoreflect.MessageDescriptor {
	for i := range level.Len() {
		if m := level.Get(i); !m.IsMapEntry() {
			if index--; index < 0 {
				return m
			}
		}
	}
	return nil
}

// byteReader reads no further than it is asked to.
type byteReader struct {
	from io.Reader
	one  [1]byte
	err  error
}

func (r *byteReader) ReadByte() (byte, error) {
	_, r.err = io.ReadFull(r.from, r.one[:])
	return r.one[0], r.err
}

func (r *byteReader) number() (int64, error) {
	n, err := binary.ReadVarint(r)
	switch {
	case r.err != nil && !errors.Is(r.err, io.EOF):
		return 0, r.err
	case err != nil || n < 0:
		return 0, errIndexes
	}
	return n, nil
}
