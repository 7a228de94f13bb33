package jolt

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// A mode says when modify writes. Each is also the prefix that sets it for one key.
type mode byte

const (
	always   mode = '+'
	ifNull   mode = '~'
	ifAbsent mode = '_'
)

func (m mode) allows(old Value) bool {
	return m == always || !old.present() || m == ifNull && old.isNull()
}

// A modifier is one key of a modify specification.
type modifier struct {
	key  term
	mode mode
	// optional is a key that ends in ?, and so is passed over if the input lacks it.
	optional bool
	// sources are tried in turn, until one gives a value. A key has them or has children.
	sources []source

	literals, wildcards []*modifier
	// The children say what they are for. With only * among them, that is whatever is there.
	forObject, forArray bool
	// length is what an array is padded to.
	length int
}

func (m mode) compile(spec *box) (step, error) {
	root := &modifier{mode: m}
	err := root.compileChildren(spec, m)
	return func(w *Workspace, doc Value) Value {
		if root.suits(doc) {
			w.enterRoot(doc)
			root.descend(w, doc)
		}
		return doc
	}, err
}

// cutMarks takes the mode and the question mark off a key.
func cutMarks(key string, usual mode) (bare string, m mode, optional bool) {
	if m = usual; strings.IndexAny(key, "+~_") == 0 {
		m, key = mode(key[0]), key[1:]
	}
	if len(key) > 1 && !strings.HasSuffix(key, `\?`) {
		key, optional = strings.CutSuffix(key, "?")
	}
	return key, m, optional
}

func (m *modifier) compileChildren(spec *box, usual mode) error {
	bare := func(key string) string {
		key, _, _ = cutMarks(key, usual)
		return key
	}
	err := eachKey(spec, bare, func(spelled string, key term, value Value) (err error) {
		child := &modifier{key: key}
		_, child.mode, child.optional = cutMarks(spelled, usual)
		if err := m.add(child); err != nil {
			return err
		}
		if value.isObject() && len(value.box.names) > 0 {
			return child.compileChildren(value.box, usual)
		}
		child.sources, err = parseSources(value)
		return err
	})
	slices.SortFunc(m.wildcards, func(a, b *modifier) int { return bySpecificity(&a.key, &b.key) })
	return err
}

func (m *modifier) add(child *modifier) error {
	switch key := &child.key; key.kind {
	case literal:
		m.literals, m.forObject = append(m.literals, child), true
	case position:
		m.literals, m.forArray, key.text = append(m.literals, child), true, strconv.Itoa(key.number)
		if !child.optional {
			m.length = max(m.length, key.number+1)
		}
	case pattern, anyKey:
		m.wildcards, m.forObject = append(m.wildcards, child), m.forObject || key.kind == pattern
	default:
		return errors.New(`a key of modify is a name, a pattern with * or an index like [0]; put \\ before a special character`)
	}
	if m.forObject && m.forArray {
		return errors.New("names and indexes cannot be mixed in one object")
	}
	return nil
}

func (m *modifier) suits(v Value) bool {
	return !v.isNull() && (!m.forObject || v.isObject()) && (!m.forArray || v.isArray())
}

// A target is where a modifier acts: a member, or an element of an array that had size elements before it was padded.
type target struct {
	in          *box
	key         string
	index, size int
}

// get counts padding as absent.
func (t target) get() Value {
	in := Value{box: t.in}
	if !in.isArray() {
		return in.member(t.key)
	}
	if v := in.element(t.index); t.index < t.size || !v.isNull() {
		return v
	}
	return Value{}
}

func (t target) set(w *Workspace, v Value) {
	if t.in.object {
		*w.slot(t.in, t.key) = v
	} else {
		*w.at(t.in, t.index) = v
	}
}

func (m *modifier) descend(w *Workspace, data Value) {
	b := data.box
	if b == nil {
		m.offer(w, target{key: data.asText()}, Value{})
		return
	}
	size := len(b.values)
	w.extend(b, m.length)
	// To define elements, literals and wildcards take turns in the array's order.
	inTurn := m.mode == ifAbsent && m.forArray && len(m.wildcards) > 0
	if !inTurn {
		for _, child := range m.literals {
			t := target{b, child.key.text, child.key.number, size}
			child.apply(w, t, t.get(), nil)
		}
	}
	for i := 0; len(m.wildcards) > 0 && i < len(b.values); i++ { // squashNulls may shorten it meanwhile
		t := target{b, b.key(i), i, size}
		old := b.values[i]
		if !b.object {
			old = t.get()
		}
		if inTurn {
			if k := slices.IndexFunc(m.literals, func(l *modifier) bool { return l.key.number == i }); k >= 0 {
				m.literals[k].apply(w, t, old, nil)
				continue
			}
		}
		m.offer(w, t, old)
	}
}

func (m *modifier) offer(w *Workspace, t target, old Value) {
	for _, child := range m.wildcards {
		if stars, ok := w.accepts(&child.key, t.key); ok {
			child.apply(w, t, old, stars)
			return
		}
	}
}

func (m *modifier) apply(w *Workspace, t target, old Value, stars []string) {
	switch {
	case m.optional && !old.present():
	case m.sources == nil:
		if old.isNull() && (m.forObject || m.forArray) && t.in != nil && m.mode.allows(old) {
			old = w.newBox(m.forObject, len(m.literals))
			t.set(w, old)
		}
		if m.suits(old) {
			w.enter(old, t.key, stars)
			m.descend(w, old)
			w.leave()
		}
	case m.mode.allows(old):
		w.enter(old, t.key, stars)
		v := w.firstValue(m.sources, old)
		if w.leave(); !v.present() {
			return
		}
		if t.in == nil {
			fail("%q is neither an object nor an array, so * cannot write into it", w.levels[len(w.levels)-1].key)
		}
		if v.box != old.box {
			v = w.copy(v)
		}
		t.set(w, v)
	}
}
