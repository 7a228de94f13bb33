package exec

import (
	"fmt"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql/spill"
	"runnel.example/runnel/record/sql/syntax"
)

// Exists gives whether a query has a row.
func Exists(query Operator) Eval {
	return func(e *Env, _ Row) (record.Value, error) {
		found, stop := false, new(enough)
		err := query.Run(e, func(Row) error { found = true; return stop })
		return record.Bool(found), stop.filter(err)
	}
}

// Scalar gives the value of a query's one row, or null if it has none.
func Scalar(at syntax.Pos, query Operator) Eval {
	return func(e *Env, _ Row) (record.Value, error) {
		found, result := false, record.Null()
		err := query.Run(e, func(row Row) error {
			if found {
				return at.Errorf("the subquery stands for one value, but gives more than one row")
			}
			found, result = true, row[0].Clone()
			return nil
		})
		return result, err
	}
}

// Collect gives a query's values as an array.
func Collect(at syntax.Pos, query Operator) Eval {
	return func(e *Env, _ Row) (record.Value, error) {
		var elements Row
		size := 0
		err := query.Run(e, func(row Row) error {
			if size += spill.Size(row); size > record.MaxRecordBytes {
				return at.Errorf("%w", errTooMuchCollected)
			}
			elements = append(elements, row[0].Clone())
			return nil
		})
		return record.Array(elements), err
	}
}

var errTooMuchCollected = fmt.Errorf("the values that are collected take more than %d MB", record.MaxRecordBytes>>20)

type memo struct {
	memory  spill.Account
	results map[string]record.Value
	key     []byte
}

// Remembered evaluates a subquery once for each set of values of the outer columns that it reads, as far as memory allows.
func Remembered(slot int, outer []Eval, subquery Eval) Eval {
	return func(e *Env, row Row) (_ record.Value, err error) {
		m := e.Slots[slot].memo
		if m == nil {
			m = &memo{memory: spill.Account{Space: e.Space}, results: map[string]record.Value{}}
			e.Slots[slot].memo = m
		}
		base := len(e.Stack)
		e.Stack, err = e.EvalAll(e.Stack, outer, row)
		m.key, e.Stack = e.Space.Encode(m.key[:0], e.Stack[base:]), e.Stack[:base]
		if v, known := m.results[string(m.key)]; known || err != nil {
			return v, err
		}
		v, err := subquery(e, row)
		if m.memory.Full() {
			m.memory.Release()
			clear(m.results)
		}
		m.results[string(m.key)] = v
		m.memory.Add(len(m.key) + spill.Size(Row{v}) + groupBytes)
		return v, err
	}
}

// Some gives whether some values compare as wanted with any row of a query, or null if nulls leave that open.
type Some struct {
	Values []Eval
	Query  Operator
	// Test compares the values with a row.
	Test func(values, row Row) record.Value
	// Lookup, if it is set, stands in for Query when the test is for equality. Its Probes read the values.
	Lookup *Lookup
}

// Eval is an [Eval].
func (s Some) Eval(e *Env, row Row) (record.Value, error) {
	values, err := e.EvalAll(nil, s.Values, row)
	if err != nil {
		return record.Value{}, err
	}
	result, stop := record.Bool(false), new(enough)
	// Once no row can be equal, the first that leaves it open settles it.
	cannotBeTrue := false
	test := func(row Row) error {
		if v := s.Test(values, row); v.Bool() || v.IsNull() {
			if result = v; v.Bool() || cannotBeTrue {
				return stop
			}
		}
		return nil
	}
	if s.Lookup == nil {
		err = s.Query.Run(e, test)
		return result, stop.filter(err)
	}
	index, err := s.Lookup.index(e)
	if err != nil {
		return result, err
	}
	key, null, err := e.appendKey(nil, s.Lookup.Probes, values)
	if cannotBeTrue = true; err == nil && null {
		err = index.Each(e.unnumbered(test))
	} else if err == nil {
		if err = index.Find(key, e.unnumbered(test)); err == nil {
			err = index.Find(nullKey, e.unnumbered(test))
		}
	}
	return result, stop.filter(err)
}

// Extremes gives the least and the greatest value of a query, and null if it has one. Comparing with those is comparing with all.
type Extremes struct {
	Input   Operator
	Compare func(a, b record.Value) int
}

func (x Extremes) Run(e *Env, emit Emit) error {
	var least, greatest, null Row
	err := x.Input.Run(e, func(row Row) error {
		switch {
		case row[0].IsNull():
			null = Row{row[0]}
		case least == nil:
			least = spill.Clone(row)
			greatest = least
		case x.Compare(row[0], least[0]) < 0:
			least = spill.Clone(row)
		case x.Compare(row[0], greatest[0]) > 0:
			greatest = spill.Clone(row)
		}
		return nil
	})
	for _, row := range []Row{least, greatest, null} {
		if err == nil && row != nil {
			err = emit(row)
		}
	}
	return err
}
