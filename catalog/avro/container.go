package avro

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"io"

	"runnel.example/runnel/catalog/internal/avrofile"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
)

// Container writes container files in the records' own schema, which must have a name, for processors that write Avro
// with no service. It is a value of Compression Format.
type Container string

// SchemaFor implements [record.WriterFactory].
func (Container) SchemaFor(_ context.Context, _ expression.Attributes, own *record.Schema) (*record.Schema, error) {
	return own, nil
}

// NewWriter implements [record.WriterFactory].
func (c Container) NewWriter(_ context.Context, out io.Writer, _ expression.Attributes, s *record.Schema, _ record.WriteOptions) (record.Writer, error) {
	node, err := avroschema.Shared.Tree(containerSchema(s))
	if err != nil {
		return nil, err
	}
	header := newHeader(node, string(c))
	if _, err := out.Write(header.Append(nil)); err != nil {
		return nil, err
	}
	return &writer{encoder: new(encoder), to: out, node: node, header: header, written: record.Written{MIMEType: avrofile.MIMEType}}, nil
}

// containerSchema keeps a schema's name, and puts null first in its fields' unions, as those processors do in NiFi.
func containerSchema(s *record.Schema) string {
	var parts struct {
		Fields []map[string]any `json:"fields"`
	}
	_ = json.Unmarshal([]byte(avroschema.Text(s)), &parts) // it was just written
	for _, field := range parts.Fields {
		if union, is := field["type"].([]any); is && union[len(union)-1] == "null" {
			field["type"] = append([]any{"null"}, union[:len(union)-1]...)
		}
	}
	text, _ := json.Marshal(map[string]any{"type": "record", "name": s.Name, "namespace": s.Namespace, "fields": parts.Fields})
	return string(text)
}

func newHeader(node *avroschema.Node, compression string) *avrofile.Header {
	// The text is spelled anew, since other readers may refuse comments.
	header := &avrofile.Header{Metadata: map[string]string{avrofile.SchemaKey: node.Type.Schema.Avro, avrofile.CodecKey: codecNames[compression]}}
	rand.Read(header.Marker[:])
	return header
}
