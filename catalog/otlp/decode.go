package otlp

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/http"
	"net/netip"

	common "go.opentelemetry.io/proto/otlp/common/v1"
	logs "go.opentelemetry.io/proto/otlp/logs/v1"
	metrics "go.opentelemetry.io/proto/otlp/metrics/v1"
	resource "go.opentelemetry.io/proto/otlp/resource/v1"
	trace "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"runnel.example/runnel/catalog/internal/httpserver"
)

const (
	maxDepth = 100
	// maxMessages bounds memory, since two bytes of a request can become two hundred.
	maxMessages = 2_000_000
)

// signal is one kind of telemetry.
type signal struct {
	name, path, method, field string
	// empty returns a message that is encoded as the export request is. The request's own
	// type would link all of gRPC into the program.
	empty func() proto.Message
}

var signals = []signal{
	{"LOGS", "/v1/logs", "/opentelemetry.proto.collector.logs.v1.LogsService/Export", "resourceLogs", func() proto.Message { return new(logs.LogsData) }},
	{"METRICS", "/v1/metrics", "/opentelemetry.proto.collector.metrics.v1.MetricsService/Export", "resourceMetrics", func() proto.Message { return new(metrics.MetricsData) }},
	{"TRACES", "/v1/traces", "/opentelemetry.proto.collector.trace.v1.TraceService/Export", "resourceSpans", func() proto.Message { return new(trace.TracesData) }},
}

func signalAt(path string, isGRPC bool) *signal {
	for i, s := range signals {
		if isGRPC && path == s.method || !isGRPC && path == s.path {
			return &signals[i]
		}
	}
	return nil
}

// decode returns the resources of a request, each marked with its sender.
func (s *signal) decode(data []byte, isJSON bool, from netip.AddrPort) (protoreflect.List, error) {
	request := s.empty().ProtoReflect()
	tooMany := func() error {
		return httpserver.Refusef(http.StatusRequestEntityTooLarge, "the request has more than %d messages; send smaller batches", maxMessages)
	}
	var err error
	switch data = bytes.TrimPrefix(data, []byte("\uFEFF")); { // no field of protobuf starts so
	case len(data) == 0:
	case isJSON:
		if len(data) > maxMessages && countObjects(data) > maxMessages {
			return nil, tooMany()
		}
		err = unmarshalJSON(data, request)
	default:
		if len(data) > maxMessages && countMessages(data, request.Descriptor(), maxDepth) > maxMessages {
			return nil, tooMany()
		}
		err = proto.UnmarshalOptions{DiscardUnknown: true, RecursionLimit: maxDepth}.Unmarshal(data, request.Interface())
	}
	if err != nil {
		return nil, httpserver.Malformed("the request is not OTLP", fmt.Errorf("%.300s", err.Error()))
	}
	resources := request.Get(request.Descriptor().Fields().ByNumber(1)).List()
	if resources.Len() == 0 && isJSON && len(data) > 0 {
		// Only where nothing is left does it show that this was some other JSON, or another signal.
		if err := protojson.Unmarshal(data, s.empty()); err != nil {
			return nil, httpserver.Refusef(http.StatusBadRequest, "the request has no %s", s.field)
		}
	}
	sender := []*common.KeyValue{
		{Key: "client.socket.address", Value: &common.AnyValue{Value: &common.AnyValue_StringValue{StringValue: from.Addr().Unmap().String()}}},
		{Key: "client.socket.port", Value: &common.AnyValue{Value: &common.AnyValue_IntValue{IntValue: int64(from.Port())}}},
	}
	for i := range resources.Len() {
		each := resources.Get(i).Message()
		about := each.Mutable(each.Descriptor().Fields().ByNumber(1)).Message().Interface().(*resource.Resource)
		about.Attributes = append(about.Attributes, sender...)
	}
	return resources, nil
}

// countObjects counts the objects of JSON, whether or not it is well formed.
func countObjects(data []byte) (count int) {
	for i, quoted := 0, false; i < len(data); i++ {
		switch c := data[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case c == '{' && !quoted:
			count++
		}
	}
	return count
}

// countMessages counts what decoding would allocate, up to where that would fail.
func countMessages(data []byte, kind protoreflect.MessageDescriptor, depth int) int {
	count, fields := 1, kind.Fields()
	for len(data) > 0 && depth > 0 {
		number, wireType, size := protowire.ConsumeField(data)
		if size < 0 {
			break
		}
		if field := fields.ByNumber(number); field != nil && wireType == protowire.BytesType && field.Message() != nil {
			_, _, tag := protowire.ConsumeTag(data)
			inner, _ := protowire.ConsumeBytes(data[tag:])
			count += countMessages(inner, field.Message(), depth-1)
		}
		data = data[size:]
	}
	return count
}

func unmarshalJSON(data []byte, request protoreflect.Message) error {
	if err := (protojson.UnmarshalOptions{DiscardUnknown: true, RecursionLimit: maxDepth}).Unmarshal(data, request.Interface()); err != nil {
		return err
	}
	return readIDsAsHex(request)
}

// readIDsAsHex mends the ids, which OTLP writes in hexadecimal and protojson has read as base64.
// An id has 16 or 32 digits, which are whole groups of base64, so no digit was lost.
func readIDsAsHex(m protoreflect.Message) error {
	layout := layoutOf(m.Descriptor())
	for i := range layout.fields {
		if err := mendField(m, &layout.fields[i]); err != nil {
			return err
		}
	}
	return nil
}

func mendField(m protoreflect.Message, f *field) error {
	switch {
	case !f.hasIDs || !m.Has(f.descriptor):
	case f.idSize > 0:
		id, err := hex.DecodeString(base64.StdEncoding.EncodeToString(m.Get(f.descriptor).Bytes()))
		if err != nil || len(id) != f.idSize {
			return fmt.Errorf("a %s is not %d hexadecimal digits", f.descriptor.JSONName(), 2*f.idSize)
		}
		m.Set(f.descriptor, protoreflect.ValueOfBytes(id))
	case f.isList:
		list := m.Get(f.descriptor).List()
		for i := range list.Len() {
			if err := readIDsAsHex(list.Get(i).Message()); err != nil {
				return err
			}
		}
	default:
		return readIDsAsHex(m.Get(f.descriptor).Message())
	}
	return nil
}
