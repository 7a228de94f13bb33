package text

import (
	"strings"
	"sync/atomic"

	"runnel.example/runnel/expression"
	"runnel.example/runnel/expression/javaregex"
)

// patternSource is a regular expression that may differ for each FlowFile.
type patternSource struct {
	text  *expression.Expr
	flags javaregex.Flags
	// quote is applied to what expressions return.
	quote func(string) string
	// Expressions seldom change from one FlowFile to the next, so the last result is kept.
	last atomic.Pointer[javaregex.Regexp]
}

// check compiles a pattern that has no expressions.
func (p *patternSource) check() (err error) {
	if _, fixed := p.text.Literal(); fixed {
		_, err = p.pattern(nil)
	}
	return err
}

func (p *patternSource) pattern(f expression.Attributes) (*javaregex.Regexp, error) {
	source, err := evalQuoted(p.text, f, p.quote)
	if err != nil {
		return nil, err
	}
	pattern := p.last.Load()
	if pattern == nil || pattern.String() != source {
		if pattern, err = javaregex.Compile(source, p.flags); err != nil {
			return nil, err
		}
		p.last.Store(pattern)
	}
	return pattern, nil
}

// namesMark reports whether a pattern looks for a byte order mark, which is otherwise hidden from it.
func namesMark(pattern string) bool {
	return strings.Contains(pattern, byteOrderMark) || strings.Contains(strings.ToUpper(pattern), "FEFF")
}

// hideMark returns the text that a pattern is to see.
func hideMark(text string, pattern *javaregex.Regexp) string {
	if rest, marked := strings.CutPrefix(text, byteOrderMark); marked && !namesMark(pattern.String()) {
		return rest
	}
	return text
}
