package text

import (
	"fmt"
	"iter"
	"strconv"
	"strings"
	"sync/atomic"

	"runnel.example/runnel/expression"
	"runnel.example/runnel/expression/javaregex"
)

// regexEdit replaces each match of a pattern.
type regexEdit struct {
	search      *patternSource
	replacement *expression.Expr
	// Expressions seldom change from one FlowFile to the next, so the last result is kept.
	lastTemplate atomic.Pointer[template]
}

// regexState is a regexEdit's part of a job. As [expression.Attributes] it is the
// FlowFile and the groups of the current match, named $0, $1 and so on.
type regexState struct {
	expression.Attributes
	pattern *javaregex.Regexp
	matcher *javaregex.Matcher
	// mark is the byte order mark that was taken off the start of text, if any.
	mark, text string
	results    []string
	collect    func(result string) string
}

func newRegexEdit(search, replacement *expression.Expr) (*regexEdit, error) {
	e := &regexEdit{search: &patternSource{text: search, quote: javaregex.Quote}, replacement: replacement}
	return e, e.search.check()
}

// evalQuoted allocates nothing for plain text.
func evalQuoted(e *expression.Expr, a expression.Attributes, quote func(string) string) (string, error) {
	if text, fixed := e.Literal(); fixed {
		return text, nil
	}
	return e.EvalQuoted(a, quote)
}

func (e *regexEdit) prepare(j *job) error {
	pattern, err := e.search.pattern(j.file)
	if err != nil {
		return fmt.Errorf(`property "Search Value": %w`, err)
	}
	r := &j.regex
	r.Attributes, r.pattern, r.matcher = j.file, pattern, pattern.Matcher("")
	if r.collect == nil {
		r.collect = func(result string) string {
			r.results = append(r.results, result)
			return gap
		}
	}
	return nil
}

func (r *regexState) release() {
	if r.matcher != nil {
		r.matcher.Release()
		clear(r.results)
		*r = regexState{results: r.results, collect: r.collect}
	}
}

func (e *regexEdit) apply(j *job, text string, _ int) error {
	found, err := e.find(j, text)
	if !found {
		j.write(text)
		return err
	}
	return e.replaceFound(j)
}

// find moves to the first match. A byte order mark that the pattern does not
// take is hidden from it, so that ^ is where the text starts.
func (*regexEdit) find(j *job, text string) (bool, error) {
	r := &j.regex
	r.mark, r.text = "", text
	r.matcher.Reset(text)
	found, err := r.matcher.Find()
	if err != nil || !j.atStart || !strings.HasPrefix(text, byteOrderMark) {
		return found, err
	}
	if start, end := r.matcher.Span(0); start == 0 && end > 0 {
		return true, nil
	}
	r.mark, r.text = byteOrderMark, text[len(byteOrderMark):]
	r.matcher.Reset(r.text)
	return r.matcher.Find()
}

// replaceFound writes the text in which find has found a match.
func (e *regexEdit) replaceFound(j *job) (err error) {
	r := &j.regex
	j.write(r.mark)
	copied := 0
	for found := true; found; {
		start, end := r.matcher.Span(0)
		j.write(r.text[copied:start])
		copied = end
		if err := e.expand(j); err != nil {
			return fmt.Errorf(`property "Replacement Value": %w`, err)
		}
		if err := j.spill(); err != nil {
			return err
		}
		if found, err = r.matcher.Find(); err != nil {
			return err
		}
	}
	j.write(r.text[copied:])
	return nil
}

// expand writes the replacement of the current match.
func (e *regexEdit) expand(j *job) error {
	r := &j.regex
	r.results = r.results[:0]
	source, err := evalQuoted(e.replacement, r, r.collect)
	if err != nil {
		return err
	}
	t := e.lastTemplate.Load()
	if t == nil || t.pattern != r.pattern || t.source != source {
		if t, err = parseTemplate(r.pattern, source); err != nil {
			return err
		}
		e.lastTemplate.Store(t)
	}
	for i, part := range t.parts {
		if j.pending = part.Expand(j.pending, r.matcher); i < len(r.results) {
			j.write(r.results[i])
		}
	}
	return nil
}

func (r *regexState) Lookup(name string) (string, bool) {
	if digits, ok := strings.CutPrefix(name, "$"); ok {
		if group, err := strconv.Atoi(digits); err == nil && group >= 0 && group <= r.pattern.NumGroups() {
			return r.matcher.Group(group)
		}
	}
	return r.Attributes.Lookup(name)
}

func (r *regexState) Names() iter.Seq[string] {
	return func(yield func(string) bool) {
		for group := range r.pattern.NumGroups() + 1 {
			if !yield("$" + strconv.Itoa(group)) {
				return
			}
		}
		r.Attributes.Names()(yield)
	}
}

// gap stands in a template for the result of an expression, which is thus never
// read for groups or escapes. No valid text holds it.
const gap = "\xff"

// template is a Replacement Value, parsed as the parts between its gaps.
type template struct {
	pattern *javaregex.Regexp
	source  string
	parts   []*javaregex.Replacement
}

func parseTemplate(pattern *javaregex.Regexp, source string) (*template, error) {
	t := &template{pattern: pattern, source: source}
	for text := range strings.SplitSeq(javaReplacement(source, pattern.NumGroups()), gap) {
		part, err := pattern.Replacement(text)
		if err != nil {
			return nil, err
		}
		t.parts = append(t.parts, part)
	}
	return t, nil
}

// javaReplacement turns NiFi's more forgiving form of a replacement into Java's.
func javaReplacement(source string, groups int) string {
	for i := range len(source) - 1 {
		if source[i] == '$' && (source[i+1] < '0' || source[i+1] > '9') {
			return javaregex.QuoteReplacement(source)
		}
	}
	var java []byte
	for i := 0; i < len(source); i++ {
		switch c, last := source[i], i == len(source)-1; {
		case c == '\\' && !last:
			if i++; source[i] != gap[0] {
				java = append(java, c)
			}
		case c == '\\', c == '$' && (last || groups > 0 && int(source[i+1]-'0') > groups):
			java = append(java, '\\')
		}
		java = append(java, source[i])
	}
	return string(java)
}
