package recordpath

import (
	"errors"
	"slices"

	"runnel.example/runnel/record"
)

// Rename gives the results of one path the names at the same indexes. It passes over the root,
// elements, entries and what the record lacks. The fields cannot be used afterwards.
func (e *Evaluator) Rename(fields []*Field, names []string) error {
	// One record's fields are renamed in one step even if // found others between them, so
	// that a new name may be the old one of a neighbour.
	order := e.order[:0]
	for i, f := range fields {
		if f.place == nowhere {
			return errNoPlace
		}
		if f.place == inRecord && f.index >= 0 && names[i] != f.Name {
			order = append(order, renaming{f, names[i], f.depth()})
		}
	}
	e.order = order
	defer clear(order)
	slices.SortStableFunc(order, func(a, b renaming) int { return b.depth - a.depth })
	for len(order) > 0 {
		n := 1
		for n < len(order) && order[n].parent == order[0].parent {
			n++
		}
		if err := e.renameFields(order[:n]); err != nil {
			return order[0].Fault(err)
		}
		order = order[n:]
	}
	return nil
}

type renaming struct {
	*Field
	to    string
	depth int
}

func (f *Field) depth() (n int) {
	for ; f.parent != nil; f = f.parent {
		n++
	}
	return n
}

func (e *Evaluator) renameFields(group []renaming) error {
	parent := group[0].parent
	old := parent.schema()
	e.schemas.begin(opRename)
	for _, f := range group {
		if f.to == "" {
			return errors.New("its new name is empty")
		}
		e.schemas.note(f.indexIn(old), f.to)
	}
	s, err := e.schemas.get(old, nil, func() []record.Field {
		fields := slices.Clone(old.Fields)
		for _, f := range group {
			if i := f.indexIn(old); i >= 0 {
				fields[i].Name = f.to
			}
		}
		return fields
	})
	if err != nil {
		return err
	}
	return e.reshape(parent, s)
}
