package xml

import (
	"fmt"
	"sync"

	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/record"
)

type reader struct {
	*memory
	schema *record.Schema
	// skip says which fields the caller does not look at. It is nil if there are none.
	skip []bool
	err  error
}

// memory is what the next reader can use again.
type memory struct {
	builder
	batch []record.Record
}

var memories = sync.Pool{New: func() any { return new(memory) }}

const (
	// batchBytes of input end a batch early.
	batchBytes = 256 << 10
	// mostPooled is the most nodes whose memory is kept for the next reader.
	mostPooled = 100_000
)

func (r *reader) Schema() *record.Schema { return r.schema }

func (r *reader) Next() ([]record.Record, error) {
	r.arena.Reset()
	clear(r.batch)
	r.batch = r.batch[:0]
	for last := r.scanner.Offset() + batchBytes; r.err == nil && len(r.batch) < record.BatchSize && r.scanner.Offset() < last; {
		if r.err = r.read(); r.err != nil {
			break
		}
		if next, err := r.build(); err != nil {
			r.err = r.blame(err)
		} else {
			r.batch = append(r.batch, next)
		}
	}
	if len(r.batch) == 0 {
		return nil, r.err
	}
	return r.batch, nil
}

func (r *reader) build() (record.Record, error) {
	next, filled, err := r.gather(0, r.schema, r.skip)
	if err == nil && !filled {
		err = r.checkHasFields()
	}
	if err == nil && !r.wrapped {
		err = r.checkIsNoList()
	}
	if err == nil {
		err = r.complete(next, r.schema, r.skip)
	}
	return next, err
}

// checkIsNoList refuses a root that has none of the schema's fields while its children have.
func (r *reader) checkIsNoList() error {
	if r.knownMembers(0, r.schema) > 0 {
		return nil
	}
	for at, n := range r.members(0) {
		if r.knownMembers(at, r.schema) > 0 {
			return fmt.Errorf("the schema's fields are in <%.100s>, not in the root element <%.100s>: set Expect Records as Array to true", n.name, r.nodes[0].name)
		}
	}
	return nil
}

func (r *reader) Close() {
	if r.memory == nil {
		return
	}
	if cap(r.nodes) <= mostPooled {
		r.reset(nil, 0, layout{})
		r.arena.Reset()
		clear(r.batch)
		r.fit = recordio.Fit{}
		memories.Put(r.memory)
	}
	r.memory = nil
}
