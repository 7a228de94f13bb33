package recordpath

import (
	"errors"
	"slices"

	"runnel.example/runnel/record"
)

// siblings calls edit for each run of fields that share a parent. It goes backwards, so
// what is inside a field is edited while the way to it is still there.
func siblings(fields []*Field, edit func(group []*Field) error) error {
	for end := len(fields); end > 0; {
		start, last := end-1, fields[end-1]
		for start > 0 && fields[start-1].parent == last.parent && fields[start-1].place == last.place {
			start--
		}
		if err := edit(fields[start:end]); err != nil {
			return last.Fault(err)
		}
		end = start
	}
	return nil
}

// Remove takes the results of one path out of their records, arrays and maps. The fields
// cannot be used afterwards.
func (e *Evaluator) Remove(fields []*Field) error {
	return siblings(fields, func(group []*Field) error {
		switch parent := group[0].parent; group[0].place {
		case nowhere:
			return errNoPlace
		case atRoot:
			return errors.New("the whole record cannot be removed")
		case inArray:
			if parent.Value.Kind() == record.KindBytes {
				return errInBytes
			}
			// The parent keeps the old array, to which the indexes of its other fields refer.
			old := parent.Value
			gone := e.marks(len(old.Array()), group, func(f *Field) int { return f.index })
			err := e.store(parent, record.Array(unmarked(e.values(len(gone))[:0], old.Array(), gone)), nil)
			parent.Value = old
			return err
		case inMap:
			entries := parent.Value.Map()
			if len(entries) == 0 {
				return nil
			}
			gone := e.marks(len(entries), group, (*Field).entryIndex)
			return e.store(parent, record.Map(unmarked(e.entries(len(gone))[:0], entries, gone)), nil)
		}
		return e.removeFields(group)
	})
}

// marks returns a byte for each of n members, which is 1 for those of the group.
func (e *Evaluator) marks(n int, group []*Field, index func(*Field) int) []byte {
	e.scratch = slices.Grow(e.scratch[:0], n)[:n]
	clear(e.scratch)
	for _, f := range group {
		if i := index(f); i >= 0 {
			e.scratch[i] = 1
		}
	}
	return e.scratch
}

func unmarked[T any](dst, all []T, marks []byte) []T {
	for i := range all {
		if marks[i] == 0 {
			dst = append(dst, all[i])
		}
	}
	return dst
}

func (e *Evaluator) removeFields(group []*Field) error {
	parent := group[0].parent
	old := parent.schema()
	if old == nil {
		return nil
	}
	gone := e.marks(len(old.Fields), group, func(f *Field) int { return f.indexIn(old) })
	if !slices.Contains(gone, 1) {
		return nil
	}
	e.schemas.begin(opRemove)
	e.schemas.edit = append(e.schemas.edit, gone...)
	s, err := e.schemas.get(old, nil, func() []record.Field { return unmarked(nil, old.Fields, gone) })
	if err != nil {
		return err
	}
	if r := parent.Value.Record(); r != nil {
		r.Values = unmarked(r.Values[:0], r.Values, gone)
	}
	return e.reshape(parent, s)
}

// reshape gives a field's record another schema. A null record has only its declared type,
// so that is changed, and the field is gone from the output even if no record has a value there.
func (e *Evaluator) reshape(f *Field, s *record.Schema) error {
	if r := f.Value.Record(); r != nil {
		r.Schema = s
		return nil
	}
	if f.place != inRecord || f.Type.Kind != record.KindRecord {
		return nil
	}
	f.Type = s.Type()
	outer := f.parent.schema()
	i := f.indexIn(outer)
	if i < 0 {
		return nil
	}
	e.schemas.begin(opRetype)
	e.schemas.note(i, "")
	retyped, err := e.schemas.get(outer, f.Type, func() []record.Field {
		fields := slices.Clone(outer.Fields)
		fields[i].Type = f.Type
		return fields
	})
	if err != nil {
		return err
	}
	return e.reshape(f.parent, retyped)
}
