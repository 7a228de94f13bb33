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

// Stateful is optionally implemented by Attributes to feed getStateValue.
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

// Overlay resolves a name in first and, failing that, in then. State is looked
// up in the same order.
func Overlay(first, then Attributes) Attributes {
	return &overlay{orEmpty(first), orEmpty(then)}
}

type overlay struct{ first, then Attributes }

func (o *overlay) Lookup(name string) (string, bool) {
	if v, ok := o.first.Lookup(name); ok {
		return v, true
	}
	return o.then.Lookup(name)
}

func (o *overlay) Names() iter.Seq[string] {
	return func(yield func(string) bool) {
		for name := range o.first.Names() {
			if !yield(name) {
				return
			}
		}
		for name := range o.then.Names() {
			if _, hidden := o.first.Lookup(name); !hidden && !yield(name) {
				return
			}
		}
	}
}

func (o *overlay) StateValue(name string) (string, bool) {
	if v, ok := stateValue(o.first, name); ok {
		return v, true
	}
	return stateValue(o.then, name)
}

// WithState returns a with a state that getStateValue reads.
func WithState(a Attributes, state map[string]string) Attributes {
	return &withState{orEmpty(a), state}
}

type withState struct {
	Attributes
	state Map
}

func (w *withState) StateValue(name string) (string, bool) { return w.state.Lookup(name) }

func stateValue(a Attributes, name string) (string, bool) {
	if s, ok := a.(Stateful); ok {
		return s.StateValue(name)
	}
	return "", false
}

func orEmpty(a Attributes) Attributes {
	if a == nil {
		return Map(nil)
	}
	return a
}
