package schemas

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
)

// The services for the header that Confluent's serializers put before a message.
var (
	ConfluentReferenceReader = component.Service(confluentPackage+"ConfluentEncodedSchemaReferenceReader",
		"Reads the id of a schema from the header that Confluent's serializers put before a message.",
		func(s *component.Spec) service.ReferenceReader {
			declareReference(s, service.SchemaReferenceReaderAPI, "")
			return confluentReference{}
		}).In(confluentBundle)

	ConfluentReferenceWriter = component.Service(confluentPackage+"ConfluentEncodedSchemaReferenceWriter",
		"Writes the id of a schema in the header that Confluent's deserializers expect before a message.",
		func(s *component.Spec) service.ReferenceWriter {
			declareReference(s, service.SchemaReferenceWriterAPI, " The schema must come from a registry that numbers its schemas.")
			return confluentReference{}
		}).In(confluentBundle)
)

type confluentReference struct{}

func declareReference(s *component.Spec, api, details string) {
	s.Provides(api)
	s.Tags("schema", "registry", "confluent", "kafka")
	s.Details("The header is a zero byte, then the id in four bytes, the most significant first. It comes once, at the start of the FlowFile." + details)
}

func (confluentReference) ReadReference(_ context.Context, _ expression.Attributes, content io.Reader) (record.SchemaID, error) {
	var header [5]byte
	switch _, err := io.ReadFull(content, header[:]); {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return record.SchemaID{}, &record.Malformed{Err: errors.New("the content is shorter than Confluent's header of five bytes")}
	case err != nil:
		return record.SchemaID{}, err
	case header[0] != 0:
		return record.SchemaID{}, &record.Malformed{Err: errors.New("the content does not start with Confluent's header, whose first byte is zero")}
	}
	return record.SchemaID{ID: int64(binary.BigEndian.Uint32(header[1:]))}, nil
}

func (confluentReference) Reference(_ context.Context, s *record.Schema) ([]byte, map[string]string, error) {
	if s.ID <= 0 || s.ID > math.MaxInt32 {
		return nil, nil, errors.New("the schema has no id for Confluent's header: have the writer's Schema Access Strategy take it from the registry")
	}
	return binary.BigEndian.AppendUint32([]byte{0}, uint32(s.ID)), nil, nil
}
