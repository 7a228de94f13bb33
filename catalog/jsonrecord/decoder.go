package jsonrecord

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/expression/jsonpath"
	"runnel.example/runnel/record"
)

// maxValues bounds the memory of one record, in which two bytes of input can make a value or a wide record.
const maxValues = 10_000_000

var (
	errTooManyValues = fmt.Errorf("the record has more than %d values; if it holds the real records, set Starting Field Strategy", maxValues)
	errTooManyFields = fmt.Errorf("an object has more than %d fields that the schema lacks", record.MaxFields)
	errRepeated      = errors.New("the object has it twice, with different values; with Parsing Strategy LENIENT the last one counts")
)

// decoder makes records of the text of a scanner, in one pass and guided by their schema.
type decoder struct {
	*scanner
	fit   recordio.Fit
	arena record.Arena
	// leftOut marks the top-level fields that the caller does not look at. It is empty if there are none.
	leftOut []bool
	// sourced says that records remember their text. reshaped is the last offset at which the
	// schema did more than give a value its type, so that the text no longer stands for the record.
	sourced  bool
	reshaped int
	// values counts those of the present record.
	values int

	elements []record.Value // a stack, of the arrays that are open
	doc      jsonpath.Document
}

func (d *decoder) decode(start int, schema *record.Schema) (record.Record, int) {
	d.reshaped, d.values, d.elements = -1, 0, d.elements[:0]
	return d.record(start, 0, schema, d.leftOut)
}

func (d *decoder) record(start, depth int, schema *record.Schema, leftOut []bool) (r record.Record, i int) {
	fields := schema.Fields
	if d.values += len(fields); d.values > maxValues {
		return r, d.fail(start, errTooManyValues)
	}
	r = d.arena.Record(schema)
	var unknown members
	var aliased []int
	at, filled := -1, 0
	i, more := d.first(start, depth, '}')
	for ; more; i, more = d.next(i, '}') {
		var name string
		if name, i = d.name(i); i == failed {
			return r, failed
		}
		// Members mostly come in the schema's order.
		place, isAlias := at+1, false
		if place >= len(fields) || fields[place].Name != name {
			place = schema.Index(name)
			isAlias = place >= 0 && fields[place].Name != name
		}
		switch {
		case place < 0 && d.fit.Options.KeepUnknown:
			d.untidy = i
			i = d.member(&unknown, name, i, depth, nil)
		case place < 0:
			d.untidy = i
			i = d.skip(i, depth+1)
		case place < len(leftOut) && leftOut[place]:
			at, i = place, d.skip(i, depth+1)
		case isAlias || r.Values[place].Kind() != record.KindMissing:
			i, aliased = d.contested(r, place, i, depth, isAlias, aliased)
		default:
			if r.Values[place], i = d.value(i, depth+1, fields[place].Type); !r.Values[place].IsNull() {
				filled++
			}
			at = place
		}
		if i == failed {
			return r, d.failIn(name)
		}
	}
	if i == failed || filled < len(fields) && !d.complete(r, start, leftOut) {
		return r, failed
	}
	if len(unknown.entries) > record.MaxFields {
		return r, d.fail(start, errTooManyFields)
	} else if unknown.entries != nil {
		r = extended(r, unknown.entries)
	}
	if d.sourced && d.reshaped < start && len(leftOut) == 0 {
		r = d.arena.WithSource(r, d.text[start:i], d.untidy < start)
	}
	return r, i
}

// contested reads a member that has come under an alias, or not for the first time. A name wins
// over an alias. aliased lists the fields whose value is that of an alias.
func (d *decoder) contested(r record.Record, place, start, depth int, isAlias bool, aliased []int) (int, []int) {
	d.reshaped = start
	old := r.Values[place]
	if isAlias && old.Kind() != record.KindMissing {
		return d.skip(start, depth+1), aliased
	}
	v, end := d.value(start, depth+1, r.Schema.Fields[place].Type)
	switch at := slices.Index(aliased, place); {
	case isAlias:
		aliased = append(aliased, place)
	case at >= 0:
		aliased = slices.Delete(aliased, at, at+1)
	case end != failed && !d.lenient && !v.Equal(old):
		end = d.fail(start, errRepeated)
	}
	r.Values[place] = v
	return end, aliased
}

// complete fills in defaults, and checks that required fields have values.
func (d *decoder) complete(r record.Record, start int, leftOut []bool) bool {
	for i, v := range r.Values {
		field := &r.Schema.Fields[i]
		if !v.IsNull() || field.Nullable && field.Default.IsNull() || i < len(leftOut) && leftOut[i] {
			continue
		}
		var err error
		if r.Values[i], err = d.fit.Field(v, field); err != nil {
			d.fail(start, err)
			return false
		}
		if !r.Values[i].IsNull() {
			d.reshaped = max(d.reshaped, start)
		}
	}
	return true
}

// extended returns a record with some more fields.
func extended(r record.Record, entries []record.Entry) record.Record {
	const few = 32 // each one that is set copies the schema, though only for the first record
	if len(entries) <= few {
		for _, e := range entries {
			r.Set(e.Key, e.Value)
		}
		return r
	}
	fields, values := slices.Clip(r.Schema.Fields), slices.Clip(r.Values)
	for _, e := range entries {
		fields, values = append(fields, record.Field{Name: e.Key, Type: record.TypeOf(e.Value), Nullable: true}), append(values, e.Value)
	}
	id := record.Identity{Name: r.Schema.Name, Namespace: r.Schema.Namespace}
	return record.Record{Schema: record.Define(id, func(*record.Schema) []record.Field { return fields }), Values: values}
}

// members gathers those of an object whose names no schema gives.
type members struct {
	entries []record.Entry
	// index is made once there are too many to scan.
	index map[string]int
}

func (m *members) find(name string) int {
	const few = 16
	if len(m.entries) <= few {
		return slices.IndexFunc(m.entries, func(e record.Entry) bool { return e.Key == name })
	}
	if m.index == nil {
		m.index = map[string]int{}
	}
	for i := len(m.index); i < len(m.entries); i++ {
		m.index[m.entries[i].Key] = i
	}
	if at, found := m.index[name]; found {
		return at
	}
	return -1
}

func (d *decoder) member(m *members, name string, start, depth int, t *record.Type) int {
	if d.values++; d.values > maxValues {
		return d.fail(start, errTooManyValues)
	}
	v, end := d.value(start, depth+1, t)
	switch at := m.find(name); {
	case end == failed:
	case at < 0:
		m.entries = append(m.entries, record.Entry{Key: name, Value: v})
	case !d.lenient && !v.Equal(m.entries[at].Value):
		return d.fail(start, errRepeated)
	default:
		m.entries[at].Value, d.reshaped = v, start
	}
	return end
}

func (d *decoder) entries(start, depth int, elem *record.Type) (record.Value, int) {
	var m members
	i, more := d.first(start, depth, '}')
	for ; more; i, more = d.next(i, '}') {
		var name string
		if name, i = d.name(i); i == failed {
			break
		}
		if i = d.member(&m, name, i, depth, elem); i == failed {
			return record.Value{}, d.failIn(name)
		}
	}
	return record.Map(m.entries), i
}

func (d *decoder) array(start, depth int, elem *record.Type) (record.Value, int) {
	base := len(d.elements)
	i, more := d.first(start, depth, ']')
	for ; more; i, more = d.next(i, ']') {
		if d.values++; d.values > maxValues {
			return record.Value{}, d.fail(start, errTooManyValues)
		}
		index := len(d.elements) - base
		var v record.Value
		if v, i = d.value(i, depth+1, elem); i == failed {
			return v, d.failIn("[" + strconv.Itoa(index) + "]")
		}
		d.elements = append(d.elements, v)
	}
	elements := d.arena.Values(len(d.elements) - base)
	copy(elements, d.elements[base:])
	clear(d.elements[base:])
	d.elements = d.elements[:base]
	return record.Array(elements), i
}
