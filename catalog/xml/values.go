package xml

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/record"
)

// builder makes values of an outline's nodes. An element that holds nothing is a missing value.
type builder struct {
	outline
	arena record.Arena
	fit   recordio.Fit
}

var (
	errContentClash = errors.New("it is also the name of an element or attribute here: change Field Name for Content")
	byteArray       = record.ArrayOf(record.KindByte.Type())
)

// gather returns a record with what a node has for it, and reports whether that is anything.
// Unless skip is nil, it says which fields to leave out.
func (b *builder) gather(parent int32, s *record.Schema, skip []bool) (r record.Record, filled bool, err error) {
	r = b.arena.Record(s)
	i := -1
	for at, n := range b.members(parent) {
		// Elements mostly come in the order of the fields.
		if i++; i >= len(s.Fields) || s.Fields[i].Name != n.name {
			i = s.Index(n.name)
		}
		var v record.Value
		switch {
		case i < 0:
			v, err = b.undeclared(&r, at, s, skip)
		case skip != nil && skip[i], r.Values[i].Kind() != record.KindMissing && s.Fields[i].Name != n.name: // a name wins over an alias
		default:
			if v, err = b.field(at, &s.Fields[i]); v.Kind() != record.KindMissing {
				r.Values[i] = v
			}
		}
		if err != nil {
			return r, false, record.InField(n.name, err)
		}
		filled = filled || v.Kind() != record.KindMissing
	}
	if text := b.nodes[parent].text; text != "" && b.content != "" {
		switch i := s.Index(b.content); {
		case b.hasMember(parent, b.content):
			err = errContentClash
		case i >= 0 && (skip == nil || !skip[i]):
			r.Values[i], err = b.scalar(text, s.Fields[i].Type)
			filled = true
		case i < 0 && b.fit.Options.KeepUnknown:
			r.Set(b.content, record.String(text))
			filled = true
		}
		if err != nil {
			return r, false, record.InField(b.content, err)
		}
	}
	return r, filled, nil
}

func (b *builder) hasMember(parent int32, name string) bool {
	for _, n := range b.members(parent) {
		if n.name == name {
			return true
		}
	}
	return false
}

// undeclared deals with a node whose name the schema lacks, and returns what it has kept of it.
func (b *builder) undeclared(r *record.Record, at int32, s *record.Schema, skip []bool) (v record.Value, err error) {
	n := &b.nodes[at]
	if n.attribute && b.prefix != "" {
		// The schema may name an attribute without the prefix. A writer's may name it with it, so it goes under both.
		if i := s.Index(n.name[len(b.prefix):]); i >= 0 && (skip == nil || !skip[i]) {
			if v, err = b.field(at, &s.Fields[i]); err == nil {
				r.Values[i] = v
				r.Set(n.name, v)
			}
			return v, err
		}
	}
	if !b.fit.Options.KeepUnknown {
		return v, nil
	}
	if len(r.Values) >= len(s.Fields)+maxUndeclared {
		return v, fmt.Errorf("the record has more than %d fields that the schema lacks", maxUndeclared)
	}
	if v, err = b.values(at, nil); v.Kind() != record.KindMissing {
		r.Set(n.name, v)
	}
	return v, err
}

// maxUndeclared bounds the schemas that are derived for one record, each a field longer than the last.
const maxUndeclared = 2000

// complete fills in defaults, and checks that what is required is there.
func (b *builder) complete(r record.Record, s *record.Schema, skip []bool) (err error) {
	for i := range s.Fields {
		switch field := &s.Fields[i]; {
		case !r.Values[i].IsNull() || skip != nil && skip[i]:
		case field.Type.Kind == record.KindArray && mustHave(field): // no elements is how XML spells an empty array
			r.Values[i] = record.Array(nil)
		default:
			if r.Values[i], err = b.fit.Field(r.Values[i], field); err != nil {
				return err
			}
		}
	}
	return nil
}

func mustHave(f *record.Field) bool { return !f.Nullable && f.Default.IsNull() }

// field is values for a field. Where null is not allowed, an empty element is an empty string, map or record.
func (b *builder) field(first int32, f *record.Field) (record.Value, error) {
	v, err := b.values(first, f.Type)
	if v.Kind() != record.KindMissing || err != nil || !mustHave(f) {
		return v, err
	}
	switch t := f.Type; {
	case t.Kind == record.KindString:
		return record.String(""), nil
	case t.Kind == record.KindMap:
		return record.Map(nil), nil
	case t.Kind == record.KindRecord && t.Schema != nil:
		r := b.arena.Record(t.Schema)
		return b.arena.Nest(r), b.complete(r, t.Schema, nil)
	}
	return v, nil
}

// values returns the value of all the siblings that have one name, given the first. With no type, it is as the XML has it.
func (b *builder) values(first int32, t *record.Type) (record.Value, error) {
	switch {
	case t != nil && t.Kind == record.KindArray:
		return b.array(first, t.Elem)
	case t != nil && t.Kind == record.KindBytes:
		v, err := b.array(first, byteArray.Elem)
		if err != nil {
			return v, err
		}
		return b.fit.Value(v, t)
	case b.nodes[first].next == 0:
		return b.value(first, t)
	case t == nil:
		return b.array(first, nil)
	}
	for _, each := range t.Choices {
		if each.Kind == record.KindArray {
			return b.array(first, each.Elem)
		}
	}
	switch {
	case b.fit.Options.KeepUnfit:
		return b.array(first, nil)
	case b.nodes[first].attribute && b.prefix == "":
		return record.Value{}, errors.New("an attribute shares its name with another or with an element: set Attribute Prefix, or make it an array in the schema")
	}
	return record.Value{}, fmt.Errorf("it comes %d times, and the schema has one %s: make it an array there", b.namesakes(first), t)
}

func (b *builder) array(first int32, elem *record.Type) (record.Value, error) {
	elements := b.arena.Values(b.namesakes(first))[:0]
	for at, i := first, 0; at != 0; at, i = b.nodes[at].next, i+1 {
		v, err := b.value(at, elem)
		if err != nil {
			return v, record.InField("["+strconv.Itoa(i)+"]", err)
		}
		if !v.IsNull() {
			elements = append(elements, v)
		}
	}
	if len(elements) == 0 {
		return record.Value{}, nil
	}
	return record.Array(elements), nil
}

var noFields = record.NewSchema()

// value returns the value of one node.
func (b *builder) value(at int32, t *record.Type) (record.Value, error) {
	n := &b.nodes[at]
	if t != nil && t.Kind == record.KindChoice {
		t = b.alternative(at, t)
	}
	switch {
	case t == nil && !b.isLeaf(at), t != nil && t.Kind == record.KindRecord && t.Schema == nil:
		return b.untyped(at)
	case t == nil || t.Kind < record.KindRecord || t.Kind == record.KindChoice:
		switch hasElements := slices.ContainsFunc(b.nodes[at+1:n.end], func(n node) bool { return !n.attribute }); {
		case hasElements && b.fit.Options.KeepUnfit:
			return b.untyped(at)
		case hasElements:
			return record.Value{}, fmt.Errorf("it holds other elements, and the schema has a %s: make it a record there", t)
		case n.text == "" && !n.attribute:
			return record.Value{}, nil
		}
		return b.scalar(n.text, t)
	case t.Kind == record.KindArray:
		v, err := b.value(at, t.Elem)
		if err != nil || v.IsNull() {
			return v, err
		}
		return record.Array(append(b.arena.Values(1)[:0], v)), nil
	case t.Kind == record.KindMap:
		return b.entries(at, t.Elem)
	}
	r, filled, err := b.gather(at, t.Schema, nil)
	switch {
	case err != nil:
		return record.Value{}, err
	case filled:
		return b.arena.Nest(r), b.complete(r, t.Schema, nil)
	case n.text == "" || b.content != "" || !b.isLeaf(at):
		return record.Value{}, nil
	case b.fit.Options.KeepUnfit:
		return record.String(n.text), nil
	}
	return record.Value{}, fmt.Errorf("it has only the text %.40q, and the schema has a record: set Field Name for Content", n.text)
}

func (b *builder) scalar(text string, t *record.Type) (record.Value, error) {
	if t == nil || t.Kind == record.KindString {
		return record.String(text), nil
	}
	v, err := b.fit.Formats.Convert(record.String(text), t)
	if err != nil && b.fit.Options.KeepUnfit {
		return record.String(text), nil
	}
	return v, err
}

// alternative returns the part of a choice that suits a node's shape. For text it is the whole
// choice, from which converting takes the best.
func (b *builder) alternative(at int32, choice *record.Type) *record.Type {
	var best, array *record.Type
	most, hasScalar := -1, false
	for _, each := range choice.Choices {
		switch {
		case each.Kind < record.KindRecord:
			hasScalar = true
		case each.Kind == record.KindArray:
			array = each
		default:
			if known := b.knownMembers(at, each.Schema); known > most {
				best, most = each, known
			}
		}
	}
	switch {
	case hasScalar && (b.isLeaf(at) || best == nil && array == nil):
		return choice
	case best != nil:
		return best
	case hasScalar && (array.Elem == nil || array.Elem.Kind < record.KindRecord):
		return choice
	}
	return array
}

// knownMembers counts those that a schema has. Nil, as for a map, has them all.
func (b *builder) knownMembers(parent int32, s *record.Schema) (count int) {
	for _, n := range b.members(parent) {
		if s == nil || s.Index(n.name) >= 0 {
			count++
		}
	}
	return count
}

// entries makes a map of a node's child elements.
func (b *builder) entries(parent int32, elem *record.Type) (record.Value, error) {
	entries := b.arena.Entries(b.knownMembers(parent, nil))[:0]
	for at, n := range b.members(parent) {
		for at != 0 && b.nodes[at].attribute {
			at = b.nodes[at].next
		}
		if at == 0 {
			continue
		}
		v, err := b.values(at, elem)
		if err != nil {
			return v, record.InField(n.name, err)
		}
		if v.IsNull() {
			v = record.Null()
		}
		entries = append(entries, record.Entry{Key: n.name, Value: v})
	}
	if len(entries) == 0 {
		return record.Value{}, nil
	}
	return record.Map(entries), nil
}

// untyped makes a record of all that a node has.
func (b *builder) untyped(at int32) (record.Value, error) {
	defer func(was bool) { b.fit.Options.KeepUnknown = was }(b.fit.Options.KeepUnknown)
	b.fit.Options.KeepUnknown = true
	return b.value(at, noFields.Type())
}
