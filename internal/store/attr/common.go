package attr

import "slices"

// Common is the attributes that some sets agree on.
type Common struct {
	entries []commonEntry
	base    Layer
}

type commonEntry struct {
	name, value string
	// inBase is whether the last base seen has it. Siblings share their base, so
	// most sets need only their own few attributes looked at.
	inBase bool
}

// NewCommon starts with the attributes of a first set.
func NewCommon(first Layer) *Common {
	c := &Common{}
	for e := range first.Entries() {
		c.entries = append(c.entries, commonEntry{name: e.Name, value: e.Value})
	}
	return c
}

// Meet keeps only what a set has too. lookup is the full way to read the
// set, with the attributes that are implied and not stored.
func (c *Common) Meet(s Set, lookup func(name string) (string, bool)) {
	if s.Base != c.base {
		c.base = s.Base
		for i := range c.entries {
			e, ok := s.Base.Find(c.entries[i].name)
			c.entries[i].inBase = ok && e.Value == c.entries[i].value
		}
	}
	own := s.Own.names()
	c.entries = slices.DeleteFunc(c.entries, func(e commonEntry) bool {
		if e.inBase && !own.has(e.name) {
			return false
		}
		value, ok := lookup(e.name)
		return !ok || value != e.value
	})
}

// Layer returns the attributes.
func (c *Common) Layer() Layer {
	var layer []byte
	for _, e := range c.entries {
		layer = Append(layer, Entry{Name: e.name, Value: e.value})
	}
	return View(layer)
}
