package exec

import (
	"bytes"
	"errors"
	"fmt"
)

// Sort orders rows, keeping the order of equal ones.
type Sort struct {
	Input Operator
	Keys  []Key
	// Keep, if it is positive, is how many of the first rows are wanted.
	Keep int64
}

func (s Sort) Run(e *Env, emit Emit) error {
	sorter := e.Space.NewSorter()
	defer sorter.Close()
	sorter.Keep = s.Keep
	if err := s.Input.Run(e, e.keyed(s.Keys, sorter.Add)); err != nil {
		return err
	}
	return sorter.Each(func(_ []byte, row Row) error {
		if err := e.step(); err != nil {
			return err
		}
		return emit(row)
	})
}

// keyed returns what passes rows on with their keys.
func (e *Env) keyed(keys []Key, take func(key []byte, row Row) error) Emit {
	var key []byte
	return func(row Row) (err error) {
		if key, _, err = e.appendKey(key[:0], keys, row); err != nil {
			return err
		}
		return take(key, row)
	}
}

// Distinct gives the first row of each key.
type Distinct struct {
	Input Operator
	Keys  []Key
}

func (d Distinct) Run(e *Env, emit Emit) error {
	set := e.Space.NewSet()
	defer set.Close()
	err := d.Input.Run(e, e.keyed(d.Keys, func(key []byte, row Row) error {
		if first, err := set.Add(key, row); !first {
			return err
		}
		return emit(row)
	}))
	if err != nil {
		return err
	}
	return set.Rest(emit)
}

// Match is INTERSECT ALL, which gives the rows of Left that find a row of Right to pair off with, or EXCEPT ALL, which gives the others.
type Match struct {
	Left, Right Operator
	Keys        []Key
	Except      bool
}

func (m Match) Run(e *Env, emit Emit) error {
	// A key has its rows from the right, which are empty, before those from the left.
	sorter := e.Space.NewSorter()
	defer sorter.Close()
	if err := m.Right.Run(e, e.keyed(m.Keys, func(key []byte, _ Row) error { return sorter.Add(key, nil) })); err != nil {
		return err
	}
	if err := m.Left.Run(e, e.keyed(m.Keys, sorter.Add)); err != nil {
		return err
	}
	var last []byte
	unpaired := 0
	return sorter.Each(func(key []byte, row Row) error {
		if !bytes.Equal(key, last) {
			last, unpaired = append(last[:0], key...), 0
		}
		if len(row) == 0 {
			unpaired++
		} else if unpaired--; unpaired < 0 == m.Except {
			return emit(row)
		}
		return e.step()
	})
}

// MaxRounds is how often the step of a recursive query may be repeated.
const MaxRounds = 1_000_000

// Recursive gives the rows of Seed, and then of Step for as long as that gives any. Step reads
// the rows of the round before from [Previous].
type Recursive struct {
	Seed, Step Operator
	Slot       int
	// Distinct has the keys of a UNION without ALL.
	Distinct []Key
}

// Previous gives the rows of the last round of a [Recursive].
type Previous struct{ Slot int }

func (p Previous) Run(e *Env, emit Emit) error { return e.Slots[p.Slot].round.Each(emit) }

func (r Recursive) Run(e *Env, emit Emit) error {
	previous, next, seen := e.Space.NewList(), e.Space.NewList(), e.Space.NewSet()
	defer previous.Clear()
	defer next.Clear()
	defer seen.Close()
	take := e.keyed(r.Distinct, func(key []byte, row Row) error {
		if r.Distinct != nil {
			if first, err := seen.Add(key, nil); seen.PutOff() {
				return errors.New("the rows of a recursive UNION do not fit in memory; UNION ALL has no such limit")
			} else if !first {
				return err
			}
		}
		if err := next.Add(row); err != nil {
			return err
		}
		return emit(row)
	})
	input := r.Seed
	for range MaxRounds {
		if err := input.Run(e, take); err != nil || next.Len() == 0 {
			return err
		}
		if err := e.Ctx.Err(); err != nil {
			return err
		}
		previous.Clear()
		previous, next, input = next, previous, r.Step
		e.Slots[r.Slot].round = previous
	}
	return fmt.Errorf("a recursive query has not ended after %d rounds", MaxRounds)
}
