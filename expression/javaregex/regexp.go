// Package javaregex implements the regular expressions of java.util.regex.
//
// A pattern is parsed by Java's rules and written out again for the regexp2
// engine in terms that mean the same in both: explicit code point ranges,
// numbered groups and lookarounds. Patterns that are plain text never reach
// the engine. Neither do most others: without back references and a few rarer
// things, a pattern becomes a chain of functions that works on the bytes of the
// text (see direct.go), and the engine takes over only if that runs long.
package javaregex

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"
)

// Flags are the options of Java's Pattern, with the same values.
type Flags uint16

// The flags, each with its inline letter where it has one.
const (
	UnixLines             Flags = 1 << iota // d: only \n ends a line
	CaseInsensitive                         // i: ASCII letters match in either case
	Comments                                // x: blanks and # comments are ignored
	Multiline                               // m: ^ and $ match at every line
	Literal                                 // the pattern is plain text
	DotAll                                  // s: . also matches line terminators
	UnicodeCase                             // u: CaseInsensitive covers all letters
	CanonEq                                 // not supported: Compile refuses it
	UnicodeCharacterClass                   // U: \w, \d, \s, \b and POSIX classes cover Unicode
)

const (
	// Timeout is how long the search for one match may run.
	Timeout = 10 * time.Second

	// MaxNesting is how deep groups and character classes may nest.
	MaxNesting = 250

	// maxBacktrackSlots bounds the engine's backtracking stack, in 8-byte slots.
	maxBacktrackSlots = 8 << 20
)

var (
	// ErrTimeout is wrapped by the error of a search that ran past [Timeout].
	ErrTimeout = errors.New("timed out")

	// ErrBacktrackLimit is wrapped by the error of a search that had to
	// remember too many alternatives.
	ErrBacktrackLimit = errors.New("needs more than 64 MB to backtrack")
)

// A SyntaxError describes a pattern or replacement that Java would refuse.
type SyntaxError struct {
	Pattern string // the text that was being parsed
	Column  int    // in characters, from 1
	Reason  string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("%s at column %d of `%s`", e.Reason, e.Column, e.Pattern)
}

// A Regexp is a compiled pattern. It is safe for concurrent use.
type Regexp struct {
	pattern string
	flags   Flags
	outline
	timeout  time.Duration
	programs [numAlphabets][numModes]program
	direct   func() *directProgram // which may give nil
	matchers sync.Pool
}

// A mode is a way to anchor a pattern.
type mode uint8

const (
	anywhere     mode = iota
	wholeText         // the match must span the text
	pastPrevious      // the match must start after \G
	numModes
)

// A program is one translation of a pattern, compiled when first needed.
type program struct {
	once   sync.Once
	engine *regexp2.Regexp
	err    error
}

// Compile parses a pattern. A malformed one gives a [*SyntaxError].
func Compile(pattern string, flags Flags) (*Regexp, error) {
	if flags&CanonEq != 0 {
		return nil, errors.New("canonical equivalence is not supported")
	}
	if flags&UnicodeCharacterClass != 0 {
		flags |= UnicodeCase
	}
	shape, err := survey(pattern, flags)
	if err != nil {
		return nil, err
	}
	direct := sync.OnceValue(func() *directProgram { return compileDirect(shape.tree) })
	return &Regexp{pattern: pattern, flags: flags, outline: shape, timeout: Timeout, direct: direct}, nil
}

// MustCompile is [Compile] for patterns known to be right. It panics on an error.
func MustCompile(pattern string, flags Flags) *Regexp {
	re, err := Compile(pattern, flags)
	if err != nil {
		panic("javaregex: " + err.Error())
	}
	return re
}

// Quote returns a pattern that matches exactly s.
func Quote(s string) string {
	return `\Q` + strings.ReplaceAll(s, `\E`, `\E\\E\Q`) + `\E`
}

// String returns the pattern as it was given.
func (re *Regexp) String() string { return re.pattern }

// NumGroups returns the number of capturing groups, not counting group 0.
func (re *Regexp) NumGroups() int { return len(re.names) - 1 }

// GroupNames returns each group's name at the index of its number, with ""
// for group 0 and unnamed groups. The caller must not change the slice.
func (re *Regexp) GroupNames() []string { return re.names }

// GroupIndex returns the number of the group with the given name, or -1.
func (re *Regexp) GroupIndex(name string) int {
	if name == "" {
		return -1
	}
	return slices.Index(re.names, name)
}

// Matches reports whether the pattern matches the whole of s.
func (re *Regexp) Matches(s string) (bool, error) {
	m := re.Matcher(s)
	defer m.Release()
	return m.Matches()
}

// Find reports whether the pattern matches anywhere in s.
func (re *Regexp) Find(s string) (bool, error) {
	m := re.Matcher(s)
	defer m.Release()
	return m.Find()
}

// Split cuts s around matches as Java's Pattern.split does. A positive limit
// caps the number of parts; a limit of zero drops empty parts at the end. An
// empty match at the very start gives no leading empty part.
func (re *Regexp) Split(s string, limit int) ([]string, error) {
	m := re.Matcher(s)
	defer m.Release()
	var parts []string
	var p pace
	from := 0
	for limit <= 0 || len(parts) < limit-1 {
		found, err := m.findPaced(&p)
		if err != nil {
			return nil, err
		}
		if !found {
			break
		}
		if start, end := m.Span(0); end > 0 {
			parts = append(parts, s[from:start])
			from = end
		}
	}
	parts = append(parts, s[from:])
	for limit == 0 && from > 0 && len(parts) > 0 && parts[len(parts)-1] == "" {
		parts = parts[:len(parts)-1]
	}
	return parts, nil
}

// engine returns the compiled translation for an alphabet and a mode.
func (re *Regexp) engine(a alphabet, m mode) (*regexp2.Regexp, error) {
	p := &re.programs[a][m]
	p.once.Do(func() {
		source := translate(re.pattern, re.flags, a, re.NumGroups())
		switch m {
		case wholeText:
			source = `\A(?:` + source + `)\z`
		case pastPrevious:
			source = `(?!\G)(?:` + source + `)`
		default:
		}
		p.engine, p.err = regexp2.Compile(source, regexp2.OptionMaxBacktrackingStackSize(maxBacktrackSlots))
		if p.err == nil {
			// The engine reads a coarse shared clock, whose goroutine ends
			// a second after the last deadline.
			p.engine.MatchTimeout = re.timeout
		}
	})
	return p.engine, p.err
}

// explain restates an error of the engine, naming the pattern but never the text.
func (re *Regexp) explain(err error) error {
	switch {
	case errors.Is(err, regexp2.ErrMatchTimeout):
		return fmt.Errorf("regular expression `%s` %w after %v", re.pattern, ErrTimeout, re.timeout)
	case errors.Is(err, regexp2.ErrBacktrackingStackLimit):
		return fmt.Errorf("regular expression `%s` %w", re.pattern, ErrBacktrackLimit)
	}
	return fmt.Errorf("regular expression `%s`: %w", re.pattern, err)
}
