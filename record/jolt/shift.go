package jolt

import (
	"errors"
	"slices"
)

// A shifter is one key of a shift specification, with the paths or the keys under it.
type shifter struct {
	key    term
	leaf   bool
	writes []path

	// givers (@, $ and #) act once for their parent's match. literals and wildcards match keys of the input.
	givers, literals, wildcards []*shifter
	// byName is set if a wildcard may match what a literal does. The input's keys then lead, and
	// each goes to its literal if it has one. Otherwise the literals go first, in their own order.
	byName map[string]*shifter
}

func compileShift(spec *box) (step, error) {
	root := new(shifter)
	if err := root.compileChildren(spec); err != nil {
		return nil, err
	}
	return func(w *Workspace, doc Value) Value {
		out := w.at(w.newBox(false, 1).box, 0)
		w.enterRoot(doc)
		root.descend(w, doc, out)
		return *out
	}, nil
}

func (s *shifter) compileChildren(spec *box) error {
	if len(spec.names) == 0 {
		return errors.New("an object in a shift specification cannot be empty")
	}
	err := eachKey(spec, func(key string) string { return key }, func(_ string, key term, value Value) error {
		child := &shifter{key: key}
		switch {
		case key.kind == literal:
			s.literals = append(s.literals, child)
		case key.inArray || key.kind <= anyKey:
			s.wildcards = append(s.wildcards, child)
		default:
			s.givers = append(s.givers, child)
		}
		return child.compile(value)
	})
	slices.SortFunc(s.wildcards, func(a, b *shifter) int { return bySpecificity(&a.key, &b.key) })
	if slices.ContainsFunc(s.wildcards, s.competes) {
		s.byName = map[string]*shifter{}
		for _, child := range s.literals {
			s.byName[child.key.text] = child
		}
	}
	return err
}

func (s *shifter) competes(wildcard *shifter) bool {
	return slices.ContainsFunc(s.literals, func(l *shifter) bool {
		return wildcard.key.kind == template || wildcard.key.inArray || wildcard.key.matches(l.key.text, nil)
	})
}

func (s *shifter) compile(value Value) error {
	if value.isObject() {
		if s.key.kind == self || s.key.kind == keyOf {
			return errors.New("@ and $ take a path, not an object")
		}
		return s.compileChildren(value.box)
	}
	if s.leaf = true; value.isNull() {
		return nil
	}
	targets := []Value{value}
	if value.isArray() {
		targets = value.box.values
	}
	for _, target := range targets {
		spelled, ok := target.string()
		if !ok {
			return errors.New("the value must be a path, an array of paths, an object or null")
		}
		p, err := parsePath(spelled)
		if err != nil {
			return err
		}
		s.writes = append(s.writes, p)
	}
	return nil
}

// descend runs the keys under s on the data of the level that has just been entered.
func (s *shifter) descend(w *Workspace, data Value, out *Value) {
	for _, giver := range s.givers {
		giver.give(w, data, out)
	}
	if data.isNull() || len(s.literals)+len(s.wildcards) == 0 {
		return
	}
	if data.box == nil { // A scalar is matched as if it were a key.
		key := data.asText()
		if i := slices.IndexFunc(s.literals, func(l *shifter) bool { return l.key.text == key }); i >= 0 {
			s.literals[i].take(w, key, nil, null, out)
		} else {
			s.offer(w, key, null, out)
		}
		return
	}
	if s.byName == nil {
		s.takeLiterals(w, data, out)
	}
	if len(s.wildcards) > 0 {
		for i, v := range data.box.values {
			s.offer(w, data.box.key(i), v, out)
		}
	}
}

func (s *shifter) takeLiterals(w *Workspace, data Value, out *Value) {
	for _, child := range s.literals {
		v := data.member(child.key.text)
		if data.isArray() {
			if i, ok := parseIndex(child.key.text); ok {
				v = data.element(i)
			}
		}
		if v.present() {
			child.take(w, child.key.text, nil, v, out)
		}
	}
}

// offer gives a member of the input to the first key that accepts it.
func (s *shifter) offer(w *Workspace, key string, v Value, out *Value) {
	if child := s.byName[key]; child != nil {
		child.take(w, key, nil, v, out)
		return
	}
	for _, child := range s.wildcards {
		if stars, ok := w.accepts(&child.key, key); ok {
			child.take(w, key, stars, v, out)
			return
		}
	}
}

func (s *shifter) take(w *Workspace, key string, stars []string, v Value, out *Value) {
	w.enter(v, key, stars)
	s.finish(w, v, out)
	w.countMatch()
}

func (w *Workspace) countMatch() { w.levels[w.levels[len(w.levels)-1].owner].matched++ }

// finish writes or descends at the level that has just been entered, and leaves it.
func (s *shifter) finish(w *Workspace, v Value, out *Value) {
	for _, p := range s.writes {
		w.write(out, p, v)
	}
	if !s.leaf {
		s.descend(w, v, out)
	}
	w.leave()
}

func (s *shifter) give(w *Workspace, data Value, out *Value) {
	given := data
	if s.key.kind == self || s.key.kind == lookup {
		here := w.levels[len(w.levels)-1]
		if s.key.kind == lookup {
			if given = w.lookUp(&s.key, true); !given.present() {
				return
			}
		}
		if !s.leaf {
			here.data = given
		}
		w.levels = append(w.levels, here)
	} else {
		key := s.key.text
		if s.key.kind == keyOf {
			key, _ = w.referred(s.key.refs[0], &s.key, true)
		}
		if w.enter(data, key, nil); s.leaf {
			given = text(key)
		}
	}
	if s.finish(w, given, out); !s.leaf {
		w.countMatch()
	}
}
