package jolt

import (
	"errors"
	"fmt"
	"strings"
)

// A source gives modify a value, or gives none.
type source struct {
	// At most one of these is set. With none, the source never gives a value.
	fixed   Value
	lookup  *term
	context *path
	call    function

	// args are a call's. With none, it is given the value that it would replace.
	args []source
}

func parseSources(value Value) ([]source, error) {
	choices := []Value{value}
	if value.isArray() && len(value.box.values) > 0 {
		choices = value.box.values
	}
	sources := make([]source, len(choices))
	for i, choice := range choices {
		var err error
		if s, ok := choice.string(); ok && strings.HasPrefix(s, "=") {
			sources[i], err = parseCall(s[1:])
		} else {
			sources[i], err = parseOperand(s, choice)
		}
		if err != nil {
			return nil, err
		}
	}
	return sources, nil
}

// parseOperand reads a lookup in the input or the context. Anything else stands for a fixed value.
func parseOperand(s string, otherwise Value) (source, error) {
	switch {
	case strings.HasPrefix(s, "^"):
		p, err := parsePath(s[1:])
		return source{context: &p}, err
	case strings.HasPrefix(s, "@"):
		p, err := parsePath(s)
		if err != nil {
			return source{}, err
		}
		if last := &p[len(p)-1]; last.kind == lookup && !last.inArray {
			return source{lookup: last}, nil
		}
		return source{}, fmt.Errorf("%q must be one lookup, such as @(1,a.b)", s)
	}
	return source{fixed: otherwise}, nil
}

func parseCall(s string) (source, error) {
	name, rest, hasArgs := strings.Cut(s, "(")
	call := source{call: functions[name]}
	rest, closed := strings.CutSuffix(strings.TrimRight(rest, " "), ")")
	if hasArgs && !closed {
		return call, errors.New("a function's arguments must end with )")
	}
	if !hasArgs {
		return call, nil
	}
	for _, spelled := range splitArguments(rest) {
		arg, err := parseOperand(spelled, parseLiteral(spelled))
		if err != nil {
			return call, err
		}
		call.args = append(call.args, arg)
	}
	if call.call == nil { // In Jolt, a name that is no function's gives its first argument.
		return call.args[0], nil
	}
	return call, nil
}

func splitArguments(s string) (args []string) {
	start, open, quoted := 0, 0, false
	for i := range len(s) {
		switch c := s[i]; {
		case c == '\'':
			quoted = !quoted
		case quoted:
		case c == '(':
			open++
		case c == ')':
			open--
		case c == ',' && open <= 0:
			args, start = append(args, strings.TrimSpace(s[start:i])), i+1
		}
	}
	return append(args, strings.TrimSpace(s[start:]))
}

func parseLiteral(s string) Value {
	if s == "" {
		return null
	}
	if len(s) > 1 && s[0] == '\'' && s[len(s)-1] == '\'' {
		return text(s[1 : len(s)-1])
	}
	for _, convert := range []func(Value) Value{toBoolean, toNumber} {
		if v := convert(text(s)); v.present() {
			return v
		}
	}
	return text(s)
}

func (w *Workspace) firstValue(sources []source, old Value) Value {
	for i := range sources {
		if v := w.evaluate(&sources[i], old); v.present() {
			return v
		}
	}
	return Value{}
}

func (w *Workspace) evaluate(s *source, old Value) Value {
	switch {
	case s.lookup != nil:
		return w.lookUp(s.lookup, false)
	case s.context != nil:
		return w.read(w.Context, *s.context, false)
	case s.call == nil:
		return s.fixed
	}
	args := w.values.take(max(len(s.args), 1))
	if len(s.args) == 0 {
		args = append(args, old)
	}
	for i := range s.args {
		args = append(args, w.evaluate(&s.args[i], old))
	}
	// A lone argument that is absent is no argument. Among others it is null.
	if len(args) == 1 && !args[0].present() {
		args = nil
	}
	for i := range args {
		args[i] = args[i].orNull()
	}
	return s.call(w, args)
}
