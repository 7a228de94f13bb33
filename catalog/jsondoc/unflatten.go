package jsondoc

import (
	"fmt"
	"strconv"
	"strings"

	"runnel.example/runnel/expression/jsonpath"
	"runnel.example/runnel/expression/jsontext"
)

// maxGaps is how many nulls may be made up for the elements that no key names.
const maxGaps = 1_000_000

// A branch is a place in the nested result: a value of the input, an object or an array.
type branch struct {
	value    jsonpath.Value
	isValue  bool
	name     string
	children []*branch
	// byName is nil in an array.
	byName map[string]*branch
}

// A step is one part of a key: an index, or if that is negative a name.
type step struct {
	name  string
	index int
}

type unflattener struct {
	keyStyle
	printer jsontext.Printer
	steps   []step
	gaps    int
	err     error
}

func unflatten(dst []byte, root jsonpath.Value, style keyStyle) ([]byte, error) {
	u := unflattener{keyStyle: style, printer: jsontext.Printer{Out: dst}}
	u.value(root, 0)
	return u.printer.Out, u.err
}

func (u *unflattener) value(v jsonpath.Value, depth int) {
	switch p := &u.printer; {
	case u.err != nil:
	case v.Kind() == jsonpath.Array:
		p.OpenArray()
		first := true
		for element := range v.Elements() {
			p.Element(first)
			u.value(element, depth+1)
			first = false
		}
		p.CloseArray()
	case v.Kind() == jsonpath.Object && v.Len() > 0:
		root := new(branch)
		for key, member := range v.Members() {
			if err := u.place(root, key, member, depth); err != nil {
				u.err = fmt.Errorf("the key %.200q %w", key, err)
				return
			}
		}
		u.print(root, depth)
	default:
		p.Out = v.AppendJSON(p.Out)
	}
}

func (u *unflattener) place(at *branch, key string, v jsonpath.Value, depth int) error {
	if u.split(key); depth+len(u.steps) > jsonpath.MaxDepth {
		return fmt.Errorf("nests deeper than the limit of %d", jsonpath.MaxDepth)
	}
	const clash = "needs a place that another key has taken, at its part %d"
	for i, s := range u.steps {
		if at.isValue || len(at.children) > 0 && (at.byName != nil) != (s.index < 0) {
			return fmt.Errorf(clash, i+1)
		}
		if s.index < 0 {
			at = at.member(s.name)
			continue
		}
		if missing := s.index + 1 - len(at.children); missing > 0 {
			if u.gaps += missing; u.gaps > maxGaps {
				return fmt.Errorf("leaves more gaps in arrays than the limit of %d", maxGaps)
			}
			at.children = append(at.children, make([]*branch, missing)...)
		}
		if at.children[s.index] == nil {
			at.children[s.index] = new(branch)
			u.gaps--
		}
		at = at.children[s.index]
	}
	if at.isValue || len(at.children) > 0 {
		return fmt.Errorf(clash, len(u.steps))
	}
	at.value, at.isValue = v, true
	return nil
}

func (b *branch) member(name string) *branch {
	if b.byName == nil {
		b.byName = map[string]*branch{}
	}
	child := b.byName[name]
	if child == nil {
		child = &branch{name: name}
		b.byName[name], b.children = child, append(b.children, child)
	}
	return child
}

// split cuts a key into steps. It has at least one.
func (u *unflattener) split(key string) {
	u.steps = u.steps[:0]
	for rest := key; rest != "" && len(u.steps) <= jsonpath.MaxDepth; {
		if after, found := strings.CutPrefix(rest, u.separator); found {
			rest = after
			continue
		}
		var s step
		s, rest = u.firstStep(rest)
		u.steps = append(u.steps, s)
	}
	if len(u.steps) == 0 {
		u.steps = append(u.steps, step{key, -1})
	}
}

func (u *unflattener) firstStep(key string) (_ step, rest string) {
	if quoted, found := strings.CutPrefix(key, `["`); found {
		if name, rest, found := strings.Cut(quoted, `"]`); found {
			return step{name, -1}, rest
		}
	}
	name, _, _ := strings.Cut(key, u.separator)
	digits, end := name, len(name)
	if u.mode != modeDotNotation {
		digits = ""
		if closed := strings.IndexByte(key, ']'); key[0] == '[' && closed > 0 {
			digits, end = strings.TrimSpace(key[1:closed]), closed+1
		}
	}
	if digits != "" && strings.Trim(digits, "0123456789") == "" {
		index, _ := strconv.ParseInt(digits, 10, 31) // too large an index is capped, and then refused
		return step{index: int(index)}, key[end:]
	}
	if open := strings.IndexByte(name[1:], '['); open >= 0 {
		name = name[:open+1]
	}
	return step{name, -1}, key[len(name):]
}

func (u *unflattener) print(b *branch, depth int) {
	switch p := &u.printer; {
	case b == nil:
		p.Out = append(p.Out, "null"...)
	case b.isValue:
		u.value(b.value, depth)
	case b.byName != nil:
		p.OpenObject()
		for i, child := range b.children {
			p.Name(child.name, i == 0)
			u.print(child, depth+1)
		}
		p.CloseObject(false)
	default:
		p.OpenArray()
		for i, child := range b.children {
			p.Element(i == 0)
			u.print(child, depth+1)
		}
		p.CloseArray()
	}
}
