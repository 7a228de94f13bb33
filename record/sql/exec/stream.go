package exec

import (
	"slices"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql/function"
)

// Scan gives the rows of a table.
type Scan struct{ Table int }

func (s Scan) Run(e *Env, emit Emit) error { return e.Tables.Scan(s.Table, emit) }

// Values gives rows that are written out.
type Values [][]Eval

func (v Values) Run(e *Env, emit Emit) (err error) {
	var row Row
	for _, evals := range v {
		if row, err = e.EvalAll(row[:0], evals, nil); err != nil {
			return err
		}
		if err := emit(row); err != nil {
			return err
		}
	}
	return nil
}

// Filter keeps the rows for which a condition is true.
type Filter struct {
	Input     Operator
	Condition Eval
}

func (f Filter) Run(e *Env, emit Emit) error {
	return f.Input.Run(e, func(row Row) error {
		if v, err := f.Condition(e, row); err != nil || !v.Bool() {
			return err
		}
		return emit(row)
	})
}

// Project computes a row from each row.
type Project struct {
	Input   Operator
	Columns []Eval
}

func (p Project) Run(e *Env, emit Emit) error {
	out := make(Row, len(p.Columns))
	return p.Input.Run(e, func(row Row) error {
		if _, err := e.EvalAll(out[:0], p.Columns, row); err != nil {
			return err
		}
		return emit(out)
	})
}

// Limit skips Offset rows and then gives Count, or all if that is negative. It reads no more than it needs.
type Limit struct {
	Input         Operator
	Offset, Count int64
}

func (l Limit) Run(e *Env, emit Emit) error {
	if l.Count == 0 {
		return nil
	}
	stop, given := new(enough), -l.Offset
	return stop.filter(l.Input.Run(e, func(row Row) error {
		if given++; given <= 0 {
			return nil
		}
		if err := emit(row); err != nil || given != l.Count {
			return err
		}
		return stop
	}))
}

// Concat gives the rows of one operator after those of another.
type Concat []Operator

func (c Concat) Run(e *Env, emit Emit) error {
	for _, input := range c {
		if err := input.Run(e, emit); err != nil {
			return err
		}
	}
	return nil
}

// Unnest gives the elements of some arrays side by side, until the longest ends.
type Unnest struct {
	Collections []Collection
	Ordinality  bool
}

// Collection is an array, or a map, which gives a key and a value.
type Collection struct {
	Eval  Eval
	IsMap bool
	// Fields, if there are any, are taken from each element in its place.
	Fields []string
}

func (u Unnest) Run(e *Env, emit Emit) error {
	longest, elements := 0, make([]Row, len(u.Collections))
	for i, c := range u.Collections {
		v, err := c.Eval(e, nil)
		if err != nil {
			return err
		}
		if !c.IsMap {
			elements[i] = function.Elements(v)
			longest = max(longest, len(elements[i]))
			continue
		}
		for _, entry := range v.Map() {
			elements[i] = append(elements[i], record.String(entry.Key), entry.Value)
		}
		longest = max(longest, len(v.Map()))
	}
	var row Row
	for at := range longest {
		row = row[:0]
		for i, c := range u.Collections {
			row = c.appendElement(row, elements[i], at)
		}
		if u.Ordinality {
			row = append(row, record.Int(int32(at+1)))
		}
		if err := emit(row); err != nil {
			return err
		}
	}
	return nil
}

func (c Collection) appendElement(row, elements Row, at int) Row {
	element := func(i int) record.Value {
		if i < len(elements) {
			return elements[i]
		}
		return record.Null()
	}
	switch {
	case c.IsMap:
		return append(row, element(2*at), element(2*at+1))
	case c.Fields == nil:
		return append(row, element(at))
	}
	row = slices.Grow(row, len(c.Fields))
	for _, name := range c.Fields {
		row = append(row, function.Member(element(at), name))
	}
	return row
}
