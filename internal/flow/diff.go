package flow

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Op says what happened to a component.
type Op string

// The operations.
const (
	Added   Op = "added"
	Removed Op = "removed"
	Changed Op = "changed"
	// Moved is a change of nothing but the component's group or its place on the canvas.
	Moved Op = "moved"
)

// Change is the difference in one component. Its JSON form holds no secret.
type Change struct {
	Op   Op   `json:"op"`
	Kind Kind `json:"kind"`
	// Path is the component's path in the later document, or in the earlier if it was removed.
	Path   string        `json:"path"`
	Fields []FieldChange `json:"fields,omitempty"`
	// Before is nil for an added component, and After for a removed one.
	Before Component `json:"-"`
	After  Component `json:"-"`
}

// FieldChange is the difference in one setting, such as `schedule` or `property "Batch Size"`.
// A nil side is unset, and a secret is masked.
type FieldChange struct {
	Field  string  `json:"field"`
	Before *string `json:"before"`
	After  *string `json:"after"`
}

// Changes is a list of changes, in order of path.
type Changes []Change

// Diff compares two flows. Components are matched by id, and those left over by path, so files
// with different ids compare as their names do. A property that is left out equals its default.
// When b was made from a, the cost follows the number of edits. The catalog may be nil.
func Diff(a, b *Document, catalog Catalog) Changes {
	m := newMatcher(a, b, catalog)
	var changes Changes
	for _, pair := range m.pairs {
		before, after := pair[0], pair[1]
		if fields, op := m.compare(before, after); len(fields) > 0 {
			changes = append(changes, Change{op, after.Kind(), b.Path(after.Info().ID), fields, before, after})
		}
	}
	for _, c := range m.removed {
		changes = append(changes, Change{Op: Removed, Kind: c.Kind(), Path: a.Path(c.Info().ID), Before: c})
	}
	for _, c := range m.added {
		changes = append(changes, Change{Op: Added, Kind: c.Kind(), Path: b.Path(c.Info().ID), After: c})
	}
	slices.SortStableFunc(changes, func(x, y Change) int { return cmp.Compare(x.Path, y.Path) })
	return changes
}

// DiffOne compares one component that both documents have.
func DiffOne(a, b *Document, id string, catalog Catalog) ([]FieldChange, Op) {
	m := matcher{before: side{a, catalog, nil}, after: side{b, catalog, nil}}
	return m.compare(a.Get(id), b.Get(id))
}

func (m *matcher) compare(before, after Component) ([]FieldChange, Op) {
	was, is := m.before.facts(before), m.after.facts(after)
	// A component that nobody placed is wherever the layout puts it.
	if before.Info().Position == nil || after.Info().Position == nil {
		delete(was, factPosition)
		delete(is, factPosition)
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(was)), maps.Keys(is))
	slices.Sort(names)
	var fields []FieldChange
	op := Moved
	for _, name := range slices.Compact(names) {
		old, wasSet := was[name]
		now, isSet := is[name]
		if wasSet == isSet && old.identity == now.identity {
			continue
		}
		hide := old.sensitive || now.sensitive
		fields = append(fields, FieldChange{name, old.show(wasSet, hide), now.show(isSet, hide)})
		if !old.place && !now.place {
			op = Changed
		}
	}
	return fields, op
}

var opSigns = map[Op]string{Added: "+", Removed: "-", Changed: "~", Moved: ">"}

// String renders the changes for people, a line for each component and each of its fields.
func (cs Changes) String() string {
	var out strings.Builder
	for _, c := range cs {
		fmt.Fprintf(&out, "%s %s %q", opSigns[c.Op], c.Kind, c.Path)
		if typed, ok := cmp.Or(c.After, c.Before).(Configurable); ok && len(c.Fields) == 0 {
			name := typed.Config().Type
			fmt.Fprintf(&out, " (%s)", name[strings.LastIndexByte(name, '.')+1:])
		}
		out.WriteByte('\n')
		for _, f := range c.Fields {
			fmt.Fprintf(&out, "    %s: %s -> %s\n", f.Field, quote(f.Before), quote(f.After))
		}
	}
	return out.String()
}

func quote(value *string) string {
	if value == nil {
		return "unset"
	}
	return fmt.Sprintf("%q", *value)
}
