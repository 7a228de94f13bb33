package exec

import "runnel.example/runnel/record/sql/spill"

// nullKey is where an index has the rows with a null in their key, which equal nothing.
var nullKey = []byte{0}

// index reads an operator into an index, which the caller must close.
func (e *Env) index(input Operator, keys []Key, widen func(Row) Row) (*spill.Index, error) {
	index := e.Space.NewIndex()
	var key []byte
	err := input.Run(e, func(row Row) (err error) {
		var null bool
		if key, null, err = e.appendKey(key[:0], keys, widen(row)); err != nil {
			return err
		} else if null {
			return index.Add(nullKey, row)
		}
		return index.Add(key, row)
	})
	if err == nil {
		err = index.Seal()
	}
	if err != nil {
		index.Close()
		return nil, err
	}
	return index, nil
}

// Join pairs the rows of Left, in their order, with those of Right that have the same keys and meet
// the condition. Every expression reads the joined row.
type Join struct {
	Left, Right           Operator
	LeftWidth, RightWidth int
	LeftKeys, RightKeys   []Key
	Condition             Eval
	// KeepLeft and KeepRight also give the rows of that side that pair with none.
	KeepLeft, KeepRight bool
	// Lateral runs Right again for each row of Left, which it finds in Slot. It has no keys.
	Lateral bool
	Slot    int
}

func (j *Join) Run(e *Env, emit Emit) error {
	joined := make(Row, j.LeftWidth+j.RightWidth)
	left, right := joined[:j.LeftWidth], joined[j.LeftWidth:]
	var index *spill.Index
	var rightPaired []bool
	if !j.Lateral {
		var err error
		index, err = e.index(j.Right, j.RightKeys, func(row Row) Row { copy(right, row); return joined })
		if err != nil {
			return err
		}
		defer index.Close()
		if j.KeepRight {
			rightPaired = make([]bool, index.Len())
		}
	}
	var key []byte
	var paired bool
	pair := func(number int, row Row) error {
		copy(right, row)
		if err := e.step(); err != nil {
			return err
		}
		if ok, err := e.holds(j.Condition, joined); !ok {
			return err
		}
		if paired = true; j.KeepRight {
			rightPaired[number] = true
		}
		return emit(joined)
	}
	pairLateral := func(row Row) error { return pair(0, row) }
	err := j.Left.Run(e, func(row Row) (err error) {
		copy(left, row)
		var null bool
		if paired = false; j.Lateral {
			e.Slots[j.Slot].Row = left
			err = j.Right.Run(e, pairLateral)
		} else if key, null, err = e.appendKey(key[:0], j.LeftKeys, joined); err == nil && !null {
			err = index.Find(key, pair)
		}
		if err != nil || paired || !j.KeepLeft {
			return err
		}
		clear(right)
		return emit(joined)
	})
	if err != nil || !j.KeepRight {
		return err
	}
	clear(left)
	return index.Each(func(number int, row Row) error {
		if copy(right, row); rightPaired[number] {
			return nil
		}
		return emit(joined)
	})
}

// Lookup is for an input that would otherwise be read again for each row of an outer query. It
// reads it once in a run, and gives the rows whose Keys equal the Probes, which read outer rows.
type Lookup struct {
	Input        Operator
	Slot         int
	Keys, Probes []Key
}

func (l *Lookup) index(e *Env) (_ *spill.Index, err error) {
	slot := &e.Slots[l.Slot]
	if slot.index == nil {
		slot.index, err = e.index(l.Input, l.Keys, func(row Row) Row { return row })
	}
	return slot.index, err
}

func (l *Lookup) Run(e *Env, emit Emit) error {
	index, err := l.index(e)
	if err != nil {
		return err
	}
	key, null, err := e.appendKey(nil, l.Probes, nil)
	if err != nil || null {
		return err
	}
	return index.Find(key, e.unnumbered(emit))
}

func (e *Env) unnumbered(emit Emit) func(int, Row) error {
	return func(_ int, row Row) error {
		if err := e.step(); err != nil {
			return err
		}
		return emit(row)
	}
}
