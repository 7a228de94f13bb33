package flow

import "reflect"

// Copy returns a component to edit. It shares the original's maps and slices.
func Copy[T Component](c T) T {
	original := reflect.ValueOf(c).Elem()
	copied := reflect.New(original.Type())
	copied.Elem().Set(original)
	return copied.Interface().(T)
}

// Equal reports whether two components, either of which may be nil, are the same in every field.
func Equal(a, b Component) bool { return a == b || reflect.DeepEqual(a, b) }

// RunsAlike reports whether two components differ at most in what is only there to be looked at.
func RunsAlike(a, b Component) bool {
	return a == b || a != nil && b != nil && Equal(withoutLooks(a), withoutLooks(b))
}

func withoutLooks(c Component) Component {
	c = Copy(c)
	m := c.Info()
	m.Position, m.Comments, m.VersionedID = nil, "", ""
	switch c := c.(type) {
	case *Processor:
		c.Style = nil
	case *Connection:
		c.Name, c.Bends, c.LabelIndex, c.ZIndex = "", nil, 0, 0
	case *Group:
		c.Name = ""
	}
	return c
}

// StateOf returns a component's saved state, or "" for a kind that has none.
func StateOf(c Component) State {
	if state := stateField(c); state != nil {
		return *state
	}
	return ""
}

// MeantToRun reports whether a component is started or, if it is a service, enabled.
func MeantToRun(c Component) bool {
	return StateOf(c) == Running || c.Kind() == KindService && StateOf(c) != Disabled
}

// EqualButForState reports whether two components differ at most in their saved state.
func EqualButForState(a, b Component) bool { return Equal(WithState(a, StateOf(b)), b) }

// WithState returns c in another state, or c itself if it is in that one or has none.
func WithState(c Component, state State) Component {
	if now := StateOf(c); now == state || now == "" {
		return c
	}
	c = Copy(c)
	*stateField(c) = state
	return c
}

func stateField(c Component) *State {
	switch c := c.(type) {
	case *Processor:
		return &c.State
	case *Service:
		return &c.State
	case *Port:
		return &c.State
	case *RemotePort:
		return &c.State
	case *Group:
		return &c.State
	}
	return nil
}
