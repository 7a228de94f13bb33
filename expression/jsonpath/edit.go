package jsonpath

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"runnel.example/runnel/expression/javanum"
)

// Set appends the document to dst with every match replaced by value, which is
// nil, a bool, string, int, int64, float64 or [Value]. No match is
// [ErrNotFound]. The Document itself never changes, and after an error dst
// comes back as it was.
func (p *Path) Set(dst []byte, d *Document, value any) ([]byte, error) {
	if names := p.lastNames(); names != nil {
		return edit{action: putMembers, names: names, byOwner: true}.apply(dst, d, p, value)
	}
	return edit{action: replaceValue}.apply(dst, d, p, value)
}

// Delete is like [Path.Set], but removes every match.
func (p *Path) Delete(dst []byte, d *Document) ([]byte, error) {
	if names := p.lastNames(); names != nil {
		return edit{action: dropMembers, names: names, byOwner: true}.apply(dst, d, p, nil)
	}
	return edit{action: dropValue}.apply(dst, d, p, nil)
}

// Add is like [Path.Set], but adds value to the end of every matched array.
// A match that is null stays as it is; any other kind is an error.
func (p *Path) Add(dst []byte, d *Document, value any) ([]byte, error) {
	return edit{action: addElement}.apply(dst, d, p, value)
}

// Put is like [Path.Add], but sets the member key of every matched object.
func (p *Path) Put(dst []byte, d *Document, key string, value any) ([]byte, error) {
	return edit{action: putMembers, names: []string{key}}.apply(dst, d, p, value)
}

// lastNames returns the names that the path ends with, if it does.
func (p *Path) lastNames() []string {
	if len(p.steps) == 0 {
		return nil
	}
	return p.steps[len(p.steps)-1].names
}

// An edit writes a document out with one change made to each of its targets.
type edit struct {
	action  action
	names   []string
	byOwner bool    // names come from the path, whose search stops at their object
	value   []byte  // as JSON
	targets []Value // those not yet passed, in document order
}

type action uint8

const (
	replaceValue action = iota
	dropValue
	addElement
	putMembers
	dropMembers
)

func (e edit) apply(dst []byte, d *Document, p *Path, value any) (out []byte, err error) {
	if slices.ContainsFunc(p.steps, func(s step) bool { return s.kind == byFunction }) {
		return dst, errors.New("the result of a function cannot be changed")
	}
	root := d.Root()
	defer d.release(d.mark())
	start := len(d.scratch)
	if d.scratch, err = appendAny(d.scratch, value); err != nil {
		return dst, err
	}
	e.value = d.scratch[start:]

	d.known = d.known[:0]
	err = search{doc: d, path: p, stopAtOwner: e.byOwner}.follow(0, root)
	e.targets, d.matches = d.matches, d.matches[:0]
	if err == nil {
		err = e.check()
	}
	if err != nil {
		return dst, err
	}
	slices.SortFunc(e.targets, func(a, b Value) int { return cmp.Compare(a.index, b.index) })
	return e.write(dst, root), nil
}

func (e *edit) check() error {
	if len(e.targets) == 0 {
		return ErrNotFound
	}
	for _, v := range e.targets {
		switch {
		case v.node().flags&computed != 0:
			return errors.New("cannot add to several members at once")
		case v.index == 0 && (e.action == replaceValue || e.action == dropValue):
			return errors.New("the whole document cannot be replaced or deleted")
		case v.is(Null):
		case e.action == addElement && !v.is(Array):
			return fmt.Errorf("can only add to an array, not to a JSON %s", v.Kind())
		case e.action == putMembers && !v.is(Object):
			return fmt.Errorf("can only put a member into an object, not into a JSON %s", v.Kind())
		}
	}
	return nil
}

// reach drops the targets before v, and reports whether v is one.
func (e *edit) reach(v Value) bool {
	for len(e.targets) > 0 && e.targets[0].index < v.index {
		e.targets = e.targets[1:]
	}
	return len(e.targets) > 0 && e.targets[0] == v
}

func (e *edit) write(dst []byte, v Value) []byte {
	isTarget := e.reach(v)
	switch {
	case isTarget && e.action == replaceValue:
		return append(dst, e.value...)
	case v.Kind() < Array || len(e.targets) == 0 || e.targets[0].index >= v.node().next:
		return v.AppendJSON(dst)
	}
	opener, closer := brackets(v.Kind())
	dst = append(dst, opener)
	start := len(dst)
	for c := v.cursor(); c.more(); {
		var key Value
		if v.Kind() == Object {
			key = c.next()
		}
		child := c.next()
		named := isTarget && key.exists() && slices.ContainsFunc(e.names, key.spells)
		if named && e.action == dropMembers || e.action == dropValue && e.reach(child) {
			continue
		}
		if key.exists() {
			dst = append(key.AppendJSON(dst), ':')
		}
		if named {
			dst = append(dst, e.value...)
		} else {
			dst = e.write(dst, child)
		}
		dst = append(dst, ',')
	}
	if isTarget {
		dst = e.writeAdditions(dst, v)
	}
	if len(dst) > start {
		dst = dst[:len(dst)-1] // the last comma
	}
	return append(dst, closer)
}

// writeAdditions appends what is new in a target, each item with a comma after it.
func (e *edit) writeAdditions(dst []byte, target Value) []byte {
	if e.action == addElement {
		return append(append(dst, e.value...), ',')
	}
	for _, name := range e.names {
		if key, _ := target.member(name); !key.exists() && e.action == putMembers {
			dst = append(appendQuoted(dst, name), ':')
			dst = append(append(dst, e.value...), ',')
		}
	}
	return dst
}

func appendAny(dst []byte, value any) ([]byte, error) {
	switch v := value.(type) {
	case nil:
		return append(dst, "null"...), nil
	case bool:
		return strconv.AppendBool(dst, v), nil
	case string:
		return appendQuoted(dst, v), nil
	case int:
		return strconv.AppendInt(dst, int64(v), 10), nil
	case int64:
		return strconv.AppendInt(dst, v, 10), nil
	case float64:
		if math.IsInf(v, 0) || math.IsNaN(v) {
			return dst, fmt.Errorf("JSON has no number %v", v)
		}
		return javanum.AppendDouble(dst, v), nil
	case Value:
		return v.AppendJSON(dst), nil
	}
	return dst, fmt.Errorf("a %T cannot be written as JSON", value)
}
