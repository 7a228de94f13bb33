package control

import (
	"time"

	"runnel.example/runnel/component"
)

// What a group's keys in the state end with.
const targetSuffix, lastSuffix, movedSuffix = ".target", ".max", ".updatedAt"

// sequence is a group's state, for the time of a batch.
type sequence struct {
	group            *orderGroup
	target, last     int64
	movedAt          time.Time
	hasLast, changed bool
}

// load reports whether the state knows the group.
func (q *sequence) load(state component.State) (known bool) {
	id := q.group.id
	if q.target, known = storedInt(state, id+targetSuffix); !known {
		return false
	}
	if last, ok := storedInt(state, id+lastSuffix); ok {
		q.last, q.hasLast = last, true
	}
	millis, _ := storedInt(state, id+movedSuffix)
	q.movedAt = time.UnixMilli(millis)
	return true
}

// pass moves on past a number. The last one stays due, so FlowFiles that share it all succeed.
func (q *sequence) pass(order int64) {
	if q.target, q.changed = order, true; order < q.last {
		q.target++
	}
}

func (q *sequence) save(state component.State, now time.Time) {
	if !q.changed {
		return
	}
	id := q.group.id
	state.Set(id+targetSuffix, decimal(q.target))
	state.Set(id+movedSuffix, decimal(now.UnixMilli()))
	if q.hasLast {
		state.Set(id+lastSuffix, decimal(q.last))
	} else {
		state.Delete(id + lastSuffix)
	}
}

func (q *sequence) forget(state component.State) {
	for _, suffix := range [...]string{targetSuffix, lastSuffix, movedSuffix} {
		state.Delete(q.group.id + suffix)
	}
}
