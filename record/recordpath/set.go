package recordpath

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"runnel.example/runnel/record"
)

var (
	errNoPlace = errors.New("the RecordPath gives a computed value, and not a field of the record")
	errInBytes = errors.New("bytes cannot be edited one by one")
)

// Set gives a field a copy of a value. The value takes the field's type if that loses nothing,
// and else keeps its own. A field that the record lacks is added, with the type t unless that
// is nil, and so are the records that lead to it. A field of a null record is left alone.
func (e *Evaluator) Set(f *Field, v record.Value, t *record.Type) error {
	e.err = nil
	if v = e.clone(orNull(v), 0); e.err != nil {
		return f.Fault(e.err)
	}
	if err := e.store(f, e.adapt(v, f.Type), t); err != nil {
		return f.Fault(err)
	}
	return nil
}

// Replace is Set with neither a copy nor a conversion, so the record shares the value.
func (e *Evaluator) Replace(f *Field, v record.Value) error { return e.store(f, v, nil) }

func (e *Evaluator) store(f *Field, v record.Value, t *record.Type) error {
	switch f.place {
	case nowhere:
		return errNoPlace
	case atRoot:
		if v.Kind() != record.KindRecord || f.Value.Kind() != record.KindRecord {
			return errors.New("only a record can replace the whole record")
		}
		*f.Value.Record() = *v.Record()
		return nil
	case inArray:
		if f.parent.Value.Kind() == record.KindBytes {
			return errInBytes
		}
		f.Value = v
		if elements := f.parent.Value.Array(); f.index < len(elements) {
			elements[f.index] = v
		}
		return nil
	case inMap:
		f.Value = v
		entries := f.parent.Value.Map()
		if i := f.entryIndex(); i >= 0 {
			entries[i].Value = v
			return nil
		}
		return e.store(f.parent, record.Map(append(slices.Clip(entries), record.Entry{Key: f.key, Value: v})), nil)
	}
	r, err := e.holder(f, v)
	if r == nil {
		return err
	}
	f.Value = v
	if i := f.indexIn(r.Schema); i >= 0 {
		r.Values[i] = v
		return nil
	}
	return e.add(r, f.Name, v, cmp.Or(t, roughType(v)))
}

var emptySchema = record.NewSchema()

// holder returns the record that a field belongs in, or nil if there is nothing to set.
func (e *Evaluator) holder(f *Field, v record.Value) (*record.Record, error) {
	parent := f.parent
	switch {
	case parent.Value.Kind() == record.KindRecord:
		return parent.Value.Record(), nil
	case parent.found:
		return nil, nil // a wildcard meets values of every kind
	case !parent.Value.IsNull():
		return nil, fmt.Errorf("it cannot be set, as %.100q is of type %s and not a record", parent.Location(), parent.Value.Kind())
	case parent.index >= 0 || v.IsNull():
		return nil, nil
	}
	err := e.store(parent, e.nest(emptySchema, nil), nil)
	return parent.Value.Record(), err
}

func (e *Evaluator) add(r *record.Record, name string, v record.Value, t *record.Type) error {
	e.schemas.begin(opAdd)
	e.schemas.note(0, name)
	s, err := e.schemas.get(r.Schema, t, func() []record.Field {
		return append(slices.Clip(r.Schema.Fields), record.Field{Name: name, Type: t, Nullable: true})
	})
	if err != nil {
		return err
	}
	values := e.values(len(r.Values) + 1)
	values[copy(values, r.Values)] = v
	r.Schema, r.Values = s, values
	return nil
}

// indexIn finds the field again, since an edit may have moved it.
func (f *Field) indexIn(s *record.Schema) int {
	if f.index >= 0 && f.index < len(s.Fields) && s.Fields[f.index].Name == f.Name {
		return f.index
	}
	return s.Index(f.Name)
}

func (f *Field) entryIndex() int {
	entries := f.parent.Value.Map()
	if f.index >= 0 && f.index < len(entries) && entries[f.index].Key == f.key {
		return f.index
	}
	return keyIndex(entries, f.key)
}

// clone copies all but text, so that a later edit changes only one place, and no record holds itself.
func (e *Evaluator) clone(v record.Value, depth int) record.Value {
	if e.copied++; e.copied > MaxValues || depth > record.MaxDepth {
		e.fail(fmt.Errorf("the record would grow by more than %d values, or nest deeper than %d levels", MaxValues, record.MaxDepth))
	}
	if !holdsOthers(v) || e.err != nil {
		return v
	}
	switch v.Kind() {
	case record.KindRecord:
		return e.nest(v.Record().Schema, e.cloneAll(v.Record().Values, depth+1))
	case record.KindArray:
		return record.Array(e.cloneAll(v.Array(), depth+1))
	}
	entries := e.entries(len(v.Map()))
	for i, entry := range v.Map() {
		entries[i] = record.Entry{Key: entry.Key, Value: e.clone(entry.Value, depth+1)}
	}
	return record.Map(entries)
}

func (e *Evaluator) cloneAll(values []record.Value, depth int) []record.Value {
	copies := e.values(len(values))
	for i, v := range values {
		copies[i] = e.clone(v, depth)
	}
	return copies
}

// adapt returns text or a number as one of a declared type, if that loses nothing: 7 is an int, and 007 is not.
func (e *Evaluator) adapt(v record.Value, declared *record.Type) record.Value {
	k := v.Kind()
	if declared == nil || !k.IsText() && !k.IsNumber() || k != record.KindEnum && alternative(declared, k) != nil {
		return v
	}
	for _, t := range declared.Alternatives() {
		switch {
		case t.Kind.IsTemporal():
			// With no pattern, what converts is a count of milliseconds.
			if out, err := e.formats().Convert(v, t); err == nil && !out.IsNull() && e.Text(out) == e.Text(v) {
				return out
			}
		case t.Kind == record.KindString && k.IsText():
			return record.String(v.Text())
		case t.Kind >= record.KindString, k.IsNumber() && (t.Kind < k || t.Kind.IsText()):
			// A number keeps its width, and does not turn into text.
		default:
			// Of a choice, text is preferred to a type that would alter the value.
			if out, err := e.formats().Convert(v, e.schemas.orText(t)); err == nil && out.Kind() == t.Kind {
				return out
			}
		}
	}
	return v
}
