package provenance

import (
	"cmp"
	"slices"
	"sort"

	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/journal"
)

// idBits is how many bits of an event's id lie below its record's position.
const idBits = 8

// FirstID is the lowest id that an event of the record at a journal position can have.
func FirstID(position uint64) uint64 { return position << idBits }

// record is one decoded record and its events. It reuses its memory.
type record struct {
	journal.Record
	seq       uint64
	component Component
	ops       []step
	marks     []mark
	// afterGap means that the block read before it was damaged.
	afterGap bool

	decoder      journal.Decoder
	reported     []journal.Event
	forks, joins []link // in order of relative
	places       map[uint64]int
}

// step is an operation with its own copy of the FlowFile. Unless the operation is
// Whole, only the id is known until a replay fills in the rest.
type step struct {
	journal.Op
	file flowfile.FlowFile
	// recorded means that it has an event, and so needs no ATTRIBUTES_MODIFIED.
	recorded bool
}

// link ties an operation to its parent, or to what it was merged into.
type link struct {
	relative uint64
	origin   journal.Origin
	op       int
}

// mark is an event without the state of its FlowFile.
type mark struct {
	journal.Event
	op       int
	children []link
	joins    bool
	// standIn means that the record has no operation on the parent of a FORK, CLONE or
	// REPLAY, or on what is noted. op is then the first child's, which shows what the parent passed on.
	standIn bool
}

func (r *record) decode(seq uint64, body []byte) error {
	if err := r.decoder.Begin(body, &r.Record); err != nil {
		return err
	}
	r.seq, r.ops, r.reported, r.forks, r.joins = seq, r.ops[:0], r.reported[:0], r.forks[:0], r.joins[:0]
	for n := 0; ; n++ {
		r.ops = slices.Grow(r.ops, 1)
		op := &r.ops[:n+1][n]
		if !r.decoder.Next(&op.Op) {
			break
		}
		r.ops, op.file, op.recorded = r.ops[:n+1], *op.File, false
		if start := len(r.reported); len(op.Events) > 0 {
			r.reported = append(r.reported, op.Events...)
			op.Events = r.reported[start:]
		}
		if hasParent(&op.Op) {
			r.forks = append(r.forks, link{op.Parent, op.Origin, n})
		}
		if op.MergedInto != 0 {
			r.joins = append(r.joins, link{op.MergedInto, journal.Joined, n})
		}
	}
	slices.SortFunc(r.forks, compareLinks)
	slices.SortFunc(r.joins, compareLinks)
	return r.decoder.Err()
}

func hasParent(op *journal.Op) bool {
	return op.Origin == journal.Forked || op.Origin == journal.Cloned || isAboutParent(op)
}

// isAboutParent reports whether an operation's one event is on its parent.
func isAboutParent(op *journal.Op) bool {
	return op.Origin == journal.Replayed || op.Origin == journal.Noted
}

func compareLinks(a, b link) int {
	return cmp.Or(cmp.Compare(a.relative, b.relative), cmp.Compare(a.origin, b.origin), cmp.Compare(a.op, b.op))
}

// members returns the operations that were merged into a FlowFile.
func (r *record) members(joined uint64) []link {
	rest := r.joins[sort.Search(len(r.joins), func(i int) bool { return r.joins[i].relative >= joined }):]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].relative > joined })]
}

// eventID numbers the events within the positions that the record takes: one for
// each operation and one of its own.
func (r *record) eventID(n int) uint64 {
	return FirstID(r.seq) + uint64(min(n, (len(r.ops)+1)<<idBits-1))
}

// subject is the id of the FlowFile that an event is recorded on.
func (r *record) subject(m *mark) uint64 {
	if m.standIn {
		return r.ops[m.op].Parent
	}
	return r.ops[m.op].file.ID
}

// known reports whether a replay has found the state that the n-th event needs.
func (r *record) known(n int) bool { return r.ops[r.marks[n].op].Whole }

// derive lists the events. Arrivals come first, then forks and joins, then the
// rest, so that none precedes the event that made its FlowFile. Ids follow from
// this order, which makes it part of the format.
func (r *record) derive() {
	r.marks = r.marks[:0]
	for i := range r.ops {
		if r.ops[i].Origin == journal.Created {
			r.deriveArrival(i)
		}
	}
	r.deriveKinship()
	for i := range r.ops {
		r.deriveChanges(i)
	}
}

func (r *record) add(op int, e journal.Event) {
	r.marks, r.ops[op].recorded = append(r.marks, mark{Event: e, op: op}), true
}

func isArrival(op *step, e journal.Event) bool {
	return op.Origin == journal.Created && (e.Type == Receive || e.Type == Create)
}

func (r *record) deriveArrival(i int) {
	op := &r.ops[i]
	for _, e := range op.Events {
		if isArrival(op, e) {
			r.add(i, e)
		}
	}
	if !op.recorded {
		r.add(i, journal.Event{Type: Create})
	}
}

func (r *record) deriveKinship() {
	start := len(r.marks)
	if r.places == nil {
		r.places = map[uint64]int{}
	}
	clear(r.places)
	for i := range r.ops {
		op := &r.ops[i]
		if len(r.forks) > 0 {
			r.places[op.file.ID] = i
		}
		if op.Origin == journal.Joined {
			r.marks = append(r.marks, mark{Event: journal.Event{Type: Join}, op: i, joins: true})
		}
		op.recorded = op.recorded || op.Origin != journal.Existing || op.MergedInto != 0
	}
	for rest := r.forks; len(rest) > 0; {
		first, n := rest[0], 1
		if op := &r.ops[first.op]; isAboutParent(&op.Op) {
			r.deriveAboutParent(rest[:1])
			rest = rest[1:]
			continue
		}
		for n < len(rest) && rest[n].relative == first.relative && rest[n].origin == first.origin {
			n++
		}
		m := mark{Event: journal.Event{Type: Fork}, op: first.op, children: rest[:n], standIn: true}
		if first.origin == journal.Cloned {
			m.Type = Clone
		}
		if parent, ok := r.places[first.relative]; ok {
			m.op, m.standIn, r.ops[parent].recorded = parent, false, true
		}
		r.marks, rest = append(r.marks, m), rest[n:]
	}
	// A FlowFile's id is higher than those of its parents.
	slices.SortStableFunc(r.marks[start:], func(a, b mark) int { return cmp.Compare(r.subject(&a), r.subject(&b)) })
}

func (r *record) deriveAboutParent(child []link) {
	op := &r.ops[child[0].op]
	m := mark{op: child[0].op, standIn: true}
	if op.Origin == journal.Replayed {
		m.children = child
	}
	if len(op.Events) > 0 {
		m.Event = op.Events[0]
		r.marks = append(r.marks, m)
	}
}

func (r *record) deriveChanges(i int) {
	op := &r.ops[i]
	if isAboutParent(&op.Op) {
		return
	}
	end := journal.Event{Type: Drop}
	for _, e := range op.Events {
		switch {
		case isArrival(op, e):
		case e.Type == Drop && op.To == "":
			end, op.recorded = e, true
		default:
			r.add(i, e)
		}
	}
	if op.Rewritten {
		r.add(i, journal.Event{Type: ContentModified})
	}
	// The edit of a retry is only the count of its attempts.
	if op.Edits != "" && !op.recorded && !op.Retried {
		r.add(i, journal.Event{Type: AttributesModified})
	}
	if op.Expired {
		end.Type = Expire
	}
	if op.To == "" {
		r.add(i, end)
	}
}
