package jsonrecord

import (
	"context"
	"io"
	"sync"

	"runnel.example/runnel/catalog/internal/infer"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/record"
)

// A batch ends early once it has this many values, or has left a chunk.
const batchValues = 64 << 10

// syntax says how content becomes the JSON of records.
type syntax struct {
	// translate is nil for strict JSON.
	translate func(io.Reader) io.Reader
	lenient   bool
	maxString int
	field     string
	// paths, if there are any, make each record of parts of its object.
	paths []namedPath
}

// reader gives the records of one input.
type reader struct {
	stream  stream
	decoder decoder
	syntax  syntax
	schema  *record.Schema
	batch   []record.Record
	// err is what ended the input, which is given after the records before it.
	err       error
	projector projector
	// swollen says that a large record has made it hold too much memory to be used again.
	swollen bool
}

var readers = sync.Pool{New: func() any { return new(reader) }}

// newReader reads content, which is that of the input. If there is no schema, it infers one first.
func (f *readerFactory) newReader(ctx context.Context, in record.Input, content io.Reader, schema *record.Schema, fit recordio.Fit) (record.Reader, error) {
	r, how := readers.Get().(*reader), f.syntax()
	r.syntax, r.err = how, nil
	r.open(ctx, content, in.Size())
	if schema == nil {
		var err error
		if schema, err = r.inferSchema(fit.Formats, in); err != nil {
			r.Close()
			return nil, err
		}
		schema = f.latest.Of(schema.Fields)
	}
	r.schema = schema
	d := &r.decoder
	d.scanner, d.fit, d.sourced, d.leftOut = &r.stream.scanner, fit, how.paths == nil, d.leftOut[:0]
	if how.paths != nil {
		d.scanner = &r.projector.scanner
		r.projector.plan(how.paths, schema, fit.Options)
	}
	for i := 0; fit.Options.Only != nil && i < len(schema.Fields); i++ {
		if !fit.Options.Only(schema.Fields[i].Name) {
			d.leftOut = append(append(d.leftOut, make([]bool, i-len(d.leftOut))...), true)
		}
	}
	return r, nil
}

func (r *reader) open(ctx context.Context, content io.Reader, size int64) {
	if r.syntax.translate != nil {
		content = r.syntax.translate(content)
	}
	r.stream = stream{
		scanner: scanner{maxString: r.syntax.maxString, lenient: r.syntax.lenient},
		ctx:     ctx, in: content, left: size,
		walk: walk{open: r.stream.open[:0], field: r.syntax.field},
	}
	r.projector.scanner = r.stream.scanner
}

// inferSchema reads the whole input, and goes back to its start.
func (r *reader) inferSchema(formats record.Formats, in record.Input) (*record.Schema, error) {
	s := &r.stream
	s.reusable = true
	var root infer.Node
	o := observer{&s.scanner, formats, formats.Date != nil || formats.Time != nil || formats.Timestamp != nil}
	parse := func(start int) int { return o.value(start, 0, &root) }
	if r.syntax.paths != nil {
		o.scanner = &r.projector.scanner
		r.projector.plan(r.syntax.paths, nil, record.ReadOptions{})
		parse = r.projecting(parse)
	}
	var err error
	for err == nil {
		if err = s.record(parse); err == nil {
			err = root.Err()
		}
	}
	if !record.AtEnd(err) {
		return nil, err
	}
	if s.chunks == 1 { // all of it is still here
		s.rewind()
	} else {
		r.open(s.ctx, in.Open(), in.Size())
	}
	return root.Schema()
}

func (r *reader) Schema() *record.Schema { return r.schema }

func (r *reader) Next() ([]record.Record, error) {
	s, d := &r.stream, &r.decoder
	d.arena.Reset()
	r.batch = r.batch[:0]
	parse := func(start int) int {
		decoded, end := d.decode(start, r.schema)
		if end != failed {
			r.batch = append(r.batch, decoded)
		}
		return end
	}
	if r.syntax.paths != nil {
		parse = r.projecting(parse)
	}
	for values, chunk := 0, max(s.chunks, 1); r.err == nil && len(r.batch) < record.BatchSize && values < batchValues && s.chunks <= chunk; {
		r.err = s.record(parse)
		values += d.values
		r.swollen = r.swollen || d.values > batchValues || len(s.text) > chunkSize
	}
	if len(r.batch) > 0 {
		return r.batch, nil
	}
	return nil, r.err
}

func (r *reader) Close() {
	if r.stream.in == nil {
		return
	}
	r.decoder.arena.Reset()
	clear(r.batch[:cap(r.batch)])
	r.stream, r.decoder.fit = stream{walk: walk{open: r.stream.open}}, recordio.Fit{}
	if !r.swollen {
		readers.Put(r)
	}
}
