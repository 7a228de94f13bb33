package recordpath

import (
	"slices"
	"sync/atomic"

	"runnel.example/runnel/record"
)

// step pushes what one field leads to.
type step func(e *Evaluator, at scope, from *Field)

func walk(absolute bool, steps []step) node {
	return func(e *Evaluator, at scope) {
		base := len(e.stack)
		if absolute {
			e.push(at.root)
		} else {
			e.push(at.current)
		}
		for _, next := range steps {
			end := len(e.stack)
			for i := base; i < end && e.err == nil; i++ {
				next(e, at, e.stack[i])
			}
			e.stack = append(e.stack[:base], e.stack[end:]...)
		}
	}
}

// member is a field's name in a path. It remembers where the last schema had it, so that
// it is searched for only when a schema has it elsewhere.
type member struct {
	name string
	last atomic.Int32
}

func (m *member) indexIn(s *record.Schema) int {
	if i := int(m.last.Load()); i < len(s.Fields) && s.Fields[i].Name == m.name {
		return i
	}
	i := s.Index(m.name)
	if i >= 0 {
		m.last.Store(int32(i))
	}
	return i
}

func (m *member) valueIn(r *record.Record) record.Value {
	if r != nil {
		if i := m.indexIn(r.Schema); i >= 0 {
			return r.Values[i]
		}
	}
	return record.Value{}
}

// step selects the field even if it is not there, so that it can be set.
func (m *member) step(e *Evaluator, _ scope, from *Field) {
	f := e.field()
	*f = Field{Name: m.name, parent: from, place: inRecord, index: -1}
	if s := from.schema(); s != nil {
		if f.index = m.indexIn(s); f.index >= 0 {
			f.Name, f.Type = s.Fields[f.index].Name, s.Fields[f.index].Type
			if r := from.Value.Record(); r != nil {
				f.Value = r.Values[f.index]
			}
		}
	}
	e.push(f)
}

func (e *Evaluator) child(from *Field, i int) *Field {
	r, f := from.Value.Record(), e.field()
	declared := &r.Schema.Fields[i]
	*f = Field{Value: r.Values[i], Name: declared.Name, Type: declared.Type, parent: from, place: inRecord, index: i, found: true}
	return f
}

func (e *Evaluator) element(from *Field, i int) *Field {
	f := e.field()
	*f = Field{Name: from.Name, Type: elemOf(from.Type, record.KindArray), parent: from, place: inArray, index: i}
	if from.Value.Kind() == record.KindBytes {
		f.Value = record.Integer(record.KindByte, int64(int8(from.Value.Text()[i])))
	} else {
		f.Value = from.Value.Array()[i]
	}
	return f
}

func (e *Evaluator) entry(from *Field, i int, key string) *Field {
	f := e.field()
	*f = Field{Name: from.Name, Type: elemOf(from.Type, record.KindMap), parent: from, place: inMap, index: i, key: key}
	if i >= 0 {
		f.Value = from.Value.Map()[i].Value
	}
	return f
}

func elementCount(v record.Value) int {
	if v.Kind() == record.KindBytes {
		return len(v.Text())
	}
	return len(v.Array())
}

func keyIndex(entries []record.Entry, key string) int {
	return slices.IndexFunc(entries, func(e record.Entry) bool { return e.Key == key })
}

func parentStep(e *Evaluator, _ scope, from *Field) {
	// As in NiFi, an array that // went through is no level of its own.
	for from.descended && from.place == inArray {
		from = from.parent
	}
	if from.parent != nil {
		e.push(from.parent)
	}
}

func childrenStep(e *Evaluator, _ scope, from *Field) {
	if r := from.Value.Record(); r != nil {
		for i, v := range r.Values {
			if e.MatchNull || !v.IsNull() {
				e.push(e.child(from, i))
			}
		}
	}
}

// descendants selects the fields and map entries of a name at any depth, or all if m is nil.
func descendants(m *member) step {
	return func(e *Evaluator, _ scope, from *Field) {
		if from.Value.Kind() == record.KindRecord {
			e.descend(from, m)
		}
	}
}

func (e *Evaluator) descend(from *Field, m *member) {
	if e.err != nil {
		return
	}
	if r := from.Value.Record(); r != nil {
		named := -1
		if m != nil {
			named = m.indexIn(r.Schema)
		}
		for i, v := range r.Values {
			if match := (m == nil || i == named) && (e.MatchNull || !v.IsNull()); match || holdsOthers(v) {
				e.visit(e.child(from, i), match, m)
			}
		}
	}
	for i, v := range from.Value.Array() {
		if holdsOthers(v) {
			f := e.element(from, i)
			f.descended = true
			e.descend(f, m)
		}
	}
	for i, entry := range from.Value.Map() {
		if match := m == nil || entry.Key == m.name; match || holdsOthers(entry.Value) {
			e.visit(e.entry(from, i, entry.Key), match, m)
		}
	}
}

func (e *Evaluator) visit(f *Field, match bool, m *member) {
	if f.found = true; match {
		e.push(f)
	}
	e.descend(f, m)
}

func holdsOthers(v record.Value) bool { return v.Kind() >= record.KindRecord }

func everyElementStep(e *Evaluator, _ scope, from *Field) {
	base := len(e.stack)
	for i := range elementCount(from.Value) {
		e.push(e.element(from, i))
	}
	for i, entry := range from.Value.Map() {
		e.push(e.entry(from, i, entry.Key))
	}
	for _, f := range e.stack[base:] {
		f.found = true
	}
}

// span is a range of indexes, with both ends included. A negative one counts from the end.
type span struct{ first, last int64 }

func spansStep(spans []span) step {
	return func(e *Evaluator, _ scope, from *Field) {
		n := int64(elementCount(from.Value))
		for _, s := range spans {
			if s.first < 0 {
				s.first += n
			}
			if s.last < 0 {
				s.last += n
			}
			for i := s.first; i >= 0 && i <= min(s.last, n-1) && e.err == nil; i++ {
				e.push(e.element(from, int(i)))
			}
		}
	}
}

func keysStep(keys []string) step {
	return func(e *Evaluator, _ scope, from *Field) {
		if from.Value.Kind() == record.KindMap || from.Value.IsNull() && alternative(from.Type, record.KindMap) != nil {
			for _, key := range keys {
				e.push(e.entry(from, keyIndex(from.Value.Map(), key), key))
			}
		}
	}
}

// predicateStep keeps a field if the test is true for any of the values that it looks at.
func predicateStep(test expr) step {
	return func(e *Evaluator, at scope, from *Field) {
		before := e.mark()
		holds := slices.ContainsFunc(e.run(test, scope{at.root, from}), func(f *Field) bool { return f.Value.Bool() })
		if e.rewind(before); holds {
			e.push(from)
		}
	}
}
