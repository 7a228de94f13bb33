package recordpath

import (
	"cmp"
	"slices"

	"runnel.example/runnel/record"
)

// Shape finds one schema that holds edited records exactly. What no edit has touched keeps
// its declared type, so records that still fit their schema give that very schema. The zero
// value is ready.
type Shape struct {
	root recordShape
	// changed says that the schema may differ from the last one given.
	changed bool
	schema  *record.Schema
	columns int
}

// recordShape is what the records at one place have had.
type recordShape struct {
	// first is the schema of the first, and mixed says that others came too.
	first   *record.Schema
	mixed   bool
	columns []*column
	byName  map[string]*column
	// current has the columns of the fields of last, and layouts those of earlier schemas.
	last    *record.Schema
	current []*column
	layouts map[*record.Schema][]*column
}

type column struct {
	record.Field
	valueShape
}

// valueShape is what the values at one place have been.
type valueShape struct {
	declared *record.Type
	// kept says that a value was of a declared kind. other holds the scalars that the declared type does not.
	kept  bool
	other *record.Type
	// settled has a bit for each kind of which a further value can change nothing.
	settled           uint32
	records           []*recordShape
	elements, entries *valueShape
	// null says that an element or an entry at this place was null.
	null bool
}

// Add takes in some records.
func (s *Shape) Add(batch []record.Record) error {
	for i := range batch {
		if s.addRecord(&s.root, &batch[i]); s.columns > record.MaxFields {
			return errTooWide
		}
	}
	return nil
}

// Schema returns the schema of the records so far, or nil. It is the same pointer for as long as it holds them.
func (s *Shape) Schema() *record.Schema {
	if s.changed {
		if next := s.root.schema(); !next.Equal(s.schema) {
			s.schema = next
		}
		s.changed = false
	}
	return s.schema
}

func (s *Shape) addRecord(shape *recordShape, r *record.Record) {
	if r.Schema != shape.last {
		s.layOut(shape, r.Schema)
	}
	for i, c := range shape.current {
		switch v := &r.Values[i]; {
		case c.settled>>v.Kind()&1 != 0:
		case !v.IsNull():
			s.addValue(&c.valueShape, *v)
		case v.Kind() == record.KindNull || c.Default.IsNull():
			c.Nullable, c.settled, s.changed = true, c.settled|1<<v.Kind(), true
		}
	}
}

func (s *Shape) layOut(shape *recordShape, schema *record.Schema) {
	const mostLayouts = 256
	if shape.first == nil {
		columns := make([]column, len(schema.Fields))
		shape.columns = make([]*column, len(columns))
		for i, f := range schema.Fields {
			columns[i].Field, columns[i].declared, shape.columns[i] = f, f.Type, &columns[i]
		}
		shape.first, shape.last, shape.current = schema, schema, slices.Clip(shape.columns)
		s.columns, s.changed = s.columns+len(columns), true
		return
	}
	if !shape.mixed {
		shape.mixed, shape.byName = true, map[string]*column{}
		for _, c := range shape.columns {
			shape.byName[c.Name] = c
		}
	}
	if shape.layouts == nil || len(shape.layouts) > mostLayouts {
		shape.layouts = map[*record.Schema][]*column{shape.last: shape.current}
	}
	layout, known := shape.layouts[schema]
	if !known {
		layout = s.mergeLayout(shape, schema)
		shape.layouts[schema], s.changed = layout, true
	}
	shape.last, shape.current = schema, layout
}

// mergeLayout makes a field that some records lack nullable. It loses its default, which
// would bring back what was removed.
func (s *Shape) mergeLayout(shape *recordShape, schema *record.Schema) []*column {
	for _, c := range shape.columns {
		if i := schema.Index(c.Name); i < 0 || schema.Fields[i].Name != c.Name {
			c.Nullable, c.Default, c.Aliases = true, record.Value{}, nil
		}
	}
	layout := make([]*column, len(schema.Fields))
	for i, f := range schema.Fields {
		c := shape.byName[f.Name]
		if c == nil {
			c = &column{Field: record.Field{Name: f.Name, Nullable: true}}
			shape.columns, shape.byName[f.Name] = append(shape.columns, c), c
			s.columns++
		}
		c.declare(f.Type)
		layout[i], c.Nullable = c, c.Nullable || f.Nullable
	}
	return layout
}

// declare passes over what is declared for a place that has had values, since further ones speak for themselves.
func (shape *valueShape) declare(t *record.Type) {
	if !shape.kept {
		shape.declared = record.Merge(shape.declared, t)
	}
}

func (s *Shape) addValue(shape *valueShape, v record.Value) {
	k := v.Kind()
	if v.IsNull() && !shape.null {
		shape.null, s.changed = true, true
	}
	if v.IsNull() || shape.settled>>k&1 != 0 {
		return
	}
	declared := alternative(shape.declared, k)
	if declared != nil && !shape.kept {
		shape.kept, s.changed = true, true
	}
	switch k {
	case record.KindRecord:
		s.addRecord(shape.recordsLike(v.Record().Schema), v.Record())
	case record.KindArray:
		s.open(&shape.elements, declared)
		for _, element := range v.Array() {
			s.addValue(shape.elements, element)
		}
	case record.KindMap:
		s.open(&shape.entries, declared)
		for _, entry := range v.Map() {
			s.addValue(shape.entries, entry.Value)
		}
	default:
		if !holds(declared, v) && !holds(alternative(shape.other, k), v) {
			if wider := record.Merge(shape.other, record.TypeOf(v)); wider != shape.other {
				shape.other, s.changed = wider, true
			}
		}
		const refined = 1<<record.KindDecimal | 1<<record.KindTimestamp | 1<<record.KindTime | 1<<record.KindEnum
		shape.settled |= 1 << k &^ refined
	}
}

func (s *Shape) open(members **valueShape, declared *record.Type) {
	if *members == nil {
		*members, s.changed = new(valueShape), true
		if declared != nil {
			(*members).declared = declared.Elem
		}
	}
}

// holds reports whether a type of a scalar's kind has room for it.
func holds(t *record.Type, v record.Value) bool {
	if t == nil {
		return false
	}
	switch v.Kind() {
	case record.KindDecimal:
		precision, scale := v.Digits()
		return scale <= t.Scale && precision-scale <= t.Precision-t.Scale
	case record.KindTimestamp, record.KindTime:
		needed := record.TypeOf(v).Unit
		return needed == 0 || t.Unit != 0 && t.Unit <= needed
	case record.KindEnum:
		return slices.Contains(t.Symbols, v.Text())
	}
	return true
}

// isUnion reports whether several records are declared, which are then told apart by name.
func (shape *valueShape) isUnion() bool {
	n := 0
	if shape.declared != nil {
		for _, t := range shape.declared.Choices {
			if t.Kind == record.KindRecord {
				n++
			}
		}
	}
	return n > 1
}

func (shape *valueShape) findRecords(s *record.Schema) int {
	return slices.IndexFunc(shape.records, func(r *recordShape) bool {
		return r.last == s || !shape.isUnion() || r.first.Name == s.Name && r.first.Namespace == s.Namespace
	})
}

func (shape *valueShape) recordsLike(s *record.Schema) *recordShape {
	i := shape.findRecords(s)
	if i < 0 {
		i, shape.records = len(shape.records), append(shape.records, new(recordShape))
	}
	return shape.records[i]
}

func (shape *recordShape) schema() *record.Schema {
	fields, same := make([]record.Field, len(shape.columns)), len(shape.columns) == len(shape.first.Fields)
	for i, c := range shape.columns {
		fields[i] = c.Field
		fields[i].Type = cmp.Or(c.typ(), record.KindString.Type())
		if !c.Default.IsNull() && alternative(fields[i].Type, c.Default.Kind()) == nil {
			fields[i].Default = record.Value{}
		}
		same = same && fields[i].Type == shape.first.Fields[i].Type && c.Nullable == shape.first.Fields[i].Nullable &&
			c.Default.Equal(shape.first.Fields[i].Default)
	}
	if same {
		return shape.first
	}
	id := record.Identity{Name: shape.first.Name, Namespace: shape.first.Namespace}
	return record.Define(id, func(*record.Schema) []record.Field { return fields })
}

// typ is the declared type, with the records, arrays and maps in it as they were seen. If every
// value was of another kind, the declared type is left out.
func (shape *valueShape) typ() *record.Type {
	var seen []*record.Type
	for _, r := range shape.records {
		seen = append(seen, r.schema().Type())
	}
	if shape.elements != nil {
		seen = append(seen, shape.holding(record.KindArray, shape.elements))
	}
	if shape.entries != nil {
		seen = append(seen, shape.holding(record.KindMap, shape.entries))
	}
	if seen == nil && shape.other == nil {
		return shape.declared
	}
	var t *record.Type
	if shape.kept {
		all := slices.Clone(shape.declared.Alternatives())
		for i, declared := range all {
			at := slices.IndexFunc(seen, func(t *record.Type) bool {
				return t.Kind == declared.Kind && (t.Kind != record.KindRecord || !shape.isUnion() || t.Schema.Name == declared.Schema.Name)
			})
			if at >= 0 {
				all[i] = seen[at]
				seen = slices.Delete(seen, at, at+1)
			}
		}
		if t = shape.declared; !slices.Equal(all, t.Alternatives()) {
			t = record.ChoiceOf(all...)
		}
	}
	for _, each := range seen {
		t = record.Merge(t, each)
	}
	return record.Merge(t, shape.other)
}

func (shape *valueShape) holding(k record.Kind, members *valueShape) *record.Type {
	elem := members.typ()
	declared := alternative(shape.declared, k)
	if declared != nil && declared.Elem == elem {
		return declared.WithNullElems(members.null)
	}
	return &record.Type{Kind: k, Elem: elem, NullElems: members.null || declared != nil && declared.NullElems}
}
