package enrich

import (
	"context"
	"fmt"
	"io"
	"iter"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql"
)

// pair is the two inputs of a join, and its output.
type pair struct {
	original, enrichment side
	writer               resultWriter
	joined               component.FlowFile
}

// side is one input. As a [record.ReaderFactory], it has errors say which.
type side struct {
	name    string
	file    component.FlowFile
	factory record.ReaderFactory
}

func (s side) NewReader(ctx context.Context, in record.Input, opts record.ReadOptions) (record.Reader, error) {
	r, err := s.factory.NewReader(ctx, in, opts)
	if err != nil {
		return nil, fmt.Errorf("reading the %s: %w", s.name, err)
	}
	return sideReader{r, s.name}, nil
}

func (s side) table(ctx context.Context) sql.Table {
	return sql.Table{Name: s.name, Open: func(opts record.ReadOptions) (record.Reader, error) { return s.NewReader(ctx, s.file, opts) }}
}

type sideReader struct {
	record.Reader
	name string
}

func (r sideReader) Next() ([]record.Record, error) {
	batch, err := r.Reader.Next()
	if err != nil && !record.AtEnd(err) {
		return nil, fmt.Errorf("reading the %s: %w", r.name, err)
	}
	return batch, err
}

// cursor gives a side's records in runs of any length, so that two sides can keep step.
type cursor struct {
	record.Reader
	// ready is what is left of the last batch.
	ready []record.Record
	ended bool
}

func (s side) open(ctx context.Context) (*cursor, error) {
	r, err := s.NewReader(ctx, s.file, record.ReadOptions{})
	if err != nil {
		return nil, err
	}
	return &cursor{Reader: r}, nil
}

// fill leaves ready empty only at the end. It may reuse the records that were taken.
func (c *cursor) fill() (err error) {
	if len(c.ready) > 0 || c.ended {
		return nil
	}
	if c.ready, err = c.Next(); record.AtEnd(err) {
		c.ready, c.ended = nil, true
		return nil
	}
	return err
}

// take returns up to n of the records that are ready.
func (c *cursor) take(n int) (taken []record.Record) {
	n = min(n, len(c.ready))
	taken, c.ready = c.ready[:n], c.ready[n:]
	return taken
}

// resultWriter writes records in the schema that they have. A writer's own would be that of
// one input at most, and would drop the fields that the join has brought.
type resultWriter struct {
	factory    record.WriterFactory
	attributes bothAttributes
}

func (resultWriter) SchemaFor(_ context.Context, _ expression.Attributes, own *record.Schema) (*record.Schema, error) {
	if own == nil {
		return record.NewSchema(), nil
	}
	return own, nil
}

func (w resultWriter) NewWriter(ctx context.Context, out io.Writer, _ expression.Attributes, s *record.Schema, opts record.WriteOptions) (record.Writer, error) {
	return w.factory.NewWriter(ctx, out, w.attributes, s, opts)
}

// bothAttributes shows expressions the attributes of two FlowFiles.
type bothAttributes struct{ original, enrichment expression.Attributes }

func (b bothAttributes) Lookup(name string) (string, bool) {
	if value, ok := b.enrichment.Lookup(name); ok {
		return value, true
	}
	return b.original.Lookup(name)
}

func (b bothAttributes) Names() iter.Seq[string] {
	return func(yield func(string) bool) {
		for name := range b.original.Names() {
			if _, shadowed := b.enrichment.Lookup(name); !shadowed && !yield(name) {
				return
			}
		}
		b.enrichment.Names()(yield)
	}
}
