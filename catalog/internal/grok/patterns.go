// Package grok compiles Grok expressions: regular expressions in which %{PATTERN:field}
// stands for a named pattern, and captures what that matches.
package grok

import (
	_ "embed"
	"fmt"
	"maps"
	"strings"
	"sync"
)

//go:embed patterns.txt
var builtIn string

// Patterns are definitions by name.
type Patterns map[string]string

// Defaults returns the built-in patterns, which the caller must not change.
var Defaults = sync.OnceValue(func() Patterns {
	p, err := Patterns{}.With(builtIn)
	if err != nil {
		panic(err)
	}
	return p
})

// With returns the patterns and, over them, those of a text. Each of its lines has a name, a
// blank and a definition, or is empty, or is a comment that starts with #.
func (p Patterns) With(text string) (Patterns, error) {
	all := maps.Clone(p)
	for i, line := range Lines(text) {
		if line = strings.TrimLeft(line, " \t"); line == "" || line[0] == '#' {
			continue
		}
		length := nameLength(line)
		definition := strings.TrimLeft(line[length:], " \t")
		if length == 0 || definition == "" || len(definition) == len(line)-length {
			return nil, fmt.Errorf("line %d is not a name, a blank and a pattern", i+1)
		}
		all[line[:length]] = strings.TrimRight(definition, " \t")
	}
	return all, nil
}

// Lines cuts text at every sort of line break, and drops a byte order mark.
func Lines(text string) []string {
	return strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\ufeff")), "\n")
}

func nameLength(text string) int {
	return len(text) - len(strings.TrimLeftFunc(text, func(r rune) bool {
		return r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
	}))
}
