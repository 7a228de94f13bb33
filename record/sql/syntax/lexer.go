package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	end tokenKind = iota
	word
	quotedName
	number
	text
	sign
)

type token struct {
	Pos
	kind tokenKind
	text string
	// key is a word in upper case or a sign, and otherwise empty.
	key string
	// glued is whether nothing parts it from the token before.
	glued bool
}

// Fold gives names that differ only in case the same spelling.
func Fold(name string) string { return strings.ToUpper(strings.ToLower(name)) }

// foreign has what other dialects allow, and what to write for it.
var foreign = [][2]string{
	{"!=", "write <> for !="},
	{"==", "write = for =="},
	{"%", "write MOD(a, b) for a % b"},
	{"::", "write CAST(value AS type) for ::"},
	{"`", `put a name in "double quotes", not in backticks`},
	{";", "a query is one statement, with no semicolon"},
}

type lexer struct {
	rest string
	at   Pos
}

func (l *lexer) take(n int) string {
	taken := l.rest[:n]
	for _, r := range taken {
		if l.at.Column++; r == '\n' {
			l.at = Pos{l.at.Line + 1, 1}
		}
	}
	l.rest = l.rest[n:]
	return taken
}

func (l *lexer) span(of func(rune) bool) int {
	return len(l.rest) - len(strings.TrimLeftFunc(l.rest, of))
}

func (l *lexer) skipSpace() {
	for {
		l.take(l.span(unicode.IsSpace))
		switch {
		case strings.HasPrefix(l.rest, "--"), strings.HasPrefix(l.rest, "//"):
			l.take(l.span(func(r rune) bool { return r != '\n' && r != '\r' }))
		case strings.HasPrefix(l.rest, "/*"):
			length := strings.Index(l.rest[2:], "*/")
			if length < 0 {
				panic(l.at.Errorf("the comment is not closed"))
			}
			l.take(length + 4)
		default:
			return
		}
	}
}

func (l *lexer) next() token {
	before := len(l.rest)
	l.skipSpace()
	t := token{Pos: l.at, glued: before == len(l.rest)}
	r, _ := utf8.DecodeRuneInString(l.rest)
	switch {
	case l.rest == "":
	case r == '\'':
		t.kind, t.text = text, l.quoted("'")
	case r == '"':
		if t.kind, t.text = quotedName, l.quoted(`"`); t.text == "" {
			panic(t.Errorf("a name cannot be empty; text goes in 'single quotes'"))
		}
	case digitsAt(l.rest, 0) > 0 || r == '.' && digitsAt(l.rest, 1) > 1:
		t.kind, t.text = number, l.number()
	case inWord(r):
		t.kind, t.text = word, l.take(l.span(inWord))
		t.key = Fold(t.text)
	default:
		t.kind, t.text = sign, l.sign(r)
		t.key = t.text
	}
	return t
}

func inWord(r rune) bool {
	return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// digitsAt returns where the digits that start at i end.
func digitsAt(s string, i int) int {
	for i < len(s) && s[i]-'0' <= 9 {
		i++
	}
	return i
}

func (l *lexer) number() string {
	s, n := l.rest, digitsAt(l.rest, 0)
	if n < len(s) && s[n] == '.' {
		n = digitsAt(s, n+1)
	}
	if n+1 < len(s) && s[n]|0x20 == 'e' {
		start := n + 1
		if s[start] == '+' || s[start] == '-' {
			start++
		}
		if stop := digitsAt(s, start); stop > start {
			n = stop
		}
	}
	if r, _ := utf8.DecodeRuneInString(s[n:]); inWord(r) {
		panic(l.at.Errorf(`a name that starts with a digit needs "double quotes"`))
	}
	return l.take(n)
}

func (l *lexer) quoted(quote string) string {
	for n := 1; ; n++ {
		length := strings.Index(l.rest[n:], quote)
		if length < 0 {
			panic(l.at.Errorf("the %s is not closed", quote))
		}
		if n += length + 1; !strings.HasPrefix(l.rest[n:], quote) {
			return strings.ReplaceAll(l.take(n)[1:n-1], quote+quote, quote)
		}
	}
}

func (l *lexer) sign(r rune) string {
	for _, f := range foreign {
		if strings.HasPrefix(l.rest, f[0]) {
			panic(l.at.Errorf("%s", f[1]))
		}
	}
	for _, unsupported := range []string{"<<", "=>", "->", "&", "^", "~", "{", "?"} {
		if strings.HasPrefix(l.rest, unsupported) {
			panic(l.at.NotSupported(unsupported))
		}
	}
	for _, pair := range []string{"<>", "<=", ">=", "||"} {
		if strings.HasPrefix(l.rest, pair) {
			return l.take(2)
		}
	}
	if !strings.ContainsRune("()[],.+-*/=<>:", r) {
		panic(l.at.Errorf("%q has no meaning here", r))
	}
	return l.take(1)
}
