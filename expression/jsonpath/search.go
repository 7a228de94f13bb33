package jsonpath

import "errors"

// ErrNotFound means that a definite path, or the definite start of an
// indefinite one, leads nowhere. It is Jayway's PathNotFoundException.
var ErrNotFound = errors.New("path not found")

// Read evaluates the path. A definite path gives the value that it names; an
// indefinite one gives an [Array] of its matches, which may be empty.
func (p *Path) Read(d *Document) (Value, error) {
	d.known = d.known[:0]
	return search{doc: d, path: p}.result(d.Root())
}

// A search follows a path, pushing what it finds onto the document's matches.
type search struct {
	doc  *Document
	path *Path

	needsNames  bool // any missing name is ErrNotFound
	stopAtOwner bool // a last step by name matches the object, not the member
}

func (s search) result(start Value) (Value, error) {
	d := s.doc
	base := len(d.matches)
	err := s.follow(0, start)
	if err == nil && !s.path.Definite() {
		return d.collect(Array, base), nil
	}
	found := d.matches[base:]
	d.matches = d.matches[:base]
	switch {
	case err != nil:
		return Value{}, err
	case len(found) == 0:
		return Value{}, ErrNotFound
	}
	return found[0], nil
}

// follow applies the steps from i on to v.
func (s search) follow(i int, v Value) error {
	if i == len(s.path.steps) {
		s.doc.matches = append(s.doc.matches, v)
		return nil
	}
	st := &s.path.steps[i]
	switch kind := v.Kind(); {
	case st.kind == byName && kind == Object:
		return s.names(i, v)
	case st.kind == byIndex && kind == Array:
		return s.indexes(i, v)
	case st.kind == bySlice && kind == Array:
		return s.slice(i, v)
	case st.kind == byWildcard:
		return eachChild(v, func(child Value) error { return s.follow(i+1, child) })
	case st.kind == byScan:
		return s.scan(i+1, v)
	case st.kind == byFilter && kind == Object:
		return s.ifAccepted(i, v, i+1)
	case st.kind == byFilter && kind == Array:
		return eachChild(v, func(element Value) error { return s.ifAccepted(i, element, i+1) })
	case st.kind == byFunction:
		result, err := st.call(s.doc, v)
		if err != nil || !result.exists() {
			return err
		}
		return s.follow(i+1, result)
	case i > s.path.certain:
		return nil // one of many candidates is of the wrong kind
	case st.kind == byFilter:
		return errMismatch
	}
	return ErrNotFound
}

// eachChild visits the elements of an array or the values of an object.
func eachChild(v Value, visit func(Value) error) error {
	for c := v.cursor(); c.more(); {
		if v.Kind() == Object {
			c.next()
		}
		if err := visit(c.next()); err != nil {
			return err
		}
	}
	return nil
}

func (s search) names(i int, object Value) error {
	names, last := s.path.steps[i].names, i == len(s.path.steps)-1
	if last && len(names) > 1 {
		return s.merge(names, object)
	}
	for _, name := range names {
		_, value := object.member(name)
		switch {
		case !value.exists() && (s.needsNames || i < s.path.certain):
			return ErrNotFound
		case !value.exists():
			continue
		case last && s.stopAtOwner:
			value = object
		}
		if err := s.follow(i+1, value); err != nil {
			return err
		}
	}
	return nil
}

// merge matches an object made of the named members.
func (s search) merge(names []string, object Value) error {
	d := s.doc
	if !s.stopAtOwner {
		base := len(d.matches)
		for _, name := range names {
			if key, value := object.member(name); key.exists() {
				d.matches = append(d.matches, key, value)
			} else if s.needsNames {
				return ErrNotFound
			}
		}
		object = d.collect(Object, base)
	}
	d.matches = append(d.matches, object)
	return nil
}

// fromStart turns an index that counts back from the end into an ordinary one.
func fromStart(index int, array Value) int {
	if index < 0 {
		return index + array.Len()
	}
	return index
}

func (s search) indexes(i int, array Value) error {
	for _, index := range s.path.steps[i].indexes {
		if index = fromStart(index, array); index < 0 || index >= array.Len() {
			continue
		}
		if err := s.follow(i+1, array.Index(index)); err != nil {
			return err
		}
	}
	return nil
}

func (s search) slice(i int, array Value) error {
	bounds := s.path.steps[i].indexes
	start, end := fromStart(bounds[0], array), fromStart(bounds[1], array)
	for c, index := array.cursor(), 0; c.more() && index < end; index++ {
		if element := c.next(); index >= start {
			if err := s.follow(i+1, element); err != nil {
				return err
			}
		}
	}
	return nil
}

// ifAccepted goes on from step next if the filter of step i accepts v.
func (s search) ifAccepted(i int, v Value, next int) error {
	if ok, err := s.doc.accepts(s.path.steps[i].filter, v); !ok || err != nil {
		return err
	}
	return s.follow(next, v)
}

// scan applies step i to v and to every array and object inside it.
func (s search) scan(i int, v Value) (err error) {
	if v.Kind() < Array {
		return nil
	}
	switch st, last := &s.path.steps[i], i == len(s.path.steps)-1; {
	case st.kind == byFunction:
	case st.kind == byName && (last || len(st.names) == 1) && !hasAll(v, st.names):
	case st.kind != byFilter || v.Kind() == Object:
		err = s.follow(i, v)
	case last:
		// Jayway filters an array's elements only if the array itself passes.
		err = s.ifAccepted(i, v, i)
	}
	if err != nil {
		return err
	}
	return eachChild(v, func(child Value) error { return s.scan(i, child) })
}

func hasAll(v Value, names []string) bool {
	if v.Kind() != Object {
		return false
	}
	for _, name := range names {
		if key, _ := v.member(name); !key.exists() {
			return false
		}
	}
	return true
}
