package expression

import (
	"iter"
	"strings"
)

// Parameter is one entry of a parameter context.
type Parameter struct {
	Value     string
	Sensitive bool
	Unset     bool // declared without a value: null inside ${...}, nothing outside
}

// Substitute replaces each #{name} in a property that has no Expression
// Language. Before a brace ## stands for #, so ##{name} is the text #{name}.
// An unknown parameter is a *SyntaxError that names it.
func Substitute(text string, params func(string) (Parameter, bool)) (string, error) {
	out, _, err := substitute(text, nil, params)
	return out, err
}

// References lists the parameters that a property value refers to, each once,
// in order of appearance. With expressions set, ${...} is read as Expression
// Language, where #{name} inside quotes or a comment is plain text.
func References(text string, expressions bool) []string {
	var names []string
	seen := map[string]bool{}
	add := func(name string) {
		if !seen[name] {
			seen[name] = true
			names = append(names, name)
		}
	}
	var spans []span
	if expressions {
		spans, _ = findExpressions(text)
	}
	for gap, inner := range gaps(text, spans) {
		for r := range references(text, gap) {
			if !r.escaped {
				add(r.name)
			}
		}
		l := lexer{text: inner.of(text)}
		for t := l.next(); t.kind != tokenEnd; t = l.next() {
			if t.kind == tokenParameter {
				add(t.text)
			}
		}
	}
	return names
}

// reference is a run of # signs followed by {name}.
type reference struct {
	span
	name    string
	signs   int
	escaped bool // by an even number of signs
}

// references yields the references that lie within a span of text.
func references(text string, within span) iter.Seq[reference] {
	return func(yield func(reference) bool) {
		text, at := text[:within.end], within.start
		for {
			before, after, found := strings.Cut(text[at:], "#{")
			name, _, closed := strings.Cut(after, "}")
			if !found || !closed {
				return
			}
			start, brace := at+len(strings.TrimRight(before, "#")), at+len(before)+1
			r := reference{span: span{start, brace + len(name) + 2}, name: unquote(name, `'`), signs: brace - start}
			r.escaped = r.signs%2 == 0
			at = r.end
			// A stray quote means that the braces hold something other than a name.
			if (r.escaped || !strings.Contains(r.name, "'")) && !yield(r) {
				return
			}
		}
	}
}

// unquote removes a matching pair of any of the quotes from around s.
func unquote(s, quotes string) string {
	if len(s) >= 2 && s[0] == s[len(s)-1] && strings.IndexByte(quotes, s[0]) >= 0 {
		return s[1 : len(s)-1]
	}
	return s
}

// substitute replaces the references that lie outside the given spans.
func substitute(text string, skip []span, params func(string) (Parameter, bool)) (string, *source, error) {
	typed, src := &source{text: text}, &source{text: text}
	var out strings.Builder
	copied := 0
	for gap := range gaps(text, skip) {
		for r := range references(text, gap) {
			replacement := text[r.start+r.signs : r.end]
			if !r.escaped {
				p, ok := findParameter(params, r.name)
				if !ok {
					return "", nil, typed.syntaxError(r.start+r.signs-1, undefinedParameter, r.name)
				}
				if p.Sensitive {
					src.sensitive = r.name
				}
				replacement = p.Value
			}
			out.WriteString(text[copied:r.start])
			start := out.Len()
			out.WriteString(text[r.start : r.start+r.signs/2])
			out.WriteString(replacement)
			src.edits = append(src.edits, edit{from: r.start, to: r.end, start: start, end: out.Len()})
			copied = r.end
		}
	}
	if copied == 0 {
		return text, src, nil
	}
	return out.String() + text[copied:], src, nil
}

const undefinedParameter = "parameter %q is not defined"

func findParameter(params func(string) (Parameter, bool), name string) (Parameter, bool) {
	if params == nil {
		return Parameter{}, false
	}
	p, ok := params(name)
	if p.Unset {
		p.Value = ""
	}
	return p, ok
}
