package control

import (
	"container/heap"
	"time"
)

// agenda says which of many groups needs attention next, without a look at the others.
type agenda[T any] struct{ entries appointments[T] }

// appointment is a group's place in an agenda. The group embeds it.
type appointment[T any] struct {
	group T
	due   time.Time
	place int // 1 + its index, or 0 while it is not in the agenda
}

func (a *agenda[T]) set(entry *appointment[T], due time.Time) {
	if entry.due = due; entry.place == 0 {
		heap.Push(&a.entries, entry)
	} else {
		heap.Fix(&a.entries, entry.place-1)
	}
}

func (a *agenda[T]) remove(entry *appointment[T]) {
	if entry.place != 0 {
		heap.Remove(&a.entries, entry.place-1)
	}
}

// takeDue removes and returns the first group, if its time has come.
func (a *agenda[T]) takeDue(now time.Time) (group T, ok bool) {
	if len(a.entries) == 0 || a.entries[0].due.After(now) {
		return group, false
	}
	return heap.Pop(&a.entries).(*appointment[T]).group, true
}

// next is the first time in the agenda, or the zero time.
func (a *agenda[T]) next() time.Time {
	if len(a.entries) == 0 {
		return time.Time{}
	}
	return a.entries[0].due
}

// appointments implements [heap.Interface].
type appointments[T any] []*appointment[T]

func (a *appointments[T]) Len() int           { return len(*a) }
func (a *appointments[T]) Less(i, j int) bool { return (*a)[i].due.Before((*a)[j].due) }

func (a *appointments[T]) Swap(i, j int) {
	all := *a
	all[i], all[j] = all[j], all[i]
	all[i].place, all[j].place = i+1, j+1
}

func (a *appointments[T]) Push(x any) {
	entry := x.(*appointment[T])
	*a = append(*a, entry)
	entry.place = len(*a)
}

func (a *appointments[T]) Pop() any {
	all, last := *a, len(*a)-1
	entry := all[last]
	all[last], entry.place, *a = nil, 0, all[:last]
	return entry
}
