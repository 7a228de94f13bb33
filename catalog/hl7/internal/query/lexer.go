package query

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind int

const (
	end tokenKind = iota
	word
	number
	text
	symbol
)

type token struct {
	kind tokenKind
	text string
	at   int // in bytes
}

var unescaper = strings.NewReplacer(`\\`, `\\`, `\"`, `"`, `\'`, `'`, `\r`, "\r", `\n`, "\n", `\t`, "\t")

// lex returns the tokens, and one of kind end after them.
func lex(source string) (tokens []token, err error) {
	for at := 0; ; {
		rest := strings.TrimLeft(source[at:], " \t\r\n")
		if at = len(source) - len(rest); rest == "" {
			return append(tokens, token{at: at}), nil
		}
		first, n := utf8.DecodeRuneInString(rest)
		kind := symbol
		switch {
		case first == '#':
			at += span(rest, func(r rune) bool { return r != '\n' })
			continue
		case first == '\'' || first == '"':
			for kind = text; n < len(rest) && rest[n] != rest[0]; n++ {
				if rest[n] == '\\' {
					n++
				}
			}
			if n++; n > len(rest) {
				return nil, problem(source, at, "the text has no closing quote")
			}
		case isDigit(first):
			kind, n = number, span(rest, isDigit)
		case unicode.IsLetter(first) || first == '_':
			kind, n = word, span(rest, func(r rune) bool { return unicode.IsLetter(r) || isDigit(r) || r == '_' || r == '-' })
		case strings.ContainsRune("!<>", first) && strings.HasPrefix(rest[1:], "="):
			n++
		}
		t := token{kind, rest[:n], at}
		if kind == text {
			t.text = unescaper.Replace(rest[1 : n-1])
		}
		tokens, at = append(tokens, t), at+n
	}
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func span(s string, within func(rune) bool) int { return len(s) - len(strings.TrimLeftFunc(s, within)) }

func problem(source string, at int, format string, args ...any) error {
	line := source[strings.LastIndexByte(source[:at], '\n')+1 : at]
	return fmt.Errorf("line %d, column %d: %s", strings.Count(source[:at], "\n")+1, utf8.RuneCountInString(line)+1, fmt.Sprintf(format, args...))
}
