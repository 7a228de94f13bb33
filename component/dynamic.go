package component

import "strconv"

// Dynamic is the set of properties that a user names. H is the handle of each.
type Dynamic[H any] struct {
	d       *Descriptor
	create  func(*Descriptor) (H, setting)
	routes  func() bool
	plain   func(name string) bool
	entries []Entry[H]
	// See [Dynamic.Numbered].
	count    func() int
	numbered []*Relationship
}

// Entry is one dynamic property.
type Entry[H any] struct {
	Name  string
	Value H
	// Route is the relationship of that name, if [Dynamic.Routes] applies.
	Route *Relationship
	// Sensitive is whether the user marked it so.
	Sensitive bool
}

type dynamicSetting interface {
	add(d *Descriptor) setting
	relationships() []*Relationship
}

// DynamicExpr accepts properties of any other name, with Expression Language.
// nameDoc says what the name stands for, such as "Attribute name".
func DynamicExpr[T any](s *Spec, nameDoc string, kind Kind[T], doc string) *Dynamic[*Expression[T]] {
	return newDynamic(s, kind.describe(nameDoc, doc, FlowFileExpressions), func(d *Descriptor) (*Expression[T], setting) {
		e := newExpression(d, kind)
		return e, e
	})
}

// DynamicProp accepts properties of any other name, with fixed values.
func DynamicProp[T any](s *Spec, nameDoc string, kind Kind[T], doc string) *Dynamic[*Property[T]] {
	return newDynamic(s, kind.describe(nameDoc, doc, NoExpressions), func(d *Descriptor) (*Property[T], setting) {
		p := newProperty(d, kind)
		return p, p
	})
}

func newDynamic[H any](s *Spec, d *Descriptor, create func(*Descriptor) (H, setting)) *Dynamic[H] {
	d.Required = false
	dynamic := &Dynamic[H]{d: d, create: create}
	s.instance.Description.Dynamic, s.dynamic = d, dynamic
	return dynamic
}

// Environment allows expressions that are evaluated without a FlowFile.
func (y *Dynamic[H]) Environment() *Dynamic[H] {
	y.d.Scope = EnvironmentExpressions
	return y
}

// Plain turns Expression Language off for the names that is accepts, where ${...} is then text.
func (y *Dynamic[H]) Plain(is func(name string) bool) *Dynamic[H] {
	y.plain = is
	return y
}

// MayBeSensitive lets a user mark any of the properties as sensitive.
func (y *Dynamic[H]) MayBeSensitive() *Dynamic[H] {
	y.d.MayBeSensitive = true
	return y
}

// Routes gives each property a relationship of its name, in the configurations
// where when returns true; nil means all.
func (y *Dynamic[H]) Routes(when func() bool) *Dynamic[H] {
	y.d.Routes, y.routes = true, when
	return y
}

// Numbered adds the relationships 2 to count to a declared one named 1, for the properties
// to say more about. The function that it returns gives all in order, once configured.
func (y *Dynamic[H]) Numbered(first *Relationship, count func() int) func() []*Relationship {
	y.d.Routes, y.count, y.numbered = true, count, []*Relationship{first}
	return func() []*Relationship { return y.numbered }
}

// All returns the properties in order of name. Callers must not change it.
func (y *Dynamic[H]) All() []Entry[H] { return y.entries }

func (y *Dynamic[H]) add(d *Descriptor) setting {
	if y.plain != nil && y.plain(d.Name) {
		d.Scope = NoExpressions
	}
	handle, p := y.create(d)
	y.entries = append(y.entries, Entry[H]{Name: d.Name, Value: handle, Sensitive: d.Sensitive})
	return p
}

func (y *Dynamic[H]) relationships() []*Relationship {
	if y.count != nil {
		for n := 2; n <= y.count(); n++ {
			y.numbered = append(y.numbered, &Relationship{Name: strconv.Itoa(n), Doc: y.numbered[0].Doc})
		}
		return y.numbered[1:]
	}
	if !y.d.Routes || y.routes != nil && !y.routes() {
		return nil
	}
	routes := make([]*Relationship, len(y.entries))
	for i := range y.entries {
		routes[i] = &Relationship{Name: y.entries[i].Name, Doc: "Added by the property of this name."}
		y.entries[i].Route = routes[i]
	}
	return routes
}
