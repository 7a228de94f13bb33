package protobuf

import (
	"errors"
	"fmt"
	"io"
	"sync"

	"runnel.example/runnel/record"
)

// reader has the one record of its input.
type reader struct {
	decoder *decoder
	// schema is kept apart, since the caller may edit the record.
	schema *record.Schema
	batch  [1]record.Record
	given  bool
}

var decoders = sync.Pool{New: func() any { return new(decoder) }}

// newReader decodes at once, since the schema depends on what each Any holds. The content must not change afterwards.
func newReader(content []byte, s *schema, m *message, opts record.ReadOptions) (record.Reader, error) {
	r := &reader{decoder: decoders.Get().(*decoder)}
	r.decoder.schema = s
	v, err := r.decoder.nested(content, m, record.Value{}, 0)
	if err == nil && m.unfinished {
		v, err = finish(r.decoder, v, m, opts)
	}
	if err != nil {
		r.Close()
		return nil, &record.Malformed{Record: 1, Err: withAdvice(err, content)}
	}
	r.schema, r.batch[0] = v.Record().Schema, *v.Record()
	return r, nil
}

func finish(d *decoder, v record.Value, m *message, opts record.ReadOptions) (record.Value, error) {
	f := finisher{decoder: d, lenient: opts.KeepUnfit}
	if err := f.message(&v, m, 0); err != nil {
		return v, err
	}
	if v.IsNull() {
		return v, errors.New("the content is an Any that holds nothing")
	}
	return v, nil
}

// withAdvice explains a leading zero, with which no message starts.
func withAdvice(err error, content []byte) error {
	if len(content) == 0 || content[0] != 0 {
		return err
	}
	return fmt.Errorf("%w; if it has Confluent's header, that needs both a Schema Reference Reader and a Message Name Resolver", err)
}

func (r *reader) Schema() *record.Schema { return r.schema }

func (r *reader) Next() ([]record.Record, error) {
	if r.given {
		return nil, io.EOF
	}
	r.given = true
	return r.batch[:], nil
}

func (r *reader) Close() {
	const worthKeeping = 1 << 16
	d := r.decoder
	if r.decoder = nil; d == nil || d.values > worthKeeping {
		return
	}
	d.arena.Reset()
	clear(d.elements)
	d.schema, d.elements, d.values = nil, d.elements[:0], 0
	decoders.Put(d)
}
