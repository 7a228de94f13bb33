package parquet

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go/format"

	"runnel.example/runnel/catalog/internal/parquetfile"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
)

// form is how a value is put together from columns.
type form uint8

const (
	formColumn form = iota
	formRecord
	formUnion
	formList
	formMap
	// formNull is what has no column: a field of Avro's type null, or the values of a map that has only keys.
	formNull
)

// shape is the plan for reading one value. It is immutable.
type shape struct {
	form form
	typ  *record.Type
	// first and end are the range of its columns.
	first, end int
	// def is the level at which it is not null. A list or a map has elements from the next level on.
	def      byte
	optional bool
	// rep is the level of the second and later elements of a list or a map.
	rep byte
	// parts are a record's fields, a union's members, a list's element, or a map's key and value.
	parts  []*shape
	scalar scalar
}

var nullShape = &shape{form: formNull, typ: record.KindString.Type(), optional: true}

// errOtherSchema is for an embedded Avro schema that is not that of the columns.
var errOtherSchema = errors.New("the Avro schema does not describe the file")

// shaper plans the reading of a schema. Its methods take the Avro type that the file gives a node, or nil.
type shaper struct{ elementRecords bool }

func (p shaper) root(n *parquetfile.Node, avroText string) (*shape, error) {
	// Tools that rewrite a file carry its metadata over, so the Avro schema may be out of date.
	if avroText != "" {
		if avro, err := avroschema.Shared.Tree(avroText); err == nil {
			if s, err := p.record(n, avro); err == nil {
				return s, nil
			}
		}
	}
	return p.record(n, nil)
}

func newShape(f form, n *parquetfile.Node) *shape {
	return &shape{form: f, first: n.First, end: n.End, def: n.Def, optional: n.Repetition == format.Optional}
}

// field is for a node that may be repeated with no list around it.
func (p shaper) field(n *parquetfile.Node, avro *avroschema.Node) (*shape, error) {
	if n.Repetition != format.Repeated {
		return p.value(n, avro)
	}
	s := newShape(formList, n)
	s.def--
	return p.list(s, n, withoutNull(avro), func(elem *avroschema.Node) (*shape, error) { return p.value(n, elem) })
}

// members returns the branches of a union other than null.
func members(union *avroschema.Node) []*avroschema.Node {
	return slices.DeleteFunc(slices.Clone(union.Branches), func(b *avroschema.Node) bool { return b.Kind == avroschema.Null })
}

// withoutNull returns what a union of null and one type has besides null, or else its argument.
func withoutNull(avro *avroschema.Node) *avroschema.Node {
	if avro != nil && len(members(avro)) == 1 {
		return members(avro)[0]
	}
	return avro
}

// value is for one occurrence of a node.
func (p shaper) value(n *parquetfile.Node, avro *avroschema.Node) (*shape, error) {
	if avro != nil && n.Repetition == format.Optional && !avro.Nullable() {
		return nil, errOtherSchema
	}
	avro = withoutNull(avro)
	_, isList := n.Logical.(*format.ListType)
	_, isMap := n.Logical.(*format.MapType)
	wrapsRepeated := len(n.Children) == 1 && n.Children[0].Repetition == format.Repeated
	switch {
	case n.Children == nil:
		return columnShape(n, avro)
	case avro != nil && avro.Kind == avroschema.Union:
		return p.union(n, avro)
	case isMap && wrapsRepeated && hasKeys(n.Children[0]):
		return p.mapOf(n, avro)
	case (isList || isMap) && wrapsRepeated:
		return p.list(newShape(formList, n), n.Children[0], avro, func(elem *avroschema.Node) (*shape, error) { return p.element(n, elem) })
	}
	return p.record(n, avro)
}

func columnShape(n *parquetfile.Node, avro *avroschema.Node) (_ *shape, err error) {
	s := newShape(formColumn, n)
	if s.scalar, err = scalarOf(n); err != nil {
		return nil, err
	}
	if avro != nil {
		var agree bool
		if s.scalar, agree = s.scalar.asAvro(n, avro); !agree {
			return nil, errOtherSchema
		}
	}
	s.typ = s.scalar.typ
	return s, nil
}

func (p shaper) record(n *parquetfile.Node, avro *avroschema.Node) (*shape, error) {
	if avro != nil {
		return p.avroRecord(n, avro)
	}
	s, names, fields := newShape(formRecord, n), make([]string, len(n.Children)), make([]record.Field, len(n.Children))
	for i, child := range n.Children {
		names[i] = child.Name
	}
	record.UniqueNames(names)
	for i, child := range n.Children {
		part, err := p.field(child, nil)
		if err != nil {
			return nil, record.InField(child.Name, err)
		}
		s.parts, fields[i] = append(s.parts, part), record.Field{Name: names[i], Type: part.typ, Nullable: part.optional}
	}
	s.typ = record.Define(record.Identity{Name: n.Name}, func(*record.Schema) []record.Field { return fields }).Type()
	return s, nil
}

func (p shaper) avroRecord(n *parquetfile.Node, avro *avroschema.Node) (*shape, error) {
	s, children := newShape(formRecord, n), n.Children
	for _, field := range avro.Fields {
		if field.Node.Kind == avroschema.Null {
			s.parts = append(s.parts, nullShape)
			continue
		}
		if len(children) == 0 || children[0].Name != field.Name {
			return nil, errOtherSchema
		}
		part, err := p.field(children[0], field.Node)
		if err != nil {
			return nil, err
		}
		s.parts, children = append(s.parts, part), children[1:]
	}
	if s.typ = avro.Type; avro.Kind != avroschema.Record || len(children) > 0 {
		return nil, errOtherSchema
	}
	return s, nil
}

// union is for a group with an optional field for each member.
func (p shaper) union(n *parquetfile.Node, avro *avroschema.Node) (*shape, error) {
	s, branches := newShape(formUnion, n), members(avro)
	if s.typ = avro.Type; len(branches) != len(n.Children) {
		return nil, errOtherSchema
	}
	for i, child := range n.Children {
		if child.Repetition != format.Optional || !strings.HasPrefix(child.Name, memberPrefix) {
			return nil, errOtherSchema
		}
		part, err := p.value(child, nullable(branches[i]))
		if err != nil {
			return nil, err
		}
		s.parts = append(s.parts, part)
	}
	return s, nil
}

func nullable(avro *avroschema.Node) *avroschema.Node {
	return &avroschema.Node{Kind: avroschema.Union, Type: avro.Type, Branches: []*avroschema.Node{avro, {Kind: avroschema.Null}}}
}

func (p shaper) list(s *shape, repeated *parquetfile.Node, avro *avroschema.Node, element func(*avroschema.Node) (*shape, error)) (*shape, error) {
	if avro != nil && avro.Kind != avroschema.Array {
		return nil, errOtherSchema
	}
	part, err := element(cmp.Or(avro, new(avroschema.Node)).Elem)
	if err != nil {
		return nil, err
	}
	s.rep, s.parts, s.typ = repeated.Rep, []*shape{part}, record.ArrayOf(part.typ).WithNullElems(part.optional)
	return s, nil
}

// element tells the standard layout, in which the repeated group only wraps the element, from the older ones.
func (p shaper) element(list *parquetfile.Node, avro *avroschema.Node) (*shape, error) {
	repeated := list.Children[0]
	_, isMap := list.Logical.(*format.MapType)
	switch {
	case isMap:
		return p.record(repeated, avro)
	case len(repeated.Children) != 1, repeated.Children[0].Repetition == format.Repeated:
	case avro != nil:
		if s, err := p.value(repeated, avro); err == nil {
			return s, nil
		}
		return p.value(repeated.Children[0], avro)
	case !p.elementRecords && repeated.Name != "array" && repeated.Name != list.Name+"_tuple":
		return p.value(repeated.Children[0], nil)
	}
	return p.value(repeated, avro)
}

// hasKeys reports whether the entries of a map have keys that can be text. Other maps are read as lists.
func hasKeys(entry *parquetfile.Node) bool {
	n := len(entry.Children)
	return (n == 1 || n == 2) && entry.Children[0].Children == nil && entry.Children[0].Repetition != format.Repeated
}

func (p shaper) mapOf(n *parquetfile.Node, avro *avroschema.Node) (*shape, error) {
	entry := n.Children[0]
	if avro != nil && (avro.Kind != avroschema.Map || len(entry.Children) != 2) {
		return nil, errOtherSchema
	}
	key, err := columnShape(entry.Children[0], nil)
	if err != nil {
		return nil, err
	}
	if key.typ.Kind == record.KindBytes {
		key.scalar = textAs(record.KindString.Type(), checkedString)
	}
	value := nullShape
	if len(entry.Children) == 2 {
		if value, err = p.field(entry.Children[1], cmp.Or(avro, new(avroschema.Node)).Elem); err != nil {
			return nil, err
		}
	}
	s := newShape(formMap, n)
	s.rep, s.parts, s.typ = entry.Rep, []*shape{key, value}, record.MapOf(value.typ).WithNullElems(value.optional)
	return s, nil
}

// columns calls found for each shape in s that is a column.
func (s *shape) columns(found func(*shape)) {
	if s.form == formColumn {
		found(s)
	}
	for _, part := range s.parts {
		part.columns(found)
	}
}
