// Package infer finds the schema of an input from all of its values. The types are
// NiFi's wherever those keep the value: 00731 stays text, and 19999999.99 is no float.
package infer

import (
	"cmp"
	"fmt"
	"math/bits"
	"strings"

	"runnel.example/runnel/record"
)

// Node gathers what has been seen at one place: the record itself, a field, or the
// elements of an array. The zero Node is the root of an input. Once a place is known,
// adding to it allocates nothing.
type Node struct {
	// kinds has a bit for each kind whose type has nothing more to it.
	kinds   uint32
	other   *record.Type
	numbers numbers

	hasNull  bool
	isRecord bool
	name     string
	fields   []*Node
	index    map[string]int
	// next is the field after the last one asked for, since records mostly keep one order.
	next int
	elem *Node
	// places counts the fields of the whole tree.
	places *int
}

// maxPlaces bounds the memory of a tree, whatever names the data brings.
const maxPlaces = 5 * record.MaxFields

// AddKind notes a value of a kind that is a whole type, such as long.
func (n *Node) AddKind(k record.Kind) { n.kinds |= 1 << k }

// AddNull notes a null, which matters only among the elements of an array.
func (n *Node) AddNull() { n.hasNull = true }

// Add notes a value of a type. Nil says nothing.
func (n *Node) Add(t *record.Type) {
	switch {
	case t == nil:
	case t == t.Kind.Type():
		n.AddKind(t.Kind)
	default:
		n.other = record.Merge(n.other, t)
	}
}

// AddValue notes a value that has its kind already, with all that is in it.
func (n *Node) AddValue(v record.Value) {
	switch v.Kind() {
	case record.KindMissing, record.KindNull:
		n.AddNull()
	case record.KindRecord:
		n.AddRecord()
		for i, member := range v.Record().Values {
			n.Field(v.Record().Schema.Fields[i].Name).AddValue(member)
		}
	case record.KindArray:
		elem := n.Elem()
		for _, element := range v.Array() {
			elem.AddValue(element)
		}
	default:
		n.Add(record.TypeOf(v))
	}
}

// AddRecord notes a record, which may have no fields.
func (n *Node) AddRecord() { n.isRecord, n.next = true, 0 }

// Field notes a record with a field, and returns that field's node. It does not keep the name's memory.
func (n *Node) Field(name string) *Node {
	at := n.next
	if at >= len(n.fields) || n.fields[at].name != name {
		var found bool
		if at, found = n.index[name]; !found {
			return n.newField(name)
		}
	}
	n.next = at + 1
	return n.fields[at]
}

func (n *Node) newField(name string) *Node {
	field := n.child()
	if *n.places++; *n.places > maxPlaces {
		return field
	}
	if n.index == nil {
		n.index = map[string]int{}
	}
	field.name = strings.Clone(name)
	n.isRecord, n.index[field.name], n.fields = true, len(n.fields), append(n.fields, field)
	n.next = len(n.fields)
	return field
}

func (n *Node) child() *Node {
	if n.places == nil {
		n.places = new(int)
	}
	return &Node{places: n.places}
}

// Elem notes an array, and returns the node of its elements.
func (n *Node) Elem() *Node {
	if n.elem == nil {
		n.elem = n.child()
	}
	return n.elem
}

// Err reports an input with too many different names. A reader may ask after each record, to stop early.
func (n *Node) Err() error {
	if len(n.fields) > record.MaxFields || n.places != nil && *n.places > maxPlaces {
		return &record.Malformed{Err: fmt.Errorf("there are more than %d different fields, too many to infer a schema", record.MaxFields)}
	}
	return nil
}

// Schema returns the schema of the records seen here. Every field is nullable.
func (n *Node) Schema() (*record.Schema, error) {
	if err := n.Err(); err != nil {
		return nil, err
	}
	return n.schema(), nil
}

func (n *Node) schema() *record.Schema {
	fields := make([]record.Field, len(n.fields))
	for i, field := range n.fields {
		fields[i] = record.Field{Name: field.name, Type: field.Type(), Nullable: true}
	}
	return record.NewSchema(fields...)
}

// Type returns a type that holds all that was seen here. If that is nothing, it is string.
func (n *Node) Type() *record.Type { return cmp.Or(n.known(), record.KindString.Type()) }

func (n *Node) known() *record.Type {
	t := n.numbers.known()
	for kinds := n.kinds; kinds != 0; kinds &= kinds - 1 {
		t = record.Merge(t, record.Kind(bits.TrailingZeros32(kinds)).Type())
	}
	t = record.Merge(t, n.other)
	if n.isRecord {
		t = record.Merge(t, n.schema().Type())
	}
	if n.elem != nil {
		t = record.Merge(t, record.ArrayOf(n.elem.Type()).WithNullElems(n.elem.hasNull))
	}
	return t
}
