package avroschema

import (
	"fmt"
	"slices"
	"strings"

	"runnel.example/runnel/record"
)

// Kind is one of Avro's types.
type Kind uint8

// The kinds. Those up to String are primitive.
const (
	Null Kind = iota
	Boolean
	Int
	Long
	Float
	Double
	Bytes
	String
	Record
	Enum
	Fixed
	Array
	Map
	Union
)

var kindNames = strings.Fields("null boolean int long float double bytes string record enum fixed array map union")

func (k Kind) String() string { return kindNames[k] }

func (k Kind) named() bool { return k >= Record && k <= Fixed }

// Node is an Avro type. It is immutable, and may hold itself.
type Node struct {
	Kind Kind
	// Type is what its values are in a record. Null is left out of it.
	Type            *record.Type
	Name, Namespace string
	Fields          []Field
	Symbols         []string
	// Size is that of a fixed type.
	Size int
	// Elem is the type of an array's items or a map's values.
	Elem     *Node
	Branches []*Node
	// Logical is its logical type, if that is known and suits it.
	Logical string

	// doc and extra are members that are only written out again.
	doc, extra object
	// flaw, at the root, is the first default that does not suit its field.
	flaw error
}

// Field is a field of a record.
type Field struct {
	Name    string
	Node    *Node
	Aliases []string

	// rest is the members after the type.
	rest object
}

// FullName returns the name with its namespace.
func (n *Node) FullName() string {
	if n.Namespace == "" {
		return n.Name
	}
	return n.Namespace + "." + n.Name
}

// Nullable reports whether null is one of its values.
func (n *Node) Nullable() bool {
	return n.Kind == Null || slices.ContainsFunc(n.Branches, (*Node).Nullable)
}

// Schema returns the schema of its records, or fails if it is of another type.
func (n *Node) Schema() (*record.Schema, error) {
	if n.Kind != Record {
		return nil, fmt.Errorf("the Avro schema must be that of a record, and its type is %s", n.Kind)
	}
	return n.Type.Schema, nil
}

// String returns the schema on one line, spelled as Avro's Java library spells it.
func (n *Node) String() string { return string(appendJSON(nil, n.json("", map[*Node]bool{}))) }

func (n *Node) json(namespace string, written map[*Node]bool) any {
	switch {
	case n.Kind <= String && len(n.extra) == 0:
		return n.Kind.String()
	case written[n] && n.Namespace == namespace:
		return n.Name
	case written[n]:
		return n.FullName()
	case n.Kind == Union:
		branches := []any{}
		for _, branch := range n.Branches {
			branches = append(branches, branch.json(namespace, written))
		}
		return branches
	}
	o := object{{"type", n.Kind.String()}}
	if n.Kind.named() {
		written[n], o = true, append(o, member{"name", n.Name})
		if n.Namespace != namespace {
			o = append(o, member{"namespace", n.Namespace})
		}
		o = append(o, n.doc...)
	}
	switch n.Kind {
	case Record:
		fields := []any{}
		for _, f := range n.Fields {
			fields = append(fields, append(object{{"name", f.Name}, {"type", f.Node.json(n.Namespace, written)}}, f.rest...))
		}
		o = append(o, member{"fields", fields})
	case Enum:
		o = append(o, member{"symbols", listOf(n.Symbols)})
	case Fixed:
		o = append(o, member{"size", numberOf(int64(n.Size))})
	case Array:
		o = append(o, member{"items", n.Elem.json(namespace, written)})
	case Map:
		o = append(o, member{"values", n.Elem.json(namespace, written)})
	}
	return append(o, n.extra...)
}
