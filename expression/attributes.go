package expression

import (
	"iter"
	"maps"
)

// Attributes is what the names in an expression resolve to. Wherever this
// package takes one, nil stands for no attributes.
type Attributes interface {
	// Lookup returns the value of a name, and whether there is one.
	Lookup(name string) (string, bool)
	// Names yields each name once, in any order.
	Names() iter.Seq[string]
}

// Stateful is implemented by Attributes that have state. With any others,
// getStateValue is an error.
type Stateful interface {
	StateValue(name string) (string, bool)
}

// Map is Attributes held in a map.
type Map map[string]string

// Lookup implements Attributes.
func (m Map) Lookup(name string) (string, bool) {
	v, ok := m[name]
	return v, ok
}

// Names implements Attributes.
func (m Map) Names() iter.Seq[string] { return maps.Keys(m) }

// WithState returns a with a state that getStateValue reads.
func WithState(a Attributes, state map[string]string) Attributes {
	return &withState{orEmpty(a), state}
}

type withState struct {
	Attributes
	state Map
}

func (w *withState) StateValue(name string) (string, bool) { return w.state.Lookup(name) }

func orEmpty(a Attributes) Attributes {
	if a == nil {
		return Map(nil)
	}
	return a
}
