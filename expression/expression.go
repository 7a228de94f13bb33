// Package expression is NiFi's Expression Language.
//
// Compile turns a whole property value, such as "out/${filename:toUpper()}",
// into a tree of closures. It substitutes the parameters outside ${...}, splits
// the text into literals and expressions, and parses each expression straight
// into typed nodes. Every node's type is known then, so conversions are chosen
// once and literal patterns are compiled once. Values and the evaluation scope
// travel between closures by value, which keeps evaluation off the heap: only
// a new string allocates.
package expression

import (
	"slices"
	"strings"
	"time"
)

// The limits of the language. The manual states them too.
const (
	maxNesting     = 100      // expressions inside expressions
	maxCalls       = 10_000   // functions in one expression, which bounds its stack
	maxResult      = 64 << 20 // bytes in a string that an expression builds
	maxEvalDepth   = 16       // evaluateELString inside evaluateELString
	maxNestedEvals = 10_000   // evaluations that one evaluateELString may set off
)

// Options is what an expression can see besides attributes.
type Options struct {
	// Parameters resolves #{name}. With nil, every reference is an error.
	Parameters func(name string) (Parameter, bool)
	// Environment resolves the names that are not attributes, ahead of a few of
	// Java's system properties, such as java.io.tmpdir. Nil turns both off.
	Environment func(name string) (string, bool)
	// Location is the time zone of dates that name none. Nil means time.Local.
	Location *time.Location
	// Trial is set for an expression that is only being tried out.
	Trial *Trial
}

// Expr is a compiled property value. It is safe for concurrent use.
type Expr struct {
	parts []node // literals and expressions, in order
	whole node
	// functions are those that it calls.
	functions []*function
}

// Compile compiles a whole property value. Its errors are *SyntaxError.
func Compile(text string, opts Options) (*Expr, error) {
	if opts.Location == nil {
		opts.Location = time.Local
	}
	c := &compiler{Options: opts, functions: catalog}
	return c.compile(text)
}

// Eval returns the value's text for the given attributes. An expression whose
// result is null adds nothing to it. Errors are *EvalError.
func (e *Expr) Eval(a Attributes) (string, error) {
	v, err := e.whole.eval(scope{attrs: orEmpty(a)})
	return v.String(), err
}

// Append appends what Eval returns to dst. After an error dst is as it was.
func (e *Expr) Append(dst []byte, a Attributes) ([]byte, error) {
	out, err := e.whole.appendTo(dst, scope{attrs: orEmpty(a)})
	if err != nil {
		return dst, err
	}
	return out, nil
}

// EvalQuoted is Eval with the result of each ${...} passed through quote.
// Literal text, parameters and null results are not quoted.
func (e *Expr) EvalQuoted(a Attributes, quote func(string) string) (string, error) {
	if quote == nil {
		return e.Eval(a)
	}
	var out strings.Builder
	for i := range e.parts {
		part := &e.parts[i]
		v, err := part.eval(scope{attrs: orEmpty(a)})
		switch {
		case err != nil:
			return "", err
		case part.expression && !v.isNull():
			out.WriteString(quote(v.String()))
		default:
			out.WriteString(v.String())
		}
	}
	return out.String(), nil
}

// Literal returns the value's text if it holds no ${...} once its parameters
// are substituted.
func (e *Expr) Literal() (string, bool) {
	if !e.whole.constant || e.whole.expression {
		return "", false
	}
	return e.whole.value.String(), true
}

// Calls reports whether the value, with its parameters substituted, calls a function.
func (e *Expr) Calls(name string) bool {
	return slices.ContainsFunc(e.functions, func(f *function) bool { return f.name == name })
}

// IsBoolean reports whether the whole value is one expression of boolean type.
func (e *Expr) IsBoolean() bool { return e.whole.kind == boolean }

// Test reports whether the result is "true", ignoring case.
func (e *Expr) Test(a Attributes) (bool, error) {
	v, err := e.whole.eval(scope{attrs: orEmpty(a)})
	return v.isTrue() || strings.EqualFold(v.s, "true"), err
}
