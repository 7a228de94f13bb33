package records

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
)

// rawOutput writes records as they are, to a child that is made when the first comes.
//
// A header must name the extra fields too. It is made from the first batch. If a later one
// brings more, the rest are only looked at, and the caller must restart and add all again.
type rawOutput struct {
	recordio.Selection
	factory record.WriterFactory
	parent  component.FlowFile
	schema  *record.Schema

	child    component.FlowFile
	out      *recordio.Output
	outgrown bool

	extra   []record.Field
	isExtra map[string]bool
	// last is a schema whose fields have all been noted.
	last *record.Schema
}

func (o *rawOutput) write(ctx context.Context) (err error) {
	if len(o.Records) == 0 {
		return nil
	}
	known := len(o.extra)
	for i := range o.Records {
		o.noteFields(&o.Records[i])
	}
	if len(o.extra) > record.MaxFields {
		return fmt.Errorf("the records have more than %d extra fields", record.MaxFields)
	}
	if o.outgrown = o.outgrown || o.out != nil && len(o.extra) > known; o.outgrown {
		o.Discard()
		return nil
	}
	if o.out == nil {
		if err := o.start(ctx); err != nil {
			return err
		}
	}
	return o.Flush(o.out)
}

func (o *rawOutput) noteFields(r *record.Record) {
	if r.Schema == o.schema || r.Schema == o.last {
		return
	}
	o.last = r.Schema
	for i := range r.Schema.Fields {
		switch name := r.Schema.Fields[i].Name; {
		case o.schema.Index(name) >= 0 || o.isExtra[name]:
		case r.Values[i].Kind() == record.KindMissing: // an inferred schema also has the fields of other records
			o.last = nil
		default:
			if o.isExtra == nil {
				o.isExtra = map[string]bool{}
			}
			name = strings.Clone(name)
			o.isExtra[name], o.extra = true, append(o.extra, record.Field{Name: name, Type: record.KindString.Type(), Nullable: true})
		}
	}
}

func (o *rawOutput) start(ctx context.Context) (err error) {
	if o.child == nil {
		o.child = o.parent.Session().Child(o.parent)
	}
	all := o.schema
	if len(o.extra) > 0 {
		all = record.NewSchema(append(o.schema.Fields, o.extra...)...)
	}
	o.out, err = recordio.NewOutputWith(ctx, o.factory, o.child, o.parent, o.schema, record.WriteOptions{Raw: all})
	return err
}

func (o *rawOutput) restart() { o.out, o.outgrown, o.Selection = nil, false, recordio.Selection{} }

func (o *rawOutput) send(to *component.Relationship, details string) error {
	switch {
	case o.child == nil:
		return nil
	case o.outgrown || o.out == nil:
		return errors.New("the reader gave other records when the content was read a second time")
	}
	if _, err := o.out.Finish(); err != nil {
		return err
	}
	o.child.Report(component.Event{Type: component.Route, Details: details})
	return o.parent.Session().Transfer(o.child, to)
}
