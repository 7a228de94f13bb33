package store

import (
	"iter"
	"maps"
	"slices"
	"sync"

	"runnel.example/runnel/internal/store/journal"
)

// State is a lasting map that only commits change. It is safe for concurrent use.
type State struct {
	mu      sync.RWMutex
	entries map[string]string
}

// State returns the map of that name, which starts empty.
func (s *Store) State(name string) *State {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.states[name] == nil {
		s.states[name] = &State{entries: map[string]string{}}
	}
	return s.states[name]
}

// StateNames returns, in order, the names of the maps that hold anything.
func (s *Store) StateNames() []string {
	s.mu.Lock()
	states := maps.Clone(s.states)
	s.mu.Unlock()
	maps.DeleteFunc(states, func(_ string, m *State) bool {
		m.mu.RLock()
		defer m.mu.RUnlock()
		return len(m.entries) == 0
	})
	return slices.Sorted(maps.Keys(states))
}

// Get returns one value.
func (m *State) Get(key string) (string, bool) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	value, ok := m.entries[key]
	return value, ok
}

// Copy returns all entries.
func (m *State) Copy() map[string]string {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return maps.Clone(m.entries)
}

// All yields the entries without copying them. Only the one goroutine that may
// commit changes to the map can use it.
func (m *State) All() iter.Seq2[string, string] { return maps.All(m.entries) }

func (s *Store) applyState(changes []journal.StateChange) {
	for _, change := range changes {
		m := s.State(change.Map)
		m.mu.Lock()
		if change.Deleted {
			delete(m.entries, change.Key)
		} else {
			m.entries[change.Key] = change.Value
		}
		m.mu.Unlock()
	}
}
