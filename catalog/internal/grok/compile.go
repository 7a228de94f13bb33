package grok

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"runnel.example/runnel/expression/javaregex"
)

const (
	// maxExpanded is the most bytes of regular expression that an expression may stand for.
	maxExpanded = 1 << 20
	// groupPrefix and a number make the name of the group for a reference.
	groupPrefix = "grokField"
	// unwanted is the name under which nothing is captured.
	unwanted = "UNWANTED"
)

// Options say how to compile.
type Options struct {
	Flags javaregex.Flags
	// Unnamed also captures each reference that names no field, under the name of its pattern.
	Unnamed bool
}

// Expression is a compiled expression. It is safe for concurrent use.
type Expression struct {
	Regexp *javaregex.Regexp
	// Captures has each name once, in order of appearance.
	Captures []Capture
}

// Capture is a name under which text is captured.
type Capture struct {
	Name string
	// Groups are those of the Regexp that have the name.
	Groups []int
	// Outer says that a reference gives the name, and lies within no other that gives one.
	Outer bool
	// Conversion is nil unless the reference names a type, as %{INT:size:long} does.
	Conversion *Conversion
}

// A reference is %{pattern:field=definition}, of which only the pattern must be there.
type reference struct{ pattern, field, definition string }

type expander struct {
	patterns Patterns
	options  Options
	out      strings.Builder
	captures []Capture // by the number in the group's name
	within   []string
}

// Compile compiles an expression.
func (p Patterns) Compile(expression string, options Options) (*Expression, error) {
	x := expander{patterns: p, options: options}
	if err := x.expand(expression, true); err != nil {
		return nil, err
	}
	re, err := javaregex.Compile(x.out.String(), options.Flags)
	if syntax, ok := errors.AsType[*javaregex.SyntaxError](err); ok {
		// The user has not seen the whole regular expression, so a column would not help.
		source := []rune(syntax.Pattern)
		from := min(max(syntax.Column-1, 0), len(source))
		return nil, fmt.Errorf("%s, at `%.30s`", syntax.Reason, string(source[from:]))
	} else if err != nil {
		return nil, err
	}
	e, places := &Expression{Regexp: re}, map[string]int{}
	for group, name := range re.GroupNames() {
		c := Capture{Name: name}
		if digits, ours := strings.CutPrefix(name, groupPrefix); ours {
			if i, err := strconv.Atoi(digits); err == nil && i < len(x.captures) {
				c = x.captures[i]
			}
		}
		if c.Name == "" {
			continue
		}
		if _, known := places[c.Name]; !known {
			places[c.Name], e.Captures = len(e.Captures), append(e.Captures, c)
		}
		first := &e.Captures[places[c.Name]]
		if first.Groups, first.Outer = append(first.Groups, group), first.Outer || c.Outer; first.Conversion == nil {
			first.Conversion = c.Conversion
		}
	}
	return e, nil
}

func (x *expander) expand(text string, outer bool) error {
	for {
		before, after, found := strings.Cut(text, "%{")
		if x.out.WriteString(before); x.out.Len() > maxExpanded {
			return fmt.Errorf("with its patterns written out, it is longer than %d MB", maxExpanded>>20)
		}
		if !found {
			return nil
		}
		ref, rest, ok := parseReference(after)
		if !ok { // such as %{2} or [%{}], which mean something in a regular expression
			x.out.WriteString("%{")
			text = after
			continue
		}
		if err := x.refer(ref, outer); err != nil {
			return err
		}
		text = rest
	}
}

// parseReference reads what follows "%{".
func parseReference(text string) (ref reference, rest string, ok bool) {
	length := nameLength(text)
	ref.pattern, rest = text[:length], text[length:]
	if strings.HasPrefix(rest, ":") {
		end := strings.IndexAny(rest, "={}")
		if end < 0 {
			return ref, "", false
		}
		ref.field, rest = rest[1:end], rest[end:]
	}
	if end := strings.IndexAny(rest, "{}"); strings.HasPrefix(rest, "=") && end > 0 {
		ref.definition, rest = rest[1:end], rest[end:]
	}
	rest, ok = strings.CutPrefix(rest, "}")
	return ref, rest, ok && strings.Trim(ref.pattern, "0123456789") != ""
}

func (x *expander) refer(ref reference, outer bool) (err error) {
	if ref.definition != "" {
		x.patterns = maps.Clone(x.patterns)
		x.patterns[ref.pattern] = ref.definition
	}
	definition, defined := x.patterns[ref.pattern]
	switch {
	case !defined:
		return fmt.Errorf("no pattern is named %s; define it in Grok Patterns", ref.pattern)
	case slices.Contains(x.within, ref.pattern):
		return fmt.Errorf("the pattern %s refers to itself", ref.pattern)
	case len(x.within) == javaregex.MaxNesting:
		return fmt.Errorf("patterns nest deeper than %d levels", javaregex.MaxNesting)
	}
	c := Capture{Name: ref.field, Outer: outer && ref.field != ""}
	if end := strings.IndexAny(ref.field, ":;"); end >= 0 {
		if c.Conversion, err = parseConversion(ref.field[end+1:]); err != nil {
			return fmt.Errorf("%%{%s:%s}: %w", ref.pattern, ref.field, err)
		}
		c.Name = ref.field[:end]
	}
	if c.Name == "" && x.options.Unnamed {
		c.Name = ref.pattern
	}
	if c.Name == "" || c.Name == unwanted {
		x.out.WriteString("(?:")
	} else {
		x.out.WriteString("(?<" + groupPrefix + strconv.Itoa(len(x.captures)) + ">")
		x.captures = append(x.captures, c)
	}
	x.within = append(x.within, ref.pattern)
	err = x.expand(definition, outer && ref.field == "")
	x.within = x.within[:len(x.within)-1]
	x.out.WriteString(")")
	return err
}
