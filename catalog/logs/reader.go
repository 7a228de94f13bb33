package logs

import (
	"sync"

	"runnel.example/runnel/record"
)

// A batch ends at so many bytes of input, so that long lines do not pile up.
const batchBytes = 256 << 10

// A format makes records of lines.
type format interface {
	// read returns the next record, or io.EOF or another error.
	read(r *reader) (record.Record, error)
	// release lets the format's memory be used again.
	release()
}

// reader gathers a format's records into batches.
type reader struct {
	*memory
	lines
	format format
	schema *record.Schema
	count  int64
	err    error
}

// memory is what the next reader can use again.
type memory struct {
	arena record.Arena
	batch []record.Record
}

var memories = sync.Pool{New: func() any { return new(memory) }}

func newReader(l lines, schema *record.Schema, f format) *reader {
	return &reader{memory: memories.Get().(*memory), lines: l, format: f, schema: schema}
}

func (r *reader) Schema() *record.Schema { return r.schema }

func (r *reader) Next() ([]record.Record, error) {
	r.reset()
	for last := r.bytes + batchBytes; r.err == nil && len(r.batch) < record.BatchSize && r.bytes < last; {
		var next record.Record
		if next, r.err = r.format.read(r); r.err == nil {
			r.batch, r.count = append(r.batch, next), r.count+1
		}
	}
	if len(r.batch) == 0 {
		return nil, r.err
	}
	return r.batch, nil
}

func (m *memory) reset() {
	m.arena.Reset()
	clear(m.batch)
	m.batch = m.batch[:0]
}

func (r *reader) Close() {
	if r.memory != nil {
		r.reset()
		r.format.release()
		memories.Put(r.memory)
		r.memory = nil
	}
}

// malformed blames the record being read, which starts on a line.
func (r *reader) malformed(line int64, err error) error {
	return &record.Malformed{Record: r.count + 1, Line: line, Err: err}
}
