package exec

import (
	"bytes"
	"encoding/binary"
	"slices"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql/function"
	"runnel.example/runnel/record/sql/spill"
	"runnel.example/runnel/record/sql/syntax"
	"runnel.example/runnel/record/sql/types"
)

// About what a group and an accumulator take, besides their values.
const (
	groupBytes       = 128
	accumulatorBytes = 80
)

// Call is a call of an aggregate.
type Call struct {
	function.Aggregate
	At       syntax.Pos
	Name     string
	Args     []Eval
	ArgTypes []types.Type
	Distinct bool
	Filter   Eval
	// Within is the order in which the aggregate must get its rows.
	Within []Key
}

// arguments appends a row's arguments, and reports whether the aggregate takes the row.
func (c *Call) arguments(e *Env, dst, row Row) (args Row, taken bool, err error) {
	if taken, err = e.holds(c.Filter, row); !taken {
		return dst, false, err
	}
	args, err = e.EvalAll(dst, c.Args, row)
	return args, err == nil && (c.TakesNulls || !slices.ContainsFunc(args, record.Value.IsNull)), err
}

func (c *Call) appendKey(key []byte, args Row) []byte {
	for i, t := range c.ArgTypes {
		key = types.AppendKey(key, t, args[i])
	}
	return key
}

func (c *Call) located(err error) error {
	if err == nil {
		return nil
	}
	return c.At.Errorf("%s: %w", c.Name, err)
}

// Group gives a row for each group: its keys, the number of its grouping set, and its aggregates.
// Groups come in the order of their first rows. Once memory is full, the rows of further groups are
// sorted on disk, and those groups follow one at a time.
type Group struct {
	Input Operator
	Keys  []Key
	// Sets says which keys each grouping set has.
	Sets  [][]bool
	Calls []Call
}

type group struct {
	// head is the keys and the number of the set.
	head         Row
	accumulators []function.Accumulator
}

// groups is the groups that are in memory.
type groups struct {
	*Group
	e      *Env
	memory spill.Account
	places map[string]int
	all    []group
	// seen and ordered hold arguments, each followed by its group and its call, for DISTINCT and WITHIN GROUP.
	seen      *spill.Set
	ordered   *spill.Sorter
	collected int
	args      Row
	key       []byte
}

func (g *Group) Run(e *Env, emit Emit) error {
	held := &groups{Group: g, e: e, memory: spill.Account{Space: e.Space}, places: map[string]int{}}
	defer held.clear()
	later := e.Space.NewSorter()
	defer later.Close()
	full := false
	var key []byte
	var values, head, spilled Row
	take := func(row Row, set int) error {
		key, head = binary.BigEndian.AppendUint16(key[:0], uint16(set)), head[:0]
		for i, inSet := range g.Sets[set] {
			if head = append(head, record.Null()); inSet {
				key, head[i] = types.AppendKey(key, g.Keys[i].Type, values[i]), values[i]
			}
		}
		at, known := held.places[string(key)]
		if !known {
			head = append(head, record.Long(int64(set)))
			if full = full || held.memory.Full(); full && slices.Contains(g.Sets[set], true) {
				spilled = append(append(spilled[:0], head...), row...)
				return later.Add(key, spilled)
			}
			at = held.open(key, head)
		}
		return held.add(at, row)
	}
	err := g.Input.Run(e, func(row Row) (err error) {
		values = values[:0]
		for i := range g.Keys {
			v, err := g.Keys[i].Eval(e, row)
			if values = append(values, v); err != nil {
				return err
			}
		}
		for set := 0; set < len(g.Sets) && err == nil; set++ {
			err = take(row, set)
		}
		return err
	})
	if err != nil {
		return err
	}
	if len(held.all) == 0 {
		// A total has its row even if there is nothing to add up.
		for set, keys := range g.Sets {
			if !slices.Contains(keys, true) {
				held.open(nil, append(make(Row, len(keys)), record.Long(int64(set))))
			}
		}
	}
	if err := held.flush(emit); err != nil {
		return err
	}
	return held.drain(later, emit)
}

func (gs *groups) drain(later *spill.Sorter, emit Emit) error {
	var last []byte
	width := len(gs.Keys) + 1
	err := later.Each(func(key []byte, row Row) error {
		if !bytes.Equal(key, last) {
			if err := gs.flush(emit); err != nil {
				return err
			}
			last = append(last[:0], key...)
			gs.open(nil, row[:width])
		}
		return gs.add(0, row[width:])
	})
	if err != nil {
		return err
	}
	return gs.flush(emit)
}

func (gs *groups) open(key []byte, head Row) int {
	g := group{spill.Clone(head), make([]function.Accumulator, len(gs.Calls))}
	for i := range gs.Calls {
		g.accumulators[i] = gs.Calls[i].New()
	}
	if key != nil {
		gs.places[string(key)] = len(gs.all)
	}
	gs.all = append(gs.all, g)
	gs.memory.Add(groupBytes + len(key) + spill.Size(head) + accumulatorBytes*len(gs.Calls))
	return len(gs.all) - 1
}

func (gs *groups) add(at int, row Row) error {
	for i := range gs.Calls {
		c := &gs.Calls[i]
		args, taken, err := c.arguments(gs.e, gs.args[:0], row)
		switch gs.args = args; {
		case !taken:
		case c.Distinct || c.Within != nil:
			err = gs.putOff(at, i, row)
		default:
			err = gs.accumulate(at, i, args)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// putOff takes the arguments of a call that must not get them as they come.
func (gs *groups) putOff(at, call int, row Row) (err error) {
	c := &gs.Calls[call]
	gs.args = append(gs.args, record.Long(int64(at)), record.Long(int64(call)))
	if c.Within == nil {
		return gs.addressed(gs.args)
	}
	if gs.key, _, err = gs.e.appendKey(gs.key[:0], c.Within, row); err != nil {
		return err
	}
	if gs.ordered == nil {
		gs.ordered = gs.e.Space.NewSorter()
	}
	return gs.ordered.Add(gs.key, gs.args)
}

func address(row Row) (at, call int, args Row) {
	n := len(row) - 2
	return int(row[n].Int()), int(row[n+1].Int()), row[:n]
}

func (gs *groups) addressed(row Row) error {
	at, call, args := address(row)
	if c := &gs.Calls[call]; c.Distinct {
		if gs.seen == nil {
			gs.seen = gs.e.Space.NewSet()
		}
		gs.key = c.appendKey(binary.AppendUvarint(binary.AppendUvarint(gs.key[:0], uint64(at)), uint64(call)), args)
		if first, err := gs.seen.Add(gs.key, row); !first {
			return err
		}
	}
	return gs.accumulate(at, call, args)
}

func (gs *groups) accumulate(at, call int, args Row) error {
	c := &gs.Calls[call]
	if c.Collects {
		size := spill.Size(args)
		gs.memory.Add(size)
		if gs.collected += size; gs.collected > record.MaxRecordBytes {
			return c.located(errTooMuchCollected)
		}
	}
	return c.located(gs.all[at].accumulators[call].Add(args))
}

// flush emits the groups and forgets them.
func (gs *groups) flush(emit Emit) error {
	defer gs.clear()
	if gs.ordered != nil {
		if err := gs.ordered.Each(func(_ []byte, row Row) error { return gs.addressed(row) }); err != nil {
			return err
		}
	}
	if gs.seen != nil {
		if err := gs.seen.Rest(func(row Row) error { return gs.accumulate(address(row)) }); err != nil {
			return err
		}
	}
	for _, g := range gs.all {
		gs.args = append(gs.args[:0], g.head...)
		for i, accumulator := range g.accumulators {
			v, err := accumulator.Result()
			if gs.args = append(gs.args, v); err != nil {
				return gs.Calls[i].located(err)
			}
		}
		if err := emit(gs.args); err != nil {
			return err
		}
	}
	return gs.e.step()
}

func (gs *groups) clear() {
	if gs.memory.Release(); gs.seen != nil {
		gs.seen.Close()
	}
	if gs.ordered != nil {
		gs.ordered.Close()
	}
	gs.places, gs.all, gs.seen, gs.ordered, gs.collected = nil, nil, nil, nil, 0
}
