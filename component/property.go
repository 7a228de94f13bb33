package component

import (
	"fmt"

	"runnel.example/runnel/expression"
)

// Handle is any declared property.
type Handle interface {
	descriptor() *Descriptor
}

// setting is a declared property as configuration sees it.
type setting interface {
	Handle
	// bind parses the stored text, which is never called for an unset property.
	bind(s *Spec, text string) error
}

// declared holds what both kinds of handle share. H is the handle, so that
// modifiers chain without losing its type.
type declared[H any] struct {
	d    *Descriptor
	self H
	set  bool
}

func (p *declared[H]) descriptor() *Descriptor { return p.d }

// Name is the name that flows store the property under.
func (p *declared[H]) Name() string { return p.d.Name }

// IsSet reports whether the property has a value, its own or the default, and
// its dependencies hold.
func (p *declared[H]) IsSet() bool { return p.set }

// Default is the value of the property while it is unset.
func (p *declared[H]) Default(value string) H {
	p.d.Default = &value
	return p.self
}

// Optional lets the property be unset.
func (p *declared[H]) Optional() H {
	p.d.Required = false
	return p.self
}

// Sensitive keeps the value out of messages, logs and exports.
func (p *declared[H]) Sensitive() H {
	p.d.Sensitive = true
	return p.self
}

// When makes the property count only while other has one of the values, or, with
// none given, while other is set. Otherwise it is not checked and reads as unset.
func (p *declared[H]) When(other Handle, values ...string) H {
	p.d.DependsOn = append(p.d.DependsOn, Dependency{Property: other.descriptor().Name, Values: values})
	return p.self
}

// Formerly gives names that the property had before.
func (p *declared[H]) Formerly(names ...string) H {
	p.d.Formerly = append(p.d.Formerly, names...)
	return p.self
}

// Unsupported makes any value but the default a problem of kind [Unsupported].
func (p *declared[H]) Unsupported(why string) H {
	p.d.Unsupported = why
	return p.self
}

// Invalidf makes a problem that names the property, for a Validate hook.
func (p *declared[H]) Invalidf(format string, args ...any) error {
	return &Problem{Kind: Invalid, Property: p.d.Name, Message: fmt.Sprintf(format, args...)}
}

// Property is a value that is fixed while the component runs.
type Property[T any] struct {
	declared[*Property[T]]
	kind  Kind[T]
	value T
}

// Prop declares a required property.
func Prop[T any](s *Spec, name string, kind Kind[T], doc string) *Property[T] {
	p := newProperty(kind.describe(name, doc, NoExpressions), kind)
	s.declare(p)
	return p
}

func newProperty[T any](d *Descriptor, kind Kind[T]) *Property[T] {
	p := &Property[T]{kind: kind}
	p.d, p.self = d, p
	return p
}

// Environment allows expressions, which are evaluated once, without a FlowFile.
func (p *Property[T]) Environment() *Property[T] {
	p.d.Scope = EnvironmentExpressions
	return p
}

// Get returns the value, or the zero value if the property is not set.
func (p *Property[T]) Get() T { return p.value }

func (p *Property[T]) bind(s *Spec, text string) error {
	text, err := s.resolve(p.d, text)
	if err != nil {
		return err
	}
	if p.value, err = p.kind.parse(s, text); err != nil {
		return err
	}
	p.set = true
	return nil
}

// Expression is a value that may differ for each FlowFile.
type Expression[T any] struct {
	declared[*Expression[T]]
	kind     Kind[T]
	spec     *Spec
	compiled *expression.Expr
	literal  bool
	value    T
}

// Expr declares a required property that supports Expression Language.
func Expr[T any](s *Spec, name string, kind Kind[T], doc string) *Expression[T] {
	e := newExpression(kind.describe(name, doc, FlowFileExpressions), kind)
	s.declare(e)
	return e
}

func newExpression[T any](d *Descriptor, kind Kind[T]) *Expression[T] {
	e := &Expression[T]{kind: kind, literal: true}
	e.d, e.self = d, e
	return e
}

// Environment tells users that there is no FlowFile to refer to. Unlike a
// [Property], it is still evaluated at each call, as ${now()} needs.
func (e *Expression[T]) Environment() *Expression[T] {
	e.d.Scope = EnvironmentExpressions
	return e
}

// Eval returns the value for a FlowFile, which may be nil. It returns the zero
// value if the property is not set. Errors name the property.
func (e *Expression[T]) Eval(f expression.Attributes) (T, error) {
	if e.literal {
		return e.value, nil
	}
	var value T
	text, err := e.compiled.Eval(f)
	if err == nil {
		value, err = e.kind.parse(e.spec, text)
	}
	if err != nil {
		return value, problemOf(e.d, err)
	}
	return value, nil
}

// Literal returns the value if it is the same for every FlowFile.
func (e *Expression[T]) Literal() (T, bool) { return e.value, e.literal }

// Compiled returns the expression itself, or nil if the property is not set.
func (e *Expression[T]) Compiled() *expression.Expr { return e.compiled }

func (e *Expression[T]) bind(s *Spec, text string) (err error) {
	if e.d.Scope == NoExpressions { // see [Dynamic.Plain]
		if text, err = s.resolve(e.d, text); err == nil {
			e.value, err = e.kind.parse(s, text)
		}
		e.set = err == nil
		return err
	}
	if e.compiled, err = expression.Compile(text, s.config.Expressions); err != nil {
		return err
	}
	if text, e.literal = e.compiled.Literal(); e.literal {
		if e.value, err = e.kind.parse(s, text); err != nil {
			return err
		}
	}
	e.spec, e.set = s, true
	return nil
}

func (s *Spec) declare(p setting) {
	s.settings = append(s.settings, p)
	s.instance.Description.Properties = append(s.instance.Description.Properties, p.descriptor())
}

// resolve gives the final text of a property that needs no FlowFile.
func (s *Spec) resolve(d *Descriptor, text string) (string, error) {
	if d.Scope == NoExpressions {
		return expression.Substitute(text, s.config.Expressions.Parameters)
	}
	compiled, err := expression.Compile(text, s.config.Expressions)
	if err != nil {
		return "", err
	}
	return compiled.Eval(nil)
}
