package protobuf

import (
	"slices"

	"runnel.example/runnel/record"
)

// gather makes a message's arrays and maps of the elements from first on. They follow
// those that it has already, if it is being merged.
func (d *decoder) gather(m *message, values []record.Value, first int) error {
	elements := d.elements[first:]
	d.counts = slices.Grow(d.counts[:0], len(values))[:len(values)]
	clear(d.counts)
	for i := range elements {
		d.counts[elements[i].place]++
	}
	// From here on, a field's count is how many of its elements are still to be placed.
	for place, count := range d.counts {
		earlier, entries := values[place].Array(), values[place].Map()
		if count == 0 {
			continue
		}
		if err := d.spend(len(earlier) + len(entries)); err != nil {
			return err
		}
		if m.fields[place].isMap {
			values[place] = record.Map(d.arena.Entries(len(entries) + count))
			copy(values[place].Map(), entries)
		} else {
			values[place] = record.Array(d.arena.Values(len(earlier) + count))
			copy(values[place].Array(), earlier)
		}
	}
	for _, e := range elements {
		f, left := &m.fields[e.place], d.counts[e.place]
		d.counts[e.place]--
		if !f.isMap {
			array := values[e.place].Array()
			array[len(array)-left] = e.value
			continue
		}
		entries := values[e.place].Map()
		entry, err := d.entry(e.value.Record().Values, f.message)
		if err != nil {
			return err
		}
		if entries[len(entries)-left] = entry; left == 1 {
			values[e.place] = record.Map(withoutRepeats(entries))
		}
	}
	clear(elements)
	d.elements = d.elements[:first]
	return nil
}

func (d *decoder) entry(pair []record.Value, m *message) (_ record.Entry, err error) {
	for i := range pair {
		switch f := &m.fields[i]; {
		case !pair[i].IsNull():
		case f.message != nil:
			pair[i], err = d.nested(nil, f.message, record.Value{}, 0)
		default:
			pair[i] = f.zero
		}
	}
	return record.Entry{Key: pair[0].String(), Value: pair[1]}, err
}

// withoutRepeats keeps the last value of each key, in the place of the first.
func withoutRepeats(entries []record.Entry) []record.Entry {
	const scanned = 16
	var places map[string]int
	if len(entries) > scanned {
		places = make(map[string]int, len(entries))
	}
	kept := entries[:0]
	for _, e := range entries {
		at, found := places[e.Key]
		if places == nil {
			at = slices.IndexFunc(kept, func(k record.Entry) bool { return k.Key == e.Key })
			found = at >= 0
		}
		if found {
			kept[at] = e
			continue
		}
		if places != nil {
			places[e.Key] = len(kept)
		}
		kept = append(kept, e)
	}
	return kept
}
