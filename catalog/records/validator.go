package records

import (
	"slices"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/lru"
)

// validator checks the records of one input.
type validator struct {
	findings
	schema             *record.Schema
	strict, allowExtra bool

	matches lru.Memo[schemaPair, *match]
	tried   map[trial]bool
}

type schemaPair struct{ have, want *record.Schema }

// match is how the fields of a record line up with those of a schema.
type match struct {
	// places has the record's index of each field of the schema, or -1, and extra its other indexes.
	places, extra []int
}

func newValidator(s *record.Schema, strict, allowExtra bool) *validator {
	return &validator{schema: s, strict: strict, allowExtra: allowExtra}
}

// check counts a record, and reports whether it is valid.
func (v *validator) check(r *record.Record) bool {
	v.records++
	ok := v.record(r, v.schema)
	if !ok {
		v.invalid++
	}
	return ok
}

func (v *validator) record(r *record.Record, s *record.Schema) bool {
	var m *match
	if r.Schema != s {
		m = v.matches.Get(schemaPair{r.Schema, s}, newMatch)
	}
	ok := true
	for i := range s.Fields {
		field, value := &s.Fields[i], record.Value{}
		if m == nil {
			value = r.Values[i]
		} else if at := m.places[i]; at >= 0 {
			value = r.Values[at]
		}
		if k := value.Kind(); k == field.Type.Kind && alwaysFits>>k&1 != 0 || value.IsNull() && (field.Nullable || !field.Default.IsNull()) {
			continue
		}
		v.enter(field.Name)
		if value.IsNull() {
			ok = false
			v.fault(missing, value, nil)
		} else {
			ok = v.value(value, field.Type) && ok
		}
		v.leave()
	}
	if m == nil || v.allowExtra {
		return ok
	}
	for _, at := range m.extra {
		if r.Values[at].Kind() != record.KindMissing {
			v.enter(r.Schema.Fields[at].Name)
			ok = false
			v.fault(extra, record.Value{}, nil)
			v.leave()
		}
	}
	return ok
}

func newMatch(pair schemaPair) *match {
	m, used := &match{places: make([]int, len(pair.want.Fields))}, make([]bool, len(pair.have.Fields))
	for i, field := range pair.want.Fields {
		if m.places[i] = pair.have.Find(field.Name, field.Aliases); m.places[i] >= 0 {
			used[m.places[i]] = true
		}
	}
	for at, field := range pair.have.Fields {
		if !used[at] && pair.want.Index(field.Name) < 0 {
			m.extra = append(m.extra, at)
		}
	}
	return m
}

// value checks one that is not null.
func (v *validator) value(value record.Value, t *record.Type) bool {
	if t == nil {
		return true
	}
	if t.Kind == record.KindChoice {
		return v.choice(value, t)
	}
	if !holdsOthers(value, t) {
		return v.require(fits(value, t, v.strict), unfit, value, t)
	}
	if t.Kind == record.KindRecord {
		if value.Kind() == record.KindMap {
			value, _ = record.Formats{}.Convert(value, record.KindRecord.Type()) // any map is a record
		}
		return t.Schema == nil || v.record(value.Record(), t.Schema)
	}
	v.enter(anyElement)
	defer v.leave()
	ok := true
	for _, element := range value.Array() {
		ok = v.element(element, t) && ok
	}
	for _, entry := range value.Map() {
		ok = v.element(entry.Value, t) && ok
	}
	if r := value.Record(); r != nil {
		for _, member := range r.Values {
			ok = (member.Kind() == record.KindMissing || v.element(member, t)) && ok
		}
	}
	return ok
}

// holdsOthers reports whether a value and a type are both arrays, or both records or maps.
func holdsOthers(value record.Value, t *record.Type) bool {
	named := func(k record.Kind) bool { return k == record.KindRecord || k == record.KindMap }
	return named(value.Kind()) && named(t.Kind) || value.Kind() == record.KindArray && t.Kind == record.KindArray
}

func (v *validator) element(value record.Value, container *record.Type) bool {
	if value.IsNull() {
		return v.require(container.NullElems || container.Elem == nil, missing, value, nil)
	}
	return v.value(value, container.Elem)
}

// choice is met by any alternative. If only one could hold such a value, its faults are the ones to tell.
func (v *validator) choice(value record.Value, t *record.Type) bool {
	var likely *record.Type
	holders := 0
	for _, each := range t.Choices {
		if holdsOthers(value, each) {
			likely, holders = each, holders+1
		} else if fits(value, each, v.strict) {
			return true
		}
	}
	if holders == 1 {
		return v.value(value, likely)
	}
	return v.require(v.tryEach(value, t), unfit, value, t)
}

// trial is a nested value against a choice.
type trial struct {
	record *record.Record
	choice *record.Type
}

// tryEach remembers its verdicts on records while the outermost choice is tried, or choices
// within choices would take time exponential in their depth.
func (v *validator) tryEach(value record.Value, t *record.Type) bool {
	key := trial{value.Record(), t}
	if ok, known := v.tried[key]; known {
		return ok
	}
	v.quiet++
	ok := slices.ContainsFunc(t.Choices, func(each *record.Type) bool { return holdsOthers(value, each) && v.value(value, each) })
	switch v.quiet--; {
	case v.quiet == 0:
		v.tried = nil
	case key.record != nil && v.tried == nil:
		v.tried = map[trial]bool{key: ok}
	case key.record != nil:
		v.tried[key] = ok
	}
	return ok
}
