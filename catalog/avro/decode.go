package avro

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"runnel.example/runnel/catalog/internal/avrovalue"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
)

var errNotUTF8 = errors.New("the text is not UTF-8")

// decoder makes values of encoded data. Their text is a part of that data.
type decoder struct {
	cursor
	arena    record.Arena
	decimals avrovalue.Decimals
}

// fields decodes a record, leaving missing the fields that are marked in unwanted.
func (d *decoder) fields(n *avroschema.Node, unwanted []bool) []record.Value {
	if !d.charge(int64(len(n.Fields))) {
		return nil
	}
	values := d.arena.Values(len(n.Fields))
	for i := range values {
		if i < len(unwanted) && unwanted[i] {
			d.skip(n.Fields[i].Node)
		} else {
			values[i] = d.value(n.Fields[i].Node)
		}
		if d.err != nil {
			d.locate(n.Fields[i].Name)
			break
		}
	}
	return values
}

func (d *decoder) value(n *avroschema.Node) (v record.Value) {
	if n.Kind == avroschema.Union {
		i, ok := d.index(len(n.Branches), "the union")
		if !ok {
			return v
		}
		n = n.Branches[i]
	}
	switch n.Kind {
	case avroschema.Null:
		return record.Null()
	case avroschema.Boolean:
		return d.boolean()
	case avroschema.Int, avroschema.Long:
		return d.checked(n.FromLong(d.long()))
	case avroschema.Float:
		return record.Float(math.Float32frombits(uint32(d.littleEndian(4))))
	case avroschema.Double:
		return record.Double(math.Float64frombits(d.littleEndian(8)))
	case avroschema.String:
		if v = record.String(d.text()); n.Logical == "" {
			return v
		} else if isPlainUUID(v.Text()) {
			return record.Textual(record.KindUUID, v.Text())
		}
		return d.checked(record.Formats{}.Convert(v, n.Type))
	case avroschema.Bytes:
		return d.bytes(n, d.take(d.long()))
	case avroschema.Fixed:
		return d.bytes(n, d.take(int64(n.Size)))
	case avroschema.Enum:
		if i, ok := d.index(len(n.Symbols), "the enum"); ok {
			return record.Textual(record.KindEnum, n.Symbols[i])
		}
		return v
	}
	return d.nested(n)
}

func (d *decoder) nested(n *avroschema.Node) (v record.Value) {
	switch {
	case !d.enter():
	case n.Kind == avroschema.Array:
		v = d.array(n.Elem)
	case n.Kind == avroschema.Map:
		v = d.entries(n.Elem)
	default:
		v = d.arena.Nest(record.Record{Schema: n.Type.Schema, Values: d.fields(n, nil)})
	}
	d.leave()
	return v
}

func (d *decoder) checked(v record.Value, err error) record.Value {
	if err != nil {
		d.fail(err)
	}
	return v
}

func (d *decoder) boolean() record.Value {
	b := d.take(1)
	if b > "\x01" {
		d.fail(fmt.Errorf("the byte %d is not a boolean", b[0]))
	}
	return record.Bool(b == "\x01")
}

func (d *decoder) text() string {
	text := d.take(d.long())
	if !utf8.ValidString(text) {
		d.fail(errNotUTF8)
	}
	return text
}

func isPlainUUID(text string) bool {
	const shape = "00000000-0000-0000-0000-000000000000"
	if len(text) != len(shape) {
		return false
	}
	for i := range len(shape) {
		if c := text[i]; shape[i] == '-' && c != '-' || shape[i] == '0' && c-'0' > 9 && c-'a' > 5 {
			return false
		}
	}
	return true
}

func (d *decoder) bytes(n *avroschema.Node, data string) record.Value {
	if d.err != nil {
		return record.Value{}
	}
	return d.checked(d.decimals.FromBytes(n, data))
}

func (d *decoder) array(elem *avroschema.Node) record.Value {
	elements := d.arena.Values(d.items())
	for i := 0; i < len(elements); i++ {
		if elements[i] = d.value(elem); d.err != nil {
			d.locate("[" + strconv.Itoa(i) + "]")
			break
		}
		if i == len(elements)-1 {
			elements = extended(elements, d.items())
		}
	}
	return record.Array(elements)
}

func (d *decoder) entries(elem *avroschema.Node) record.Value {
	entries := d.arena.Entries(d.items())
	for i := 0; i < len(entries); i++ {
		entries[i].Key = d.text()
		if entries[i].Value = d.value(elem); d.err != nil {
			d.locate(entries[i].Key)
			return record.Value{}
		}
		if i == len(entries)-1 {
			entries = extended(entries, d.items())
		}
	}
	if key, found := repeatedKey(entries); found {
		d.fail(fmt.Errorf("the map has the key %.100q twice", key))
	}
	return record.Map(entries)
}

func extended[T any](s []T, more int) []T { return slices.Grow(s, more)[:len(s)+more] }

func repeatedKey(entries []record.Entry) (string, bool) {
	const widestScanned = 32
	if len(entries) <= widestScanned {
		for i, e := range entries {
			if slices.ContainsFunc(entries[:i], func(earlier record.Entry) bool { return earlier.Key == e.Key }) {
				return e.Key, true
			}
		}
		return "", false
	}
	seen := make(map[string]bool, len(entries))
	for _, e := range entries {
		if seen[e.Key] {
			return e.Key, true
		}
		seen[e.Key] = true
	}
	return "", false
}
