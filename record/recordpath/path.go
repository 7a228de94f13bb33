// Package recordpath is NiFi's RecordPath, which selects parts of a record and computes
// values from them.
//
// [Compile] turns a path into closures once. An [Evaluator] runs them and keeps its memory
// between records, so a path allocates only for the new values that its functions make.
//
//	var e recordpath.Evaluator
//	for i := range batch {
//		e.Reset()
//		fields, err := e.Select(path, &batch[i])
//		...
//	}
//
// The selected [Field]s can be set, removed and renamed in place. That leaves each edited
// record with a schema of its own; a [Shape] finds one schema that holds them all.
package recordpath

import (
	"fmt"
	"slices"

	"runnel.example/runnel/component"
	"runnel.example/runnel/record/lru"
)

// Limits on a path, and on what it may make of one record.
const (
	MaxLength = 64 << 10
	// MaxNesting is how deep functions and predicates may nest.
	MaxNesting = 100
	// MaxValues is the most values that may be selected, and the most that may be copied.
	MaxValues = 10_000_000
	// MaxText is the most bytes that a function may give, unless it was given more.
	MaxText = 64 << 20
)

// Path is a compiled RecordPath. It is safe for concurrent use.
type Path struct {
	text string
	expr
	reads    []string
	readsAll bool
}

// SyntaxError says where and why a path is malformed.
type SyntaxError struct {
	// Column counts characters from 1.
	Column int
	Reason string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("the RecordPath is wrong at column %d: %s", e.Column, e.Reason)
}

// Kind is that of a property which holds a path.
var Kind = component.NewKind("RecordPath", Cached)

var compiled = lru.New[string, *Path](1000)

// Cached is [Compile] for text that comes again and again, as from an expression.
func Cached(text string) (*Path, error) { return cached(compiled, text, Compile) }

// MustCompile is [Compile] for paths known to be right. It panics on an error.
func MustCompile(text string) *Path {
	p, err := Compile(text)
	if err != nil {
		panic(err)
	}
	return p
}

// String returns the path as it was given.
func (p *Path) String() string { return p.text }

// Absolute reports whether the path is a walk from the root, and not a function or a walk from its context.
func (p *Path) Absolute() bool { return p.absolute }

// IsRoot reports whether the path is "/".
func (p *Path) IsRoot() bool { return p.plain != nil && len(p.plain) == 0 }

// Reads returns the top-level fields that the path looks at, as it names them, which may
// be by an alias. all is true if it may look at any.
func (p *Path) Reads() (names []string, all bool) {
	if p.readsAll {
		return nil, true
	}
	return slices.Clone(p.reads), false
}
