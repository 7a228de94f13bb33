package expression

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// call is one use of a function, as its build function sees it: the subject
// and arguments have the declared kinds, and a missing optional argument is a
// constant null.
type call struct {
	*compiler
	function *function
	subject  node
	args     []node

	offset     int
	argOffsets []int // of the arguments that were given
	err        error // the first fault that build found
}

func (c *call) given(arg int) bool { return arg < len(c.argOffsets) }

func (c *call) compile() (node, error) {
	f := c.function
	if !f.accepts(len(c.args)) {
		return node{}, c.src.syntaxError(c.offset, "wrong number of arguments: %s cannot take %d", f.signature(), len(c.args))
	}
	for len(c.args) < len(f.params) {
		c.args = append(c.args, constant(null))
	}
	if f.subject != none {
		c.subject = c.as(f.subject, c.subject, c.offset, "its subject")
	}
	for i, offset := range c.argOffsets {
		p := f.params[min(i, len(f.params)-1)]
		c.args[i] = c.as(p.kind, c.args[i], offset, "its "+p.name)
	}
	if c.err != nil {
		return node{}, c.err
	}
	if !slices.Contains(c.called, f) {
		c.called = append(c.called, f)
	}
	n := f.build(c)
	n.kind, n.attribute = f.result, false
	if c.Trial != nil {
		n.eval = c.Trial.watched(c, n.eval)
	}
	if n.group == nil && !n.reduced {
		n.group = c.subject.group
	}
	return n, c.err
}

// as converts n to the wanted kind.
func (c *call) as(want kind, n node, offset int, role string) node {
	if want == anything || want == n.kind || want == number && (n.kind == whole || n.kind == decimal) {
		return n
	}
	convert := c.converter(n.kind, want)
	if convert == nil {
		c.reject(offset, fmt.Errorf("%s must be of type %v, not %v", role, want, n.kind))
		return n
	}
	return converted(n, want, convert, c.blame)
}

// reject makes the call fail to compile.
func (c *call) reject(offset int, err error) {
	if c.err == nil {
		c.err = c.src.syntaxError(offset, "%s: %v", c.function.name, err)
	}
}

// blame ties an evaluation error to this call, unless an inner one has it.
func (c *call) blame(err error) error {
	if _, placed := errors.AsType[*EvalError](err); placed {
		return err
	}
	return c.src.evalError(c.offset, c.function.name, err)
}

// missing is the error for an argument that must not be null.
func (c *call) missing(arg int) error {
	return fmt.Errorf("its %s is null", c.function.params[arg].name)
}

// orMissing explains why an argument gave nothing: it failed, or it is null.
func (c *call) orMissing(err error, arg int) error {
	if err != nil {
		return err
	}
	return c.missing(arg)
}

// passNull, given for ifNull, has a null subject handled like any other.
var passNull = value{kind: anything}

// apply makes the node that gives f of the subject, or ifNull if that is null.
func (c *call) apply(ifNull value, f func(sc scope, subject value) (value, error)) node {
	subject := c.subject.eval
	return node{eval: func(sc scope) (value, error) {
		s, err := subject(sc)
		if err != nil {
			return null, err
		}
		if s.isNull() && ifNull.kind != passNull.kind {
			return ifNull, nil
		}
		v, err := f(sc, s)
		if len(v.s) > maxResult && len(v.s) > len(s.s) {
			err = errTooLarge
		}
		if err != nil {
			return null, c.blame(err)
		}
		return v, nil
	}}
}

// unary builds a function of the subject alone.
func unary(ifNull value, f func(s value) (value, error)) func(*call) node {
	return func(c *call) node {
		return c.apply(ifNull, func(_ scope, s value) (value, error) { return f(s) })
	}
}

// binary builds a function of the subject and one argument, which may be null.
func binary(ifNull value, f func(s, a value) (value, error)) func(*call) node {
	return func(c *call) node {
		arg := c.args[0].eval
		return c.apply(ifNull, func(sc scope, s value) (value, error) {
			a, err := arg(sc)
			if err != nil {
				return null, err
			}
			return f(s, a)
		})
	}
}

// ternary builds a function of the subject and two arguments, which may be null.
func ternary(ifNull value, f func(c *call, s, a, b value) (value, error)) func(*call) node {
	return func(c *call) node {
		return c.apply(ifNull, func(sc scope, s value) (value, error) {
			var args [2]value
			if err := evalAll(sc, c.args, args[:]); err != nil {
				return null, err
			}
			return f(c, s, args[0], args[1])
		})
	}
}

// evalAll evaluates the nodes in order.
func evalAll(sc scope, nodes []node, into []value) (err error) {
	for i := range nodes {
		if into[i], err = nodes[i].eval(sc); err != nil {
			return err
		}
	}
	return nil
}

// prepared returns an argument in compiled form, such as a regular expression,
// or T's zero value if the argument is null. A literal is compiled here, and
// its error is a syntax error. Other values are compiled as they come.
func prepared[T any](c *call, arg int, compile func(string) (T, error)) func(scope) (T, error) {
	n := c.args[arg]
	var fixed T
	if n.constant {
		if !n.value.isNull() {
			var err error
			if fixed, err = compile(n.value.s); err != nil {
				c.reject(c.argOffsets[arg], err)
			}
		}
		return func(scope) (T, error) { return fixed, nil }
	}
	recent := &cache[T]{compile: compile}
	return func(sc scope) (T, error) {
		v, err := n.eval(sc)
		if v.isNull() {
			return fixed, err
		}
		return recent.get(v.s)
	}
}

// cache remembers what compile made of recent strings. It forgets everything
// when full, which bounds it without any bookkeeping on a hit.
type cache[T any] struct {
	compile func(string) (T, error)
	entries sync.Map
	size    atomic.Int32
}

func (c *cache[T]) get(key string) (T, error) {
	const capacity, longestKey = 64, 4096
	if hit, ok := c.entries.Load(key); ok {
		return hit.(T), nil
	}
	key = strings.Clone(key) // it may be a slice of something large
	compiled, err := c.compile(key)
	if err != nil || len(key) > longestKey {
		return compiled, err
	}
	if c.size.Add(1) > capacity {
		c.entries.Clear()
		c.size.Store(1)
	}
	c.entries.Store(key, compiled)
	return compiled, nil
}
