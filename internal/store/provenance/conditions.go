package provenance

import (
	"slices"
	"strings"

	"runnel.example/runnel/internal/store/attr"
	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/journal"
)

// condition asks for something of a FlowFile's state: an attribute, or else its size.
type condition struct {
	Term
	matches func(string) bool
	// byDefault says whether a FlowFile that does not store the attribute matches:
	// all have a path, a uuid and a filename.
	byDefault func(id uint64) bool
	sizes     *span

	// indexed means that the filters know where it can come to be met: where key
	// was written, or for the FlowFile whose uuid is the value.
	indexed bool
	key     key
	file    uint64
}

func (v *view) condition(t Term, matches func(string) bool) condition {
	c := condition{Term: t, matches: matches, indexed: t.isPlain(), key: attributeKey(t.Name, t.Value)}
	switch {
	case t.Name != flowfile.UUIDAttr && t.Name != flowfile.FilenameAttr:
		usual, has := new(flowfile.FlowFile).Attr(t.Name)
		always := has && matches(usual)
		c.indexed, c.byDefault = c.indexed && !always, func(uint64) bool { return always }
	case t.isPattern():
		c.byDefault = func(id uint64) bool {
			epoch, known := v.epoch(len(v.numbers)-1, id)
			return known && matches(flowfile.UUID(epoch, id))
		}
	default:
		if epoch, id, _ := flowfile.ParseUUID(strings.ToLower(t.Value)); matches(flowfile.UUID(epoch, id)) {
			c.file = v.resolve(t.Value)
		}
		c.byDefault = func(id uint64) bool { return id == c.file }
	}
	return c
}

// exactly asks for a value as it is written.
func (v *view) exactly(name, value string) condition {
	return v.condition(Term{Name: name, Value: value}, func(have string) bool { return have == value })
}

func (c *condition) isMet(id uint64, value string, stored bool) bool {
	if stored {
		return c.matches(value) != c.Inverse
	}
	return c.byDefault(id) != c.Inverse
}

// conditions are met as a mask, with a bit for each.
type conditions []condition

func bitIf(met bool, i int) uint64 {
	if met {
		return 1 << i
	}
	return 0
}

func (cs conditions) metBy(id uint64, attrs attr.Set, size int64) (met uint64) {
	for i := range cs {
		if c := &cs[i]; c.sizes != nil {
			met |= bitIf(c.sizes.has(uint64(size)), i)
		} else {
			value, ok := attrs.Get(c.Name)
			met |= bitIf(c.isMet(id, value, ok), i)
		}
	}
	return met
}

func (cs conditions) metAfter(op *step, met uint64) uint64 {
	for i := range cs {
		if c := &cs[i]; c.sizes != nil {
			if op.Rewritten {
				met = met&^(1<<i) | bitIf(c.sizes.has(uint64(op.Content.Length)), i)
			}
		} else if e, edited := op.Edits.Find(c.Name); edited {
			met = met&^(1<<i) | bitIf(c.isMet(op.file.ID, e.Value, !e.Removed), i)
		}
	}
	return met
}

// narrow drops the candidates in which no FlowFile can meet all the conditions. It also
// returns, by block, whether a FlowFile may come to meet one of them there.
func (cs conditions) narrow(c *cursor, candidates []int) (kept []int, starts []bool) {
	starts = make([]bool, len(c.blocks))
	for i := 0; i < len(cs) && len(candidates) > 0; i++ {
		var reach ranges
		for n := range c.blocks {
			switch b := &c.blocks[n]; {
			case !cs[i].indexed:
				starts[n] = true
			case cs[i].file != 0 && b.ids.has(cs[i].file) || c.mayHold(b, cs[i].key):
				starts[n], reach = true, append(reach, b.ids...)
			}
		}
		if reach = reach.merged(); cs[i].indexed {
			candidates = slices.DeleteFunc(candidates, func(n int) bool { return !c.blocks[n].ids.overlaps(reach) })
		}
	}
	return candidates, starts
}

// follow visits the records of some blocks in which a FlowFile may meet all the conditions.
// A filter knows only the block in which a value was written, so it goes back to the
// blocks that share FlowFiles with these, and follows those by id.
func (cs conditions) follow(c *cursor, window []int, starts []bool, visit func(r *record, meets func(*mark) bool)) {
	var wanted ranges
	for _, n := range window {
		wanted = append(wanted, c.blocks[n].ids...)
	}
	wanted = wanted.merged()
	f := follower{conditions: cs, all: 1<<len(cs) - 1, met: map[uint64]uint64{}}
	for n := 0; len(window) > 0; n++ {
		b, inWindow := &c.blocks[n], n == window[0]
		if inWindow {
			window = window[1:]
		}
		if !starts[n] && (len(f.met) == 0 || !b.ids.overlaps(f.ids)) || !inWindow && !b.ids.overlaps(wanted) {
			continue
		}
		more := c.visit(b, func(r *record) bool {
			if f.advance(r) && inWindow {
				visit(r, func(m *mark) bool { return f.meets(r, m) })
			}
			return true
		})
		if f.ids = f.ids.reduced(1024); !more {
			return
		}
	}
}

// follower tracks the live FlowFiles that meet any of the conditions.
type follower struct {
	conditions
	all   uint64
	met   map[uint64]uint64
	ids   ranges   // covers the keys of met
	after []uint64 // by operation of the current record
}

// advance applies a record, and reports whether any of its events may match.
func (f *follower) advance(r *record) bool {
	f.after = f.after[:0]
	for i := range r.ops {
		op := &r.ops[i]
		id := op.file.ID
		before := f.met[id]
		met := before
		if op.Whole {
			met = f.metBy(id, op.file.Attrs, op.file.Content.Length)
		}
		met = f.metAfter(op, met)
		if f.after = append(f.after, met); op.To == "" || r.Large != 0 {
			met = 0
		}
		switch met {
		case before:
		case 0:
			delete(f.met, id)
		default:
			f.met[id] = met
			f.ids.add(id)
		}
	}
	return len(r.forks) > 0 || slices.Contains(f.after, f.all)
}

func (f *follower) meets(r *record, m *mark) bool {
	op := &r.ops[m.op]
	switch {
	case !m.standIn:
		return f.after[m.op] == f.all
	case op.Origin == journal.Forked:
		return f.metBy(op.Parent, op.file.Attrs, 0) == f.all
	}
	return f.metBy(op.Parent, op.file.Attrs, op.file.Content.Length) == f.all
}
