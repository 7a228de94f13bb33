package jolt

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"runnel.example/runnel/record"
)

// A path leads into a document, by steps that may depend on where the input is being read.
type path []term

func parsePath(s string) (path, error) {
	if strings.TrimSpace(s) == "" {
		return nil, nil
	}
	if has(s, '*') || has(s, '$') {
		return nil, fmt.Errorf(`the path %q cannot have * or $; write \\* or \\$ for the character`, s)
	}
	var p path
	for _, spelled := range splitPath(s) {
		t, err := parseTerm(spelled)
		if err == nil && (t.kind == self || t.kind == constant) {
			err = errors.New(`a step cannot be @ or start with #; write \\@ or \\# for the character`)
		}
		if err != nil {
			return nil, fmt.Errorf("the path %q: %w", s, err)
		}
		p = append(p, t)
	}
	return p, nil
}

// splitPath cuts at dots, before brackets and after lookups, but never inside a lookup's parentheses.
func splitPath(s string) (steps []string) {
	start, open := 0, 0
	cut := func(end, next int) {
		if end > start {
			steps = append(steps, s[start:end])
		}
		start = next
	}
	for i := 0; i < len(s); i++ {
		switch c, afterAt := s[i], i > 0 && s[i-1] == '@' && (i < 2 || s[i-2] != '\\'); {
		case c == '\\':
			i++
		case c == '(' && (afterAt || open > 0):
			open++
		case c == ')' && open > 0:
			if open--; open == 0 && s[start] != '[' {
				cut(i+1, i+1)
			}
		case open > 0:
		case c == '.':
			cut(i, i+1)
		case c == '[' && !afterAt:
			cut(i, i)
		}
	}
	cut(len(s), len(s))
	return steps
}

// A level is one step of the walk down the input.
type level struct {
	data  Value
	key   string
	stars []string
	// matched counts the keys that have matched just below. A level that @ made has its parent's
	// key and counts with its parent, so owner says whose count is meant.
	matched, owner int
}

func (w *Workspace) enter(data Value, key string, stars []string) {
	w.levels = append(w.levels, level{data: data, key: key, stars: stars, owner: len(w.levels)})
}

func (w *Workspace) leave() { w.levels = w.levels[:len(w.levels)-1] }

// enterRoot enters twice, because Jolt has a level above the document's that also holds it.
func (w *Workspace) enterRoot(doc Value) {
	w.enter(doc, "root", nil)
	w.enter(doc, "root", nil)
}

// accepts reports whether a key of the specification matches one of the input, and what its stars took.
func (w *Workspace) accepts(t *term, key string) (stars []string, ok bool) {
	switch {
	case t.inArray:
		return nil, false
	case t.kind == template:
		wanted, ok := w.fill(t, true)
		return nil, ok && wanted == key
	case !t.matches(key, nil):
		return nil, false
	case t.kind == pattern:
		stars = w.names.take(len(t.pieces) - 1)[:len(t.pieces)-1]
		t.matches(key, stars)
	}
	return stars, true
}

// above returns a level, or nil if there are not so many. Where strict is set, as in shift, that is an error.
func (w *Workspace) above(up int, t *term, strict bool) *level {
	if up < len(w.levels) {
		return &w.levels[len(w.levels)-1-up]
	}
	if strict {
		fail("%s goes up %d levels, which is above the document", t.text, up)
	}
	return nil
}

func (w *Workspace) referred(ref reference, t *term, strict bool) (string, bool) {
	switch l := w.above(ref.up, t, strict); {
	case l == nil:
	case ref.star == 0:
		return l.key, true
	case ref.star <= len(l.stars):
		return l.stars[ref.star-1], true
	case strict:
		fail("%s asks for star %d of the key that matched %q, which has %d to refer to", t.text, ref.star, l.key, len(l.stars))
	}
	return "", false
}

func (w *Workspace) fill(t *term, strict bool) (string, bool) {
	if len(t.refs) == 1 && t.pieces[0] == "" && t.pieces[1] == "" {
		return w.referred(t.refs[0], t, strict)
	}
	built := w.scratch[:0]
	built = append(built, t.pieces[0]...)
	for i, ref := range t.refs {
		key, ok := w.referred(ref, t, strict)
		if !ok {
			return "", false
		}
		built = append(append(built, key...), t.pieces[i+1]...)
	}
	return w.newText(built).string()
}

// A place is a step of a path, resolved.
type place struct {
	name  string
	index int
}

func (w *Workspace) resolve(t *term, strict bool) (p place, ok bool) {
	switch t.kind {
	case position:
		return place{index: t.number}, true
	case newPlace:
		return place{index: -1}, true
	case count:
		if l := w.above(t.number, t, strict); l != nil {
			return place{index: w.levels[l.owner].matched}, true
		}
		return p, false
	case template:
		p.name, ok = w.fill(t, strict)
	case lookup:
		p.name, ok = keyFrom(w.lookUp(t, strict))
	default:
		return place{name: t.text}, true
	}
	if ok && t.inArray {
		p.index, ok = parseIndex(p.name)
	}
	return p, ok
}

// keyFrom makes a key of a scalar. A number loses its fraction.
func keyFrom(v Value) (string, bool) {
	switch k := v.kind(); {
	case k.IsInteger():
		return strconv.FormatInt(v.scalar.Int(), 10), true
	case k.IsNumber():
		whole := toLong(v)
		return whole.asText(), whole.present()
	case v.box != nil || v.isNull() || k == record.KindBytes:
		return "", false
	}
	return v.asText(), true
}

func (w *Workspace) lookUp(t *term, strict bool) Value {
	l := w.above(t.number, t, strict)
	if l == nil {
		return Value{}
	}
	return w.read(l.data.orNull(), t.path, strict)
}

func (w *Workspace) read(v Value, p path, strict bool) Value {
	for i := range p {
		switch at, ok := w.resolve(&p[i], strict); {
		case !ok:
			return Value{}
		case p[i].inArray:
			v = v.element(at.index)
		default:
			v = v.member(at.name)
		}
	}
	return v
}

// write puts a copy of a value at a path, making what leads there. A second value at one place
// makes it an array. Nothing is written if a step has no value, or runs into a scalar.
func (w *Workspace) write(to *Value, p path, v Value) {
	w.places = w.places[:0]
	for i := range p {
		at, ok := w.resolve(&p[i], true)
		if !ok {
			return
		}
		w.places = append(w.places, at)
	}
	for i, at := range w.places {
		if to.isNull() {
			*to = w.newBox(!p[i].inArray, 4)
		}
		switch b := to.box; {
		case b == nil || b.object == p[i].inArray:
			return
		case b.object:
			to = w.slot(b, at.name)
		case at.index < 0:
			to = w.at(b, len(b.values))
		default:
			to = w.at(b, at.index)
		}
	}
	switch v = w.copy(v); {
	case to.isNull():
		*to = v
	case to.isArray():
		*w.at(to.box, len(to.box.values)) = v
	default:
		*to = w.array(*to, v)
	}
}
