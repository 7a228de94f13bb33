package engine

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/engine/session"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/journal"
)

// ErrNotStopped means that a component's state is in use.
var ErrNotStopped = errors.New("it has not stopped")

var stateScopes = []component.Scope{component.Cluster, component.Local}

// State returns a copy of what a component remembers. One node keeps both scopes
// itself, so they come together, and a key that is in both has its local value.
func (e *Engine) State(id string) map[string]string {
	all := map[string]string{}
	for _, scope := range stateScopes {
		maps.Copy(all, e.store.State(session.StateName(id, scope)).Copy())
	}
	return all
}

// ClearState makes a stopped component forget some keys, or with none everything, in one
// commit. That is durable once the store is synced.
func (e *Engine) ClearState(id string, keys ...string) error {
	e.changing.Lock() // so that nothing starts meanwhile
	defer e.changing.Unlock()
	if e.mayBeWorking(id) {
		return ErrNotStopped
	}
	return e.clearState(id, keys...)
}

// mayBeWorking counts all members of a stateless group that is restarting, since its old crew can have any of them.
func (e *Engine) mayBeWorking(id string) bool {
	if e.Condition(id).Phase != Stopped {
		return true
	}
	unitID := e.current.Load().unitOf(id)
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.units[unitID] != nil && e.units[unitID].outdated
}

func (e *Engine) clearState(id string, keys ...string) error {
	var changes []journal.StateChange
	for _, scope := range stateScopes {
		name := session.StateName(id, scope)
		for key := range e.store.State(name).Copy() {
			if len(keys) == 0 || slices.Contains(keys, key) {
				changes = append(changes, journal.StateChange{Map: name, Key: key, Deleted: true})
			}
		}
	}
	if len(changes) == 0 {
		return nil
	}
	txn := e.store.NewTxn(&store.Actor{ID: id})
	defer txn.Close()
	_, err := txn.Commit(store.Change{State: changes})
	return err
}

// StrayState returns the ids that have state and are not in the flow.
func (e *Engine) StrayState() (ids []string) {
	for _, name := range e.store.StateNames() {
		for _, scope := range stateScopes {
			if id, ok := strings.CutSuffix(name, session.StateName("", scope)); ok && e.Plan().Document.Get(id) == nil {
				ids = append(ids, id)
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// DropStrayState clears the state of an id, unless it has come back to the flow.
func (e *Engine) DropStrayState(id string) error {
	e.changing.Lock()
	defer e.changing.Unlock()
	if e.Plan().Document.Get(id) != nil || e.mayBeWorking(id) {
		return nil
	}
	return e.clearState(id)
}
