package avroschema

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"golang.org/x/text/encoding/charmap"

	"runnel.example/runnel/record"
)

type pendingDefault struct {
	field *record.Field
	node  *Node
	value any
}

// readDefaults sets all that suit their fields, and names the first that does not.
func (p *parser) readDefaults() (flaw error) {
	r := defaultReader{steps: MaxBytes}
	for _, d := range p.defaults {
		if v, ok := r.value(d.node, d.value); ok && !v.IsNull() {
			d.field.Default = v
		} else if !ok && flaw == nil {
			flaw = record.InField(d.field.Name, fmt.Errorf("its default %.100s does not suit its type", appendJSON(nil, d.value)))
		}
	}
	return flaw
}

// defaultReader counts its steps, since trying each branch of nested unions can take very many.
type defaultReader struct{ steps int }

func (r *defaultReader) value(n *Node, value any) (v record.Value, ok bool) {
	if r.steps -= 1 + len(n.Fields); r.steps < 0 {
		return v, false
	}
	for _, branch := range n.Branches {
		if v, ok = r.value(branch, value); ok {
			return v, true
		}
	}
	switch value := value.(type) {
	case nil:
		return record.Null(), n.Kind == Null
	case bool:
		return record.Bool(value), n.Kind == Boolean
	case json.Number:
		return n.numberDefault(value)
	case string:
		return n.textDefault(value)
	case []any:
		elements := make([]record.Value, len(value))
		ok = n.Kind == Array
		for i := 0; ok && i < len(value); i++ {
			elements[i], ok = r.value(n.Elem, value[i])
		}
		return record.Array(elements), ok
	}
	return r.object(n, value.(object))
}

func (r *defaultReader) object(n *Node, o object) (record.Value, bool) {
	if n.Kind == Record {
		nested, ok := record.New(n.Type.Schema), true
		for i, f := range n.Fields {
			if value, given := o.get(f.Name); given {
				nested.Values[i], ok = r.value(f.Node, value)
			} else {
				_, ok = f.rest.get("default")
				nested.Values[i] = nested.Schema.Fields[i].Default
			}
			if !ok {
				break
			}
		}
		return record.Nested(&nested), ok
	}
	entries, ok := make([]record.Entry, len(o)), n.Kind == Map
	for i := 0; ok && i < len(o); i++ {
		entries[i].Key = o[i].name
		entries[i].Value, ok = r.value(n.Elem, o[i].value)
	}
	return record.Map(entries), ok
}

func (n *Node) numberDefault(number json.Number) (record.Value, bool) {
	if x, err := number.Int64(); err == nil && (n.Kind == Int || n.Kind == Long) {
		v, err := n.FromLong(x)
		return v, err == nil
	}
	if n.Kind != Float && n.Kind != Double {
		return record.Value{}, false
	}
	return n.textDefault(string(number))
}

func (n *Node) textDefault(text string) (record.Value, bool) {
	switch n.Kind {
	case String, Enum, Float, Double:
		v, err := record.Formats{}.Convert(record.String(text), n.Type)
		if err != nil && n.Kind == String { // Avro does not check a UUID
			return record.String(text), true
		}
		return v, err == nil && !v.IsNull()
	case Bytes, Fixed:
		data, err := charmap.ISO8859_1.NewEncoder().String(text)
		if err == nil && (n.Kind == Bytes || len(data) == n.Size) {
			v, err := n.FromBytes(data)
			return v, err == nil
		}
	}
	return record.Value{}, false
}

// defaultJSON spells a value as the default of a field, if it suits the type.
func (n *Node) defaultJSON(v record.Value) (value any, ok bool) {
	if v.IsNull() {
		return nil, n.Nullable()
	}
	if n.Kind == Union {
		at := slices.IndexFunc(n.Branches, func(b *Node) bool { return b.Type.Kind == v.Kind() })
		return n.Branches[max(at, 0)].defaultJSON(v)
	}
	v, err := record.Formats{}.Convert(v, n.Type)
	if err != nil || v.IsNull() {
		return nil, false
	}
	switch n.Kind {
	case Boolean:
		return v.Bool(), true
	case Int, Long:
		x, err := n.ToLong(v)
		return numberOf(x), err == nil
	case Float, Double:
		if !math.IsNaN(v.Float()) && !math.IsInf(v.Float(), 0) {
			return json.Number(v.String()), true
		}
	case Bytes:
		data, err := n.ToBytes(v)
		text, _ := charmap.ISO8859_1.NewDecoder().String(data) // any byte is a character
		return text, err == nil
	case Array, Map, Record:
		return n.nestedDefaultJSON(v)
	}
	return v.String(), true
}

func (n *Node) nestedDefaultJSON(v record.Value) (any, bool) {
	elements, members, all := []any{}, object{}, true
	spell := func(n *Node, v record.Value) any {
		value, ok := n.defaultJSON(v)
		all = all && ok
		return value
	}
	for _, element := range v.Array() {
		elements = append(elements, spell(n.Elem, element))
	}
	for _, e := range v.Map() {
		members = append(members, member{e.Key, spell(n.Elem, e.Value)})
	}
	for i, f := range n.Fields {
		members = append(members, member{f.Name, spell(f.Node, v.Record().Values[i])})
	}
	if n.Kind == Array {
		return elements, all
	}
	return members, all
}
