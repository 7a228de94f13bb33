package transfer

import (
	"slices"
	"sync"
)

// Locks keeps the tasks of a processor from working on one name at once. The zero value is ready.
type Locks struct {
	mu       sync.Mutex
	released sync.Cond
	held     map[string]bool
}

// Lock takes all the names together, so no two callers can each wait for the other.
func (l *Locks) Lock(names ...string) (unlock func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.held == nil {
		l.held, l.released.L = map[string]bool{}, &l.mu
	}
	for slices.ContainsFunc(names, func(name string) bool { return l.held[name] }) {
		l.released.Wait()
	}
	for _, name := range names {
		l.held[name] = true
	}
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		for _, name := range names {
			delete(l.held, name)
		}
		l.released.Broadcast()
	}
}
