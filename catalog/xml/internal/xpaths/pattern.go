package xpaths

import (
	"errors"
	"strings"
	"unicode/utf8"

	"runnel.example/runnel/expression/javaregex"
)

// pattern is one of XPath's regular expressions. They look like Java's, and are
// rewritten as those, since ., $, \d, \s and \w mean something else.
type pattern struct {
	*javaregex.Regexp
	// plain says that the pattern and its replacement have no special characters.
	plain bool
	// replacement is set if that of replace() is a literal.
	replacement *javaregex.Replacement
}

func (s *callSite) compilePattern(hasFlags bool) {
	source, flags := s.arguments[1].literal, ofString("")
	if hasFlags {
		flags = s.arguments[len(s.arguments)-1].literal
	}
	if source.kind != aString || flags.kind != aString {
		refuse("%s with a pattern or flags that are not written in quotes", s.name)
	}
	if strings.Trim(flags.text, "smixq") != "" {
		fail("has the flags %.20q, of which each must be s, m, i, x or q", flags.text)
	}
	r := rewriter{rest: source.text, flags: flags.text}
	var options javaregex.Flags
	if r.has('i') {
		options = javaregex.CaseInsensitive | javaregex.UnicodeCase
	}
	java := javaregex.Quote(source.text)
	if !r.has('q') {
		java = r.rewrite()
	}
	re, err := javaregex.Compile(java, options)
	if syntax, ok := errors.AsType[*javaregex.SyntaxError](err); ok {
		fail("has the faulty pattern %.100q: %s", source.text, syntax.Reason)
	}
	s.pattern = &pattern{Regexp: must(re, err), plain: r.has('q')}
	if s.name != "matches()" && must(re.Matches("")) {
		fail("has the pattern %.100q in %s, where it must not match empty text", source.text, s.name)
	}
	if s.name == "replace()" && s.arguments[2].literal.kind == aString {
		s.pattern.replacement = s.pattern.parseReplacement(s.arguments[2].literal.text)
	}
}

// parseReplacement differs from Java in that a group which the pattern lacks is empty, and only \ and $ can be escaped.
func (p *pattern) parseReplacement(text string) *javaregex.Replacement {
	if p.plain {
		return must(p.Replacement(javaregex.QuoteReplacement(text)))
	}
	var java strings.Builder
	for i := 0; i < len(text); i++ {
		switch c, rest := text[i], text[i+1:]; {
		case c == '\\' && rest != "" && (rest[0] == '\\' || rest[0] == '$'):
			i++
			java.WriteString(text[i-1 : i+1])
		case c == '$' && rest != "" && isDigit(rest[0]) && int(rest[0]-'0') > p.NumGroups():
			if i++; len(rest) > 1 && isDigit(rest[1]) {
				java.WriteByte('\\') // or it would add to the number of a group before
			}
		case c == '\\' || c == '$' && (rest == "" || !isDigit(rest[0])):
			fail(`the replacement %.100q must have \\ for a backslash and \$ for a dollar sign`, text)
		default:
			java.WriteByte(c)
		}
	}
	return must(p.Replacement(java.String()))
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// rewriter turns a pattern into Java's form. It leaves to that parser the faults that both would find.
type rewriter struct{ rest, flags string }

func (r *rewriter) has(flag rune) bool { return strings.ContainsRune(r.flags, flag) }

func (r *rewriter) take(prefix string) (found bool) {
	r.rest, found = strings.CutPrefix(r.rest, prefix)
	return found
}

func (r *rewriter) next() rune {
	if r.rest == "" {
		fail("has a pattern that ends after a backslash or within brackets")
	}
	c, size := utf8.DecodeRuneInString(r.rest)
	r.rest = r.rest[size:]
	return c
}

func (r *rewriter) rewrite() string {
	var out strings.Builder
	for r.rest != "" {
		switch c := r.next(); {
		case isSpace(c) && r.has('x'):
		case c == '\\':
			out.WriteString(r.escape())
		case c == '[':
			out.WriteString(r.class())
		case c == '.' && r.has('s'):
			out.WriteString(`(?s:.)`)
		case c == '.':
			out.WriteString(`[^\n\r]`)
		case c == '^' && r.has('m'):
			out.WriteString(`(?:\A|(?<=\n)(?!\z))`)
		case c == '$' && r.has('m'):
			out.WriteString(`(?=\n|\z)`)
		case c == '$':
			out.WriteString(`\z`)
		case c == '(' && strings.HasPrefix(r.rest, "?") && !strings.HasPrefix(r.rest, "?:"):
			fail("has a pattern with (?, which in XPath can only begin (?:")
		case strings.ContainsRune("*+?}", c) && strings.HasPrefix(r.rest, "+"):
			fail("has a pattern with %c+, which XPath does not have", c)
		default:
			out.WriteRune(c)
		}
	}
	return out.String()
}

// class rewrites what follows a [.
func (r *rewriter) class() string {
	var out strings.Builder
	if out.WriteByte('['); r.take("^") {
		out.WriteByte('^')
	}
	for !r.take("]") {
		if r.take("-[") {
			without := r.class()
			if !r.take("]") {
				fail("has a pattern in which -[…] is not the last thing within its brackets")
			}
			return "(?:(?!" + without + ")" + out.String() + "])"
		}
		switch c := r.next(); c {
		case '\\':
			out.WriteString(r.escape())
		case '[':
			fail(`has a pattern with a [ within brackets; write \[`)
		case '&':
			out.WriteString(`\&`)
		default:
			out.WriteRune(c)
		}
	}
	return out.String() + "]"
}

// escape rewrites what follows a backslash.
func (r *rewriter) escape() string {
	c := r.next()
	if i := strings.IndexRune("dDsSwW", c); i >= 0 {
		return []string{`\p{Nd}`, `\P{Nd}`, `[ \t\n\r]`, `[^ \t\n\r]`, `[^\p{P}\p{Z}\p{C}]`, `[\p{P}\p{Z}\p{C}]`}[i]
	}
	switch {
	case c == 'p' || c == 'P':
		name, rest, closed := strings.Cut(r.rest, "}")
		// Only the general categories are sure to be the same, and in Java those of letters follow the flag i.
		if !closed || len(name) > len("{Lu") || r.has('i') && len(name) == len("{Lu") && name[1] == 'L' {
			refuse(`\%c%.40s} in this pattern`, c, name)
		}
		r.rest = rest
		return `\` + string(c) + name + "}"
	case strings.ContainsRune("iIcC123456789", c):
		refuse(`\%c in a pattern`, c)
	case !strings.ContainsRune(`nrt\|.?*+(){}-[]^$`, c):
		fail(`has a pattern with \%c, which XPath does not have`, c)
	}
	return `\` + string(c)
}
