package session

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"sync"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/journal"
)

// StateName is the name of the store's map for one scope of a component.
func StateName(componentID string, scope component.Scope) string {
	return componentID + "/" + string(scope)
}

type stateKey struct{ name, key string }

// stateChanges is what a batch has done to state, in order.
type stateChanges struct {
	list   []journal.StateChange
	last   map[stateKey]int
	scopes map[component.Scope]*state
	locked bool
}

func (c *stateChanges) add(change journal.StateChange) {
	if c.last == nil {
		c.last = map[stateKey]int{}
	}
	c.last[stateKey{change.Map, change.Key}] = len(c.list)
	c.list = append(c.list, change)
}

// keep forgets the changes outside a range.
func (c *stateChanges) keep(from, to int) {
	if to-from == len(c.list) {
		return
	}
	kept := c.list[from:to]
	c.list, c.last = nil, nil
	for _, change := range kept {
		c.add(change)
	}
}

// latest returns the last change to each key among the first n.
func (c *stateChanges) latest(n int) (changes []journal.StateChange) {
	for i, change := range c.list[:n] {
		if last := c.last[stateKey{change.Map, change.Key}]; last == i || last >= n {
			changes = append(changes, change)
		}
	}
	return changes
}

func (c *stateChanges) unlock(w *Wiring) {
	if c.locked {
		c.locked = false
		w.stateLock.Unlock()
	}
}

// state implements [component.State].
type state struct {
	session *Session
	name    string
	stored  *store.State
}

// State implements [component.Session].
func (s *Session) State(scope component.Scope) component.State {
	w, c := s.wiring, &s.state
	if w.Stateful == nil || !slices.Contains(w.Stateful.Scopes, scope) {
		s.unit.fail(fmt.Errorf("the processor used %s state and does not declare it", scope))
	}
	if !c.locked {
		w.stateLock.Lock()
		c.locked = true
	}
	if c.scopes[scope] == nil {
		if c.scopes == nil {
			c.scopes = map[component.Scope]*state{}
		}
		name := StateName(w.Actor.ID, scope)
		c.scopes[scope] = &state{session: s, name: name, stored: w.Store.State(name)}
	}
	return c.scopes[scope]
}

func (st *state) Get(key string) (string, bool) {
	c := &st.session.state
	if i, ok := c.last[stateKey{st.name, key}]; ok {
		return c.list[i].Value, !c.list[i].Deleted
	}
	if change, ok := st.session.wiring.Deferred.find(stateKey{st.name, key}); ok {
		return change.Value, !change.Deleted
	}
	return st.stored.Get(key)
}

func (st *state) Set(key, value string) {
	st.session.state.add(journal.StateChange{Map: st.name, Key: key, Value: value})
}

func (st *state) Delete(key string) {
	if _, ok := st.Get(key); ok {
		st.session.state.add(journal.StateChange{Map: st.name, Key: key, Deleted: true})
	}
}

func (st *state) All() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		changed := map[string]journal.StateChange{}
		for _, change := range slices.Concat(st.session.wiring.Deferred.changes(), st.session.state.list) {
			if change.Map == st.name {
				changed[change.Key] = change
			}
		}
		for key, value := range st.stored.All() {
			if _, ok := changed[key]; !ok && !yield(key, value) {
				return
			}
		}
		for key, change := range changed {
			if !change.Deleted && !yield(key, change.Value) {
				return
			}
		}
	}
}

// Deferred is the state changes and acknowledgements of a stateless group's run.
// It is safe for concurrent use, and a nil one holds nothing.
type Deferred struct {
	mu    sync.Mutex
	state map[stateKey]journal.StateChange
	acks  []outcome
}

func (d *Deferred) add(changes []journal.StateChange, acks []outcome) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.acks = append(d.acks, acks...); d.state == nil && len(changes) > 0 {
		d.state = map[stateKey]journal.StateChange{}
	}
	for _, change := range changes {
		d.state[stateKey{change.Map, change.Key}] = change
	}
}

func (d *Deferred) find(key stateKey) (journal.StateChange, bool) {
	if d == nil {
		return journal.StateChange{}, false
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	change, ok := d.state[key]
	return change, ok
}

func (d *Deferred) changes() []journal.StateChange {
	if d == nil {
		return nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Collect(maps.Values(d.state))
}

// Acknowledges reports whether any acknowledgement is waiting.
func (d *Deferred) Acknowledges() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.ContainsFunc(d.acks, outcome.acknowledges)
}

// Adopt makes what was deferred part of the current unit, to commit or undo with it.
func (s *Session) Adopt(d *Deferred) {
	for _, change := range d.changes() {
		s.state.add(change)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	s.acks, d.state, d.acks = append(s.acks, d.acks...), nil, nil
}

// Discard undoes what was deferred.
func (s *Session) Discard(d *Deferred) {
	d.mu.Lock()
	acks := d.acks
	d.state, d.acks = nil, nil
	d.mu.Unlock()
	rollBack(acks, s.wiring.Log)
}
