// Package exec runs plans. A plan is a tree of operators, each of which pushes its rows to the
// one above it. Plans are immutable: all that changes in a run is in an [Env] or on the stack.
package exec

import (
	"context"
	"errors"
	"time"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql/spill"
	"runnel.example/runnel/record/sql/types"
)

// Row is the values of one row.
type Row = []record.Value

// Emit takes a row, which it must not change and which is valid only during the call.
type Emit func(Row) error

// Operator gives rows.
type Operator interface {
	Run(e *Env, emit Emit) error
}

// Eval computes a value from a row.
type Eval func(e *Env, row Row) (record.Value, error)

// Tables gives the rows of the tables, by number. A table can be scanned any number of times, also at once.
type Tables interface {
	Scan(table int, emit Emit) error
}

// Env is one run of a plan.
type Env struct {
	Ctx    context.Context
	Tables Tables
	Space  *spill.Space
	// Slots has what parts of the plan keep for the length of the run.
	Slots []Slot
	// Stack has the arguments of the calls that are under way.
	Stack Row

	now   time.Time
	steps uint
}

// Slot is what one part of a plan keeps.
type Slot struct {
	// Row is the present row of a query, for its subqueries to read.
	Row   Row
	index *spill.Index
	round *spill.List
	memo  *memo
}

// Now returns the time, which stands still during a run.
func (e *Env) Now() time.Time {
	if e.now.IsZero() {
		e.now = time.Now().Truncate(time.Millisecond)
	}
	return e.now
}

// Close gives back what the slots hold.
func (e *Env) Close() {
	for _, s := range e.Slots {
		if s.index != nil {
			s.index.Close()
		}
		if s.memo != nil {
			s.memo.memory.Release()
		}
	}
}

// step is called in every loop that reads no input, so that a long one can be stopped.
func (e *Env) step() error {
	if e.steps++; e.steps%4096 != 0 {
		return nil
	}
	return e.Ctx.Err()
}

// EvalAll appends the values of some expressions.
func (e *Env) EvalAll(dst Row, evals []Eval, row Row) (Row, error) {
	for _, eval := range evals {
		v, err := eval(e, row)
		if err != nil {
			return dst, err
		}
		dst = append(dst, v)
	}
	return dst, nil
}

// holds reports whether a condition is true. No condition always is.
func (e *Env) holds(condition Eval, row Row) (bool, error) {
	if condition == nil {
		return true, nil
	}
	v, err := condition(e, row)
	return v.Bool() && err == nil, err
}

// Key is something that rows are matched, grouped or sorted by.
type Key struct {
	Eval                   Eval
	Type                   types.Type
	Descending, NullsFirst bool
}

// appendKey also reports whether any of the keys is null.
func (e *Env) appendKey(dst []byte, keys []Key, row Row) (key []byte, null bool, err error) {
	for i := range keys {
		k := &keys[i]
		v, err := k.Eval(e, row)
		if err != nil {
			return dst, false, err
		}
		dst, null = types.AppendSortKey(dst, k.Type, v, k.Descending, k.NullsFirst), null || v.IsNull()
	}
	return dst, null, nil
}

// enough ends a run early. Each is its own error, so that only the one who raised it takes it for success.
type enough struct{ _ byte }

func (*enough) Error() string { return "no more rows are needed" }

func (stop *enough) filter(err error) error {
	if errors.Is(err, stop) {
		return nil
	}
	return err
}
