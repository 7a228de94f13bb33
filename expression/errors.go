package expression

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"runnel.example/runnel/internal/suggest"
)

// SyntaxError says why a property value does not compile, and where.
type SyntaxError struct {
	Line    int // from 1
	Column  int // in characters within the line, from 1
	Message string
}

func (e *SyntaxError) Error() string { return place(e.Line, e.Column) + ": " + e.Message }

// EvalError says which function failed during evaluation, and why.
type EvalError struct {
	Line, Column int // as in SyntaxError
	Function     string
	Err          error
}

func (e *EvalError) Error() string {
	return fmt.Sprintf("%s at %s: %v", e.Function, place(e.Line, e.Column), e.Err)
}

func (e *EvalError) Unwrap() error { return e.Err }

var errTooLarge = fmt.Errorf("the result would be larger than the limit of %d MiB", maxResult>>20)

func place(line, column int) string {
	if line > 1 {
		return fmt.Sprintf("line %d, column %d", line, column)
	}
	return fmt.Sprintf("column %d", column)
}

// source is a property value as the user typed it. The compiler reads it with
// its parameters substituted, so source maps the compiler's offsets back.
type source struct {
	text  string
	edits []edit
	// sensitive names a sensitive parameter that was substituted. Messages
	// quote the text they are about, so all of them are withheld then.
	sensitive string
}

// edit records that text[from:to] became the bytes from start up to end.
type edit struct{ from, to, start, end int }

func (s *source) position(offset int) (line, column int) {
	typed := offset
	for _, e := range s.edits {
		switch {
		case offset >= e.end:
			typed = e.to + offset - e.end
		case offset >= e.start:
			typed = e.from
		}
	}
	before := s.text[:min(typed, len(s.text))]
	lineStart := strings.LastIndexByte(before, '\n') + 1
	return strings.Count(before, "\n") + 1, utf8.RuneCountInString(before[lineStart:]) + 1
}

func (s *source) syntaxError(offset int, format string, args ...any) error {
	line, column := s.position(offset)
	message := fmt.Sprintf(format, args...)
	if s.sensitive != "" {
		message = fmt.Sprintf("not valid Expression Language with sensitive parameter %q filled in; write $${ for a literal ${", s.sensitive)
	}
	return &SyntaxError{Line: line, Column: column, Message: message}
}

func (s *source) evalError(offset int, function string, err error) error {
	line, column := s.position(offset)
	if s.sensitive != "" {
		function, err = "expression", fmt.Errorf("failed with sensitive parameter %q filled in", s.sensitive)
	}
	return &EvalError{Line: line, Column: column, Function: function, Err: err}
}

// excerpt quotes s for a message, cut short because it may be a whole document.
func excerpt(s string) string {
	const longest = 80
	if utf8.RuneCountInString(s) > longest {
		return fmt.Sprintf("%.*q...", longest, s)
	}
	return strconv.Quote(s)
}

// didYouMean is the end of a message about an unknown name.
func didYouMean(name string, known []string) string {
	if nearest, ok := suggest.Nearest(name, known); ok {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}
