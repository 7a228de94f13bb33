// Package recordswitch holds the services that choose another reader or writer for each FlowFile.
package recordswitch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
)

const bundle = "nifi-record-serialization-services-nar"

// All lists the package's components.
var All = []*component.Type{ReaderLookup, RecordSetWriterLookup}

// ReaderLookup reads each FlowFile with one of several readers.
var ReaderLookup = component.Service("org.apache.nifi.lookup.ReaderLookup",
	"Chooses one of several record readers by a FlowFile's attributes.", func(s *component.Spec) record.ReaderFactory {
		s.Provides(service.RecordReaderAPI)
		return readers{declare(s, "reader", "${recordreader.name}", service.RecordReader)}
	}).In(bundle)

// RecordSetWriterLookup writes each FlowFile with one of several writers.
var RecordSetWriterLookup = component.Service("org.apache.nifi.lookup.RecordSetWriterLookup",
	"Chooses one of several record writers by a FlowFile's attributes.", func(s *component.Spec) record.WriterFactory {
		s.Provides(service.RecordWriterAPI)
		return writers{declare(s, "writer", "${recordsetwriter.name}", service.RecordWriter)}
	}).In(bundle)

// choice is some services by name, and the property that names one of them.
type choice[T any] struct {
	name     *component.Expression[string]
	services *component.Dynamic[*component.Property[T]]
}

func declare[T any](s *component.Spec, what, byDefault string, kind component.Kind[T]) choice[T] {
	s.Tags("record", what, "lookup", "switch")
	s.Details("Add a property for each " + what + ". A FlowFile for which Service to Use gives none of their names fails.")
	c := choice[T]{
		component.Expr(s, "Service to Use", component.NonEmpty, "The name of the property that has the "+what+".").Default(byDefault),
		component.DynamicProp(s, "Name of the "+what, kind, "The "+what+" that goes by this name."),
	}
	s.Validate(func() error {
		if len(c.services.All()) == 0 {
			return errors.New("add a property for each " + what + ", with the service as its value")
		}
		if name, fixed := c.name.Literal(); fixed {
			if _, err := c.named(name); err != nil {
				return c.name.Invalidf("%v", err)
			}
		}
		return nil
	})
	return c
}

func (c choice[T]) named(name string) (none T, err error) {
	for _, each := range c.services.All() {
		if each.Name == name {
			return each.Value.Get(), nil
		}
	}
	var names []string
	for _, each := range c.services.All() {
		names = append(names, each.Name)
	}
	return none, fmt.Errorf("no service is named %.100q; there are %s", name, strings.Join(names, ", "))
}

func (c choice[T]) choose(attributes expression.Attributes) (chosen T, err error) {
	name, err := c.name.Eval(attributes)
	if err != nil {
		return chosen, err
	}
	if chosen, err = c.named(name); err != nil {
		return chosen, fmt.Errorf("%s: %w", c.name.Name(), err)
	}
	return chosen, nil
}

type readers struct{ choice[record.ReaderFactory] }

func (r readers) NewReader(ctx context.Context, in record.Input, opts record.ReadOptions) (record.Reader, error) {
	chosen, err := r.choose(in)
	if err != nil {
		return nil, err
	}
	return chosen.NewReader(ctx, in, opts)
}

type writers struct{ choice[record.WriterFactory] }

func (w writers) SchemaFor(ctx context.Context, attributes expression.Attributes, own *record.Schema) (*record.Schema, error) {
	chosen, err := w.choose(attributes)
	if err != nil {
		return nil, err
	}
	return chosen.SchemaFor(ctx, attributes, own)
}

func (w writers) NewWriter(ctx context.Context, out io.Writer, attributes expression.Attributes, s *record.Schema, opts record.WriteOptions) (record.Writer, error) {
	chosen, err := w.choose(attributes)
	if err != nil {
		return nil, err
	}
	return chosen.NewWriter(ctx, out, attributes, s, opts)
}
