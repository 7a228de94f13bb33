package lane

import (
	"slices"

	"runnel.example/runnel/internal/store/flowfile"
)

// Copy returns a lane to Pop that starts with this one's first limit FlowFiles, and
// shares nothing with it. It reads nothing from disk until it is popped, and then
// passes over the runs that this one has used up and deleted meanwhile.
func (l *Lane) Copy(limit int64) *Lane {
	c := l.copyRuns(func(r *run) {
		if int64(len(r.next)) >= limit {
			r.next, r.unread = r.next[:limit], 0
		}
	})
	sorted := l.sorted[l.first:]
	resident := &Lane{order: l.order, sorted: slices.Clone(sorted[:min(int64(len(sorted)), limit)]), heap: slices.Clone(l.heap)}
	for range min(limit, int64(resident.resident())) {
		f, _ := resident.Pop() // only a run can fail
		c.Push(new(*f))
	}
	return c
}

// Spilled is like [Lane.Copy], for the FlowFiles that [Lane.Resident] does not see.
func (l *Lane) Spilled() *Lane {
	return l.copyRuns(func(r *run) { r.next = r.next[len(r.next)-1:] })
}

func (l *Lane) copyRuns(trim func(*run)) *Lane {
	c := &Lane{spool: l.spool, order: l.order, borrowed: true, detached: true}
	for _, original := range l.runs {
		r := new(*original)
		trim(r)
		r.next = slices.Clone(r.next)
		for i, f := range r.next {
			r.next[i] = new(*f)
		}
		c.addRun(r)
		c.count += r.len()
	}
	return c
}

// Resident returns a FlowFile in memory that matches, or nil.
func (l *Lane) Resident(match func(*flowfile.FlowFile) bool) *flowfile.FlowFile {
	lists := [][]*flowfile.FlowFile{l.sorted[l.first:], l.heap}
	for _, r := range l.runs {
		lists = append(lists, r.next)
	}
	for _, list := range lists {
		if i := slices.IndexFunc(list, match); i >= 0 {
			return list[i]
		}
	}
	return nil
}
