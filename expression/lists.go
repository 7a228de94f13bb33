package expression

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

var listFunctions = []*function{
	text.fn("getDelimitedField", whole.arg("index"), text.opt("delimiter"), text.opt("quote"), text.opt("escape"), boolean.opt("strip")).gives(text, getDelimitedField,
		"A field of a CSV line, counted from 1. The characters default to `,`, `\"` and `\\`; with strip, quotes and escapes are removed."),
	text.fn("unique", text.arg("delimiter")).gives(text, editList(unique),
		"The list without repeated items, in the same order."),
	text.fn("compactDelimitedList", text.arg("delimiter")).gives(text, editList(compact),
		"The list without its empty items."),
	text.fn("trimDelimitedList", text.arg("delimiter")).gives(text, editList(trimList),
		"The list without empty items at either end."),
}

func editList(edit func(items []string) []string) func(*call) node {
	return binary(emptyText, func(list, delimiter value) (value, error) {
		if delimiter.s == "" {
			return list, nil
		}
		return textValue(strings.Join(edit(strings.Split(list.s, delimiter.s)), delimiter.s)), nil
	})
}

func unique(items []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(items, func(item string) bool {
		repeat := seen[item]
		seen[item] = true
		return repeat
	})
}

func compact(items []string) []string {
	return slices.DeleteFunc(items, func(item string) bool { return item == "" })
}

func trimList(items []string) []string {
	for len(items) > 0 && items[0] == "" {
		items = items[1:]
	}
	for len(items) > 0 && items[len(items)-1] == "" {
		items = items[:len(items)-1]
	}
	return items
}

// dialect is the special characters of a delimited line.
type dialect struct{ delimiter, quote, escape rune }

func getDelimitedField(c *call) node {
	for i, fallback := range []string{",", `"`, `\`} {
		if !c.given(1 + i) {
			c.args[1+i] = constant(textValue(fallback))
		}
	}
	return c.apply(emptyText, func(sc scope, line value) (value, error) {
		if line.s == "" {
			return line, nil
		}
		var args [5]value
		if err := evalAll(sc, c.args, args[:]); err != nil || args[0].isNull() {
			return null, c.orMissing(err, 0)
		}
		d, err := c.dialect(args[1:4])
		if err != nil {
			return null, err
		}
		field := d.field(line.s, args[0].n)
		if args[4].isTrue() {
			field = d.strip(field)
		}
		return textValue(field), nil
	})
}

func (c *call) dialect(args []value) (dialect, error) {
	var chars [3]rune
	for i, arg := range args {
		if utf8.RuneCountInString(arg.s) != 1 {
			return dialect{}, fmt.Errorf("its %s must be one character, not %s", c.function.params[1+i].name, excerpt(arg.s))
		}
		chars[i], _ = utf8.DecodeRuneInString(arg.s)
		if slices.Contains(chars[:i], chars[i]) {
			return dialect{}, errors.New("its delimiter, quote and escape must all differ")
		}
	}
	return dialect{chars[0], chars[1], chars[2]}, nil
}

// field returns a field as it is written, or "" if the line has no such field.
func (d dialect) field(line string, index int64) string {
	start, current := 0, int64(1)
	quoted, escaped := false, false
	for i, r := range line {
		switch {
		case escaped:
			escaped = false
		case r == d.escape:
			escaped = true
		case r == d.quote:
			quoted = !quoted
		case r != d.delimiter || quoted:
		case current == index:
			return line[start:i]
		default:
			_, size := utf8.DecodeRuneInString(line[i:])
			start, current = i+size, current+1
		}
	}
	if current != index {
		return ""
	}
	return line[start:]
}

// strip removes the quotes and escapes, and keeps the characters that were escaped.
func (d dialect) strip(field string) string {
	escaped := false
	return strings.Map(func(r rune) rune {
		if escaped || r != d.escape && r != d.quote {
			escaped = false
			return r
		}
		escaped = r == d.escape
		return -1
	}, field)
}
