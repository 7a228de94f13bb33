package provenance

import (
	"slices"

	"runnel.example/runnel/internal/store/attr"
	"runnel.example/runnel/internal/store/flowfile"
)

// condition asks for one value of an attribute.
type condition struct {
	name, value string
	key         key
	// A FlowFile that does not store the attribute may have the value by default:
	// any of them for the path, and the one with this id for a uuid.
	anyByDefault bool
	byDefault    uint64
}

func (v *view) condition(name, value string) condition {
	c := condition{name: name, value: value, key: attributeKey(name, value)}
	if name == flowfile.UUIDAttr || name == flowfile.FilenameAttr {
		if epoch, id, _ := flowfile.ParseUUID(value); flowfile.UUID(epoch, id) == value {
			c.byDefault = v.resolve(value)
		}
	} else if usual, ok := new(flowfile.FlowFile).Attr(name); ok {
		c.anyByDefault = usual == value
	}
	return c
}

func (c *condition) isMet(id uint64, value string, stored bool) bool {
	if stored {
		return value == c.value
	}
	return c.anyByDefault || id == c.byDefault
}

// mayStartIn reports whether a FlowFile may come to meet the condition in a block.
func (c *condition) mayStartIn(cur *cursor, b *block) bool {
	return c.anyByDefault || c.byDefault != 0 && b.ids.has(c.byDefault) || cur.mayHold(b, c.key)
}

// conditions are met as a mask, with a bit for each.
type conditions []condition

func (cs conditions) metBy(id uint64, attrs attr.Set) (met uint64) {
	for i := range cs {
		if value, ok := attrs.Get(cs[i].name); cs[i].isMet(id, value, ok) {
			met |= 1 << i
		}
	}
	return met
}

func (cs conditions) metAfter(op *step, met uint64) uint64 {
	for i := range cs {
		if e, edited := op.Edits.Find(cs[i].name); !edited {
			continue
		} else if met &^= 1 << i; cs[i].isMet(op.file.ID, e.Value, !e.Removed) {
			met |= 1 << i
		}
	}
	return met
}

// follow visits a segment's records, up to those of the block last, in which a
// FlowFile may meet all the conditions. A filter knows only the block in which a
// value was written, so from there the FlowFile is followed by its id.
func (cs conditions) follow(c *cursor, last *block, visit func(r *record, meets func(*mark) bool)) {
	starts := make([]bool, len(c.blocks))
	for i := range cs {
		anywhere := false
		for n := range c.blocks {
			if cs[i].mayStartIn(c, &c.blocks[n]) {
				starts[n], anywhere = true, true
			}
		}
		if !anywhere {
			return
		}
	}
	f := follower{conditions: cs, all: 1<<len(cs) - 1, met: map[uint64]uint64{}}
	each := func(r *record) bool {
		if f.advance(r) {
			visit(r, func(m *mark) bool { return f.meets(r, m) })
		}
		return true
	}
	for n := range c.blocks {
		b := &c.blocks[n]
		if starts[n] || len(f.met) > 0 && b.ids.overlaps(f.ids) {
			if !c.visit(b, each) {
				return
			}
			f.ids = f.ids.reduced(1024)
		}
		if b == last {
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
			met = f.metBy(id, op.file.Attrs)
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
	if op := &r.ops[m.op]; m.standIn {
		return f.metBy(op.Parent, op.file.Attrs) == f.all
	}
	return f.after[m.op] == f.all
}
