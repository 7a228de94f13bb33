package exec

import (
	"bytes"
	"sort"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql/spill"
)

// Window adds the values of window functions to rows, which it sorts by partition and order.
type Window struct {
	Input            Operator
	Partition, Order []Key
	Calls            []WindowCall
	// Width is that of the rows that it gives.
	Width int
}

// WindowCall is a window function, or an aggregate over a frame.
type WindowCall struct {
	Call
	// Column is where its value goes.
	Column      int
	Frame       Frame
	IgnoreNulls bool
}

// Frame is the rows that a function sees.
type Frame struct {
	Rows       bool
	Start, End Bound
	Exclude    string
}

// Bound is one end of a frame. With no Side, it is the present row, or for a range its peers.
type Bound struct {
	Side      int
	Unbounded bool
	// Rows is the offset in a frame of rows.
	Rows int
	// In a range, Edge is computed from the present row and compared with the Value of the others.
	Edge, Value []Key
}

func (w *Window) Run(e *Env, emit Emit) error {
	p := &partition{Window: w, e: e, rows: e.Space.NewList(), out: make(Row, w.Width)}
	defer p.rows.Clear()
	var last []byte
	sorted := Sort{Input: w.Input, Keys: append(w.Partition[:len(w.Partition):len(w.Partition)], w.Order...)}
	err := sorted.Run(e, e.keyed(w.Partition, func(key []byte, row Row) error {
		if !bytes.Equal(key, last) {
			if err := p.flush(emit); err != nil {
				return err
			}
			last = append(last[:0], key...)
		}
		return p.rows.Add(row)
	}))
	if err != nil {
		return err
	}
	return p.flush(emit)
}

// partition walks the rows of one partition. It keeps its first error, and reads nulls from then on.
type partition struct {
	*Window
	e    *Env
	rows *spill.List
	err  error
	out  Row
	// at is the present row. Its peers are from first up to end, and are the so-manyth set of them.
	at, first, end, rank int
	key, other           []byte
}

func (p *partition) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *partition) row(i int) Row {
	row, err := p.rows.At(i)
	if err == nil {
		err = p.e.step()
	}
	if p.fail(err); p.err != nil {
		return make(Row, p.Width)
	}
	return row
}

func (p *partition) eval(eval Eval, i int) record.Value {
	v, err := eval(p.e, p.row(i))
	p.fail(err)
	return v
}

func (p *partition) keyOf(dst []byte, keys []Key, i int) []byte {
	key, _, err := p.e.appendKey(dst[:0], keys, p.row(i))
	p.fail(err)
	return key
}

func (p *partition) flush(emit Emit) error {
	defer p.rows.Clear()
	states := make([]windowState, len(p.Calls))
	for p.at, p.end, p.rank = 0, 0, 0; p.at < p.rows.Len() && p.err == nil; p.at++ {
		if p.at == p.end {
			p.findPeers()
		}
		copy(p.out, p.row(p.at))
		for i := range p.Calls {
			p.out[p.Calls[i].Column] = p.compute(&p.Calls[i], &states[i])
		}
		if p.err == nil {
			p.err = emit(p.out)
		}
	}
	return p.err
}

func (p *partition) findPeers() {
	p.first, p.rank, p.key = p.at, p.rank+1, p.keyOf(p.key, p.Order, p.at)
	for p.end++; p.end < p.rows.Len() && p.err == nil; p.end++ {
		if p.other = p.keyOf(p.other, p.Order, p.end); !bytes.Equal(p.key, p.other) {
			return
		}
	}
}

// frame returns where the present row's frame starts and ends. Neither ever moves back.
func (p *partition) frame(f *Frame, s *windowState) (start, end int) {
	s.start, s.end = p.bound(f, &f.Start, s.start, 0), p.bound(f, &f.End, s.end, 1)
	return s.start, max(s.start, s.end)
}

// bound searches on from where it was for the row before. past is 1 for the end of a frame.
func (p *partition) bound(f *Frame, b *Bound, from, past int) int {
	n := p.rows.Len()
	switch {
	case b.Unbounded:
		return n * past
	case f.Rows:
		return min(max(p.at+b.Side*b.Rows+past, 0), n)
	case b.Side == 0:
		return p.first + (p.end-p.first)*past
	}
	p.key = p.keyOf(p.key, b.Edge, p.at)
	for ; from < n && p.err == nil; from++ {
		if p.other = p.keyOf(p.other, b.Value, from); bytes.Compare(p.other, p.key) >= past {
			break
		}
	}
	return from
}

func (p *partition) excluded(f *Frame, i int) bool {
	peer := i >= p.first && i < p.end
	return f.Exclude == "ROW" && i == p.at || f.Exclude == "GROUP" && peer || f.Exclude == "TIES" && peer && i != p.at
}

// places numbers the rows that a function counts: all, or with IGNORE NULLS those whose argument is not null.
type places struct {
	all  bool
	rows []int
}

func (p *partition) places(c *WindowCall, s *windowState) *places {
	if s.places == nil {
		s.places = &places{all: !c.IgnoreNulls}
		for i := 0; c.IgnoreNulls && i < p.rows.Len() && p.err == nil; i++ {
			if !p.eval(c.Args[0], i).IsNull() {
				s.places.rows = append(s.places.rows, i)
			}
		}
	}
	return s.places
}

// before returns how many counted rows are before a row.
func (c *places) before(row int) int {
	if c.all {
		return row
	}
	return sort.SearchInts(c.rows, row)
}

func (c *places) row(place int) int {
	if c.all {
		return place
	}
	return c.rows[place]
}
