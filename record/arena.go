package record

// BatchSize is the most records that a reader should give at once. Such a batch stays in the CPU's cache.
const BatchSize = 256

// Arena is memory for the records of one batch, which the next batch uses again. The
// zero Arena is ready for use. All that it gives is zeroed.
type Arena struct {
	values  slab[Value]
	entries slab[Entry]
	records slab[Record]
	sources slab[Source]
}

// Reset takes back all that the arena has given.
func (a *Arena) Reset() {
	a.values.reset()
	a.entries.reset()
	a.records.reset()
	a.sources.reset()
}

// Values returns room for an array's elements, or a record's values.
func (a *Arena) Values(n int) []Value { return a.values.take(n) }

// Entries returns room for a map's entries.
func (a *Arena) Entries(n int) []Entry { return a.entries.take(n) }

// Record returns a record whose values are all missing.
func (a *Arena) Record(s *Schema) Record { return Record{Schema: s, Values: a.Values(len(s.Fields))} }

// Nest is [Nested] for a record that has no address yet.
func (a *Arena) Nest(r Record) Value {
	place := &a.records.take(1)[0]
	*place = r
	return Nested(place)
}

// slab grows by leaving its block to those who hold parts of it, and starting a larger one.
type slab[T any] struct{ block []T }

func (s *slab[T]) take(n int) []T {
	used := len(s.block)
	if used+n > cap(s.block) {
		s.block, used = make([]T, 0, max(n, 2*cap(s.block), 16)), 0
	}
	s.block = s.block[:used+n]
	return s.block[used : used+n : used+n]
}

func (s *slab[T]) reset() {
	clear(s.block)
	s.block = s.block[:0]
}
