package recordio

import (
	"context"
	"strconv"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
)

// The attributes that an [Output] sets.
const (
	RecordCount = "record.count"
	MIMEType    = "mime.type"
)

// DeclareReader declares a processor's property for the service that reads its records.
func DeclareReader(s *component.Spec, name string) *component.Property[record.ReaderFactory] {
	return component.Prop(s, name, service.RecordReader, "The service that reads the records.")
}

// DeclareWriter declares a processor's property for the service that writes its records, and
// documents the attributes that an [Output] sets.
func DeclareWriter(s *component.Spec, name string) *component.Property[record.WriterFactory] {
	s.Writes(RecordCount, "The number of records.")
	s.Writes(MIMEType, "The media type of the writer's format.")
	return component.Prop(s, name, service.RecordWriter, "The service that writes the records.")
}

// Output makes records the content of a FlowFile.
type Output struct {
	// Schema is the one that the records are written in.
	Schema *record.Schema

	writer record.Writer
	to     component.FlowFile
}

// NewOutput starts to replace the content of a FlowFile, whose attributes the writer's
// properties see. own is the schema that the records have.
func NewOutput(ctx context.Context, factory record.WriterFactory, to component.FlowFile, own *record.Schema) (*Output, error) {
	s, err := factory.SchemaFor(ctx, to, own)
	if err != nil {
		return nil, err
	}
	return NewOutputIn(ctx, factory, to, to, s)
}

// NewOutputIn is NewOutput with other attributes, and a schema that SchemaFor has given already.
func NewOutputIn(ctx context.Context, factory record.WriterFactory, to component.FlowFile, attributes expression.Attributes, s *record.Schema) (*Output, error) {
	return NewOutputWith(ctx, factory, to, attributes, s, record.WriteOptions{})
}

// NewOutputWith is NewOutputIn with options for the writer.
func NewOutputWith(ctx context.Context, factory record.WriterFactory, to component.FlowFile, attributes expression.Attributes, s *record.Schema, opts record.WriteOptions) (*Output, error) {
	writer, err := factory.NewWriter(ctx, to.Write(), attributes, s, opts)
	if err != nil {
		return nil, err
	}
	return &Output{s, writer, to}, nil
}

// Write writes records of any schema.
func (o *Output) Write(batch []record.Record) error { return o.writer.Write(batch) }

// Copy writes all that a reader has left.
func (o *Output) Copy(ctx context.Context, r record.Reader) error {
	return record.Each(ctx, r, o.writer.Write)
}

// Finish ends the content, sets record.count, mime.type and the schema's attributes, and returns the count.
func (o *Output) Finish() (int64, error) {
	written, err := o.writer.Finish()
	if err != nil {
		return 0, err
	}
	o.to.Set(RecordCount, strconv.FormatInt(written.Count, 10))
	o.to.Set(MIMEType, written.MIMEType)
	for name, value := range written.Attributes {
		o.to.Set(name, value)
	}
	return written.Count, nil
}
