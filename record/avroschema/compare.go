package avroschema

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
)

// Same reports whether two types differ at most in spelling, documentation and aliases. The
// canonical form would not do: it drops logical types, so decimals of different scales would pass.
func (n *Node) Same(other *Node) bool { return n.same(other, map[[2]*Node]bool{}) }

func (n *Node) same(o *Node, seen map[[2]*Node]bool) bool {
	if n == o || n == nil || o == nil || seen[[2]*Node{n, o}] {
		return (n == nil) == (o == nil)
	}
	seen[[2]*Node{n, o}] = true
	return n.Kind == o.Kind && n.FullName() == o.FullName() && n.Size == o.Size && sameMembers(n.extra, o.extra) &&
		slices.Equal(n.Symbols, o.Symbols) && n.Elem.same(o.Elem, seen) &&
		slices.EqualFunc(n.Branches, o.Branches, func(a, b *Node) bool { return a.same(b, seen) }) &&
		slices.EqualFunc(n.Fields, o.Fields, func(a, b Field) bool {
			return a.Name == b.Name && sameMembers(a.rest, b.rest) && a.Node.same(b.Node, seen)
		})
}

func sameMembers(a, b object) bool {
	spell := func(o object) string {
		o = o.without("doc", "aliases")
		slices.SortFunc(o, func(x, y member) int { return cmp.Compare(x.name, y.name) })
		return string(appendJSON(nil, o))
	}
	return spell(a) == spell(b)
}

// Canonical returns Avro's Parsing Canonical Form, of which fingerprints are taken.
func (n *Node) Canonical() []byte { return appendJSON(nil, n.canonical(map[*Node]bool{})) }

func (n *Node) canonical(written map[*Node]bool) any {
	if n.Kind <= String {
		return n.Kind.String()
	}
	if written[n] {
		return n.FullName()
	}
	written[n] = n.Kind.named()
	o, list := object{{"name", n.FullName()}, {"type", n.Kind.String()}}, []any{}
	switch n.Kind {
	case Record:
		for _, f := range n.Fields {
			list = append(list, object{{"name", f.Name}, {"type", f.Node.canonical(written)}})
		}
		return append(o, member{"fields", list})
	case Enum:
		return append(o, member{"symbols", listOf(n.Symbols)})
	case Fixed:
		return append(o, member{"size", numberOf(int64(n.Size))})
	case Array:
		return append(o[1:], member{"items", n.Elem.canonical(written)})
	case Map:
		return append(o[1:], member{"values", n.Elem.canonical(written)})
	}
	for _, branch := range n.Branches {
		list = append(list, branch.canonical(written))
	}
	return list
}

var (
	strictName     = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	strictFullName = regexp.MustCompile(`^([A-Za-z_]\w*\.)*[A-Za-z_]\w*$`)
)

// Validate checks a schema that [Cache.Tree] gave against Avro's rules for names and defaults.
func (n *Node) Validate() error {
	if name, found := n.illegalName(map[*Node]bool{}); found {
		return fmt.Errorf("the Avro schema is not valid: the name %.100q must have only letters, digits and _, and no digit first", name)
	}
	return n.flaw
}

func (n *Node) illegalName(seen map[*Node]bool) (name string, found bool) {
	if n == nil || seen[n] {
		return "", false
	}
	if seen[n] = true; n.Kind.named() && !strictFullName.MatchString(n.FullName()) {
		return n.FullName(), true
	}
	names, parts := slices.Clip(n.Symbols), append([]*Node{n.Elem}, n.Branches...)
	for _, f := range n.Fields {
		names, parts = append(names, f.Name), append(parts, f.Node)
	}
	for _, name := range names {
		if !strictName.MatchString(name) {
			return name, true
		}
	}
	for i := 0; i < len(parts) && !found; i++ {
		name, found = parts[i].illegalName(seen)
	}
	return name, found
}
