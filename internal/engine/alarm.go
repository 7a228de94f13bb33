package engine

import (
	"sync"
	"sync/atomic"
)

// activity counts the tasks that are awake and the wake-ups that are on their way.
// Whoever hands over work counts the wake-up before going to rest, so zero means
// that nothing will happen unless it comes from outside.
type activity struct {
	count atomic.Int64
	quiet chan struct{}
}

func newActivity() *activity { return &activity{quiet: make(chan struct{}, 1)} }

func (a *activity) add(n int64) {
	if a.count.Add(n) == 0 {
		select {
		case a.quiet <- struct{}{}:
		default:
		}
	}
}

// alarm wakes one of the tasks that rest on it. A ring that finds none resting
// waits for the next.
type alarm struct {
	activity *activity
	rung     chan struct{}

	mu    sync.Mutex
	tasks int
}

func newAlarm(a *activity) *alarm { return &alarm{activity: a, rung: make(chan struct{}, 1)} }

func (a *alarm) ring() {
	if len(a.rung) > 0 {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.tasks > 0 && len(a.rung) == 0 {
		a.activity.add(1)
		a.rung <- struct{}{}
	}
}

// join adds a task, awake.
func (a *alarm) join() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.tasks++
	a.activity.add(1)
}

func (a *alarm) leave() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.tasks--; a.tasks == 0 && len(a.rung) > 0 {
		<-a.rung
		a.activity.add(-1)
	}
	a.activity.add(-1)
}
