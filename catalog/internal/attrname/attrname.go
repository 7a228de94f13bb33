// Package attrname selects attributes by name.
package attrname

import (
	"errors"
	"strings"
	"sync"
	"sync/atomic"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression/javaregex"
)

// What a Pattern remembers is bounded, since names may come from the data.
const (
	maxRemembered       = 1024
	maxRememberedLength = 256
)

// Core has the names of NiFi's core attributes, in its order.
var Core = []string{"path", "absolute.path", "filename", "uuid", "priority", "mime.type", "discard.reason", "alternate.identifier"}

// Regex is the kind of a property that holds a [Pattern].
var Regex = component.Convert(component.Regex, func(re *javaregex.Regexp) (*Pattern, error) {
	return &Pattern{re: re}, nil
})

// List is the kind of a property that holds names with commas between them.
var List = component.Convert(component.NonEmpty, func(text string) (names []string, _ error) {
	for name := range strings.SplitSeq(text, ",") {
		if name = strings.TrimSpace(name); name != "" {
			names = append(names, name)
		}
	}
	return names, nil
})

// Pattern is a regular expression for whole names. It remembers its answers,
// because a flow sees the same few names again and again. It is safe for
// concurrent use.
type Pattern struct {
	re         *javaregex.Regexp
	answers    sync.Map
	remembered atomic.Int32
}

// Compile makes a pattern from a regular expression in Java's syntax.
func Compile(text string) (*Pattern, error) {
	re, err := javaregex.Compile(text, 0)
	if err != nil {
		return nil, err
	}
	return &Pattern{re: re}, nil
}

// String returns the regular expression as it was given.
func (p *Pattern) String() string { return p.re.String() }

// Matches reports whether the pattern matches the whole name.
func (p *Pattern) Matches(name string) (bool, error) {
	if answer, ok := p.answers.Load(name); ok {
		return answer.(bool), nil
	}
	matches, err := p.re.Matches(name)
	if err == nil && len(name) <= maxRememberedLength && p.remembered.Load() < maxRemembered {
		p.remembered.Add(1)
		p.answers.Store(strings.Clone(name), matches)
	}
	return matches, err
}

// Check refuses dynamic properties whose names cannot be those of attributes.
func Check[H any](properties *component.Dynamic[H]) error {
	for _, p := range properties.All() {
		if strings.TrimSpace(p.Name) == "" {
			return errors.New("a property has a blank name, which an attribute cannot have")
		}
	}
	return nil
}
