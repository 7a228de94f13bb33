// Package freeform holds the service that writes records as lines of any text.
package freeform

import (
	"context"
	"errors"
	"io"
	"sync"

	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
)

// All lists the package's components.
var All = []*component.Type{RecordSetWriter}

const details = "With the Text `${name} is ${age}`, a record becomes the line `Ann is 42`. A name is a field of the record or one of its aliases. " +
	"If there is no such field, or it is null, it is an attribute of the FlowFile.\n\n" +
	"Dates are written as `2027-01-31`, times as `23:59:58` and timestamps as `2027-01-31 23:59:58`, with a fraction of a second if they have one. " +
	"An array is written as `[1, 2]`, and a nested record as JSON. " +
	"Nothing is escaped unless an expression does it, as `${name:escapeJson()}` does. A character that the Character Set lacks fails the FlowFile."

// RecordSetWriter fills in a text for each record.
var RecordSetWriter = component.Service("org.apache.nifi.text.FreeFormTextRecordSetWriter", "Writes a line for each record, from a text whose expressions refer to its fields.",
	func(s *component.Spec) record.WriterFactory {
		s.Provides(service.RecordWriterAPI)
		s.Tags("text", "template", "expression", "record", "writer")
		s.Details(details)
		return &factory{
			text:    component.Expr(s, "Text", component.NonEmpty, "What is written for each record, before a line feed."),
			charset: component.Prop(s, "Character Set", charset.Kind, "The character set of the content.").Default("UTF-8"),
		}
	}).In("nifi-record-serialization-services-nar")

type factory struct {
	text    *component.Expression[string]
	charset *component.Property[*charset.Charset]
}

func (f *factory) SchemaFor(_ context.Context, _ expression.Attributes, own *record.Schema) (*record.Schema, error) {
	return own, nil
}

func (f *factory) NewWriter(_ context.Context, out io.Writer, attributes expression.Attributes, _ *record.Schema, _ record.WriteOptions) (record.Writer, error) {
	w := &writer{text: f.text.Compiled(), out: out, fields: fields{attributes: attributes}}
	if set := f.charset.Get(); !set.Native {
		w.encoder = set.Writer(out)
		w.out = w.encoder
	}
	return w, nil
}

// writer holds a buffer only during a call, so that thousands may be open at once.
type writer struct {
	text    *expression.Expr
	out     io.Writer
	encoder io.WriteCloser
	fields  fields
	count   int64
}

type buffers struct {
	lines []byte
	texts texts
}

var spareBuffers = sync.Pool{New: func() any { return new(buffers) }}

const flushSize = 128 << 10

func (w *writer) Write(batch []record.Record) (err error) {
	b := spareBuffers.Get().(*buffers)
	defer spareBuffers.Put(b)
	b.lines, w.fields.texts = b.lines[:0], &b.texts
	for i, r := range batch {
		w.count++
		w.fields.show(r)
		if b.lines, err = w.text.Append(b.lines, &w.fields); err == nil {
			err = w.fields.err
		}
		if err != nil {
			return &record.Malformed{Record: w.count, Err: err}
		}
		// An encoder gets one line at a time, so that what it refuses has a number.
		if b.lines = append(b.lines, '\n'); len(b.lines) < flushSize && i < len(batch)-1 && w.encoder == nil {
			continue
		}
		if _, err = w.out.Write(b.lines); errors.Is(err, charset.ErrLacking) {
			return &record.Malformed{Record: w.count, Err: err}
		} else if err != nil {
			return err
		}
		b.lines = b.lines[:0]
	}
	return nil
}

func (w *writer) Finish() (_ record.Written, err error) {
	if w.encoder != nil {
		err = w.encoder.Close()
	}
	return record.Written{Count: w.count, MIMEType: "text/plain"}, err
}
