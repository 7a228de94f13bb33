package record

import "unsafe"

// Source is the JSON object that a record was read from. A JSON writer copies it for as
// long as the record is unchanged, which keeps the order and the absences of its members.
type Source struct {
	Text string
	// Tidy says that the text is spelled as a writer would, and has only the schema's fields.
	Tidy bool

	// schema and snapshot are the record as it was read. Comparing them finds any edit, so
	// code that edits records need not know of sources.
	schema   *Schema
	snapshot []Value
}

// WithSource returns a record that remembers its source until the arena is reset.
func (a *Arena) WithSource(r Record, text string, tidy bool) Record {
	snapshot := a.Values(snapshotSize(r.Values))
	fillSnapshot(snapshot, r.Values)
	r.source = &a.sources.take(1)[0]
	*r.source = Source{text, tidy, r.Schema, snapshot}
	return r
}

// Source returns nil if the record has none, or if anything in it has been changed.
func (r Record) Source() *Source {
	if s := r.source; s != nil && s.schema == r.Schema {
		if rest, ok := matchSnapshot(s.snapshot, r.Values); ok && len(rest) == 0 {
			return s
		}
	}
	return nil
}

// mark stands in a snapshot for what a nested record is apart from its values.
func (r *Record) mark() Value {
	if r.source != nil {
		return Value{ptr: unsafe.Pointer(r.source)}
	}
	return Value{ptr: unsafe.Pointer(r.Schema)}
}

// A snapshot has the values, and then what is inside each. It does not look into a record
// that has a source of its own.
func snapshotSize(values []Value) int {
	size := len(values)
	for i := range values {
		switch v := &values[i]; {
		case v.kind < KindRecord:
		case v.kind == KindArray:
			size += snapshotSize(v.Array())
		case v.kind == KindMap:
			for _, e := range v.Map() {
				size += snapshotSize([]Value{String(e.Key), e.Value})
			}
		case v.Record().source == nil:
			size += 1 + snapshotSize(v.Record().Values)
		default:
			size++
		}
	}
	return size
}

func fillSnapshot(room, values []Value) []Value {
	room = room[copy(room, values):]
	for i := 0; i < len(values) && len(room) > 0; i++ {
		switch v := &values[i]; {
		case v.kind < KindRecord:
		case v.kind == KindArray:
			room = fillSnapshot(room, v.Array())
		case v.kind == KindMap:
			for _, e := range v.Map() {
				room = fillSnapshot(room, []Value{String(e.Key), e.Value})
			}
		default:
			if room[0], room = v.Record().mark(), room[1:]; v.Record().source == nil {
				room = fillSnapshot(room, v.Record().Values)
			}
		}
	}
	return room
}

func matchSnapshot(snapshot, values []Value) (rest []Value, ok bool) {
	if len(snapshot) < len(values) {
		return nil, false
	}
	rest, ok = snapshot[len(values):], true
	for i := 0; ok && i < len(values); i++ {
		switch v, was := &values[i], &snapshot[i]; {
		case v.ptr != was.ptr || v.num != was.num || v.nanos != was.nanos || v.kind != was.kind || v.zoneless != was.zoneless:
			return nil, false
		case v.kind < KindRecord:
		case v.kind == KindArray:
			rest, ok = matchSnapshot(rest, v.Array())
		case v.kind == KindMap:
			for entries := v.Map(); ok && len(entries) > 0; entries = entries[1:] {
				rest, ok = matchSnapshot(rest, []Value{String(entries[0].Key), entries[0].Value})
			}
		case len(rest) == 0 || rest[0].ptr != v.Record().mark().ptr:
			return nil, false
		case v.Record().source == nil:
			rest, ok = matchSnapshot(rest[1:], v.Record().Values)
		default:
			rest, ok = rest[1:], v.Record().Source() != nil
		}
	}
	return rest, ok
}
