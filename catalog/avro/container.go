package avro

import (
	"context"
	"crypto/rand"
	"io"

	"runnel.example/runnel/catalog/internal/avrofile"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
)

// Container writes container files in the records' own schema, for processors that write Avro
// with no service. It is a value of Compression Format.
type Container string

// SchemaFor implements [record.WriterFactory].
func (Container) SchemaFor(_ context.Context, _ expression.Attributes, own *record.Schema) (*record.Schema, error) {
	return own, nil
}

// NewWriter implements [record.WriterFactory].
func (c Container) NewWriter(_ context.Context, out io.Writer, _ expression.Attributes, s *record.Schema, _ record.WriteOptions) (record.Writer, error) {
	node, err := avroschema.Shared.Tree(avroschema.Text(s))
	if err != nil {
		return nil, err
	}
	header := newHeader(node, string(c))
	if _, err := out.Write(header.Append(nil)); err != nil {
		return nil, err
	}
	return &writer{encoder: new(encoder), to: out, node: node, header: header, written: record.Written{MIMEType: avrofile.MIMEType}}, nil
}

func newHeader(node *avroschema.Node, compression string) *avrofile.Header {
	// The text is spelled anew, since other readers may refuse comments.
	header := &avrofile.Header{Metadata: map[string]string{avrofile.SchemaKey: node.Type.Schema.Avro, avrofile.CodecKey: codecNames[compression]}}
	rand.Read(header.Marker[:])
	return header
}
