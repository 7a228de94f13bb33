package expression

import (
	"regexp"
	"strings"
)

type tokenKind uint8

const (
	tokenEnd       tokenKind = iota
	tokenSymbol              // one punctuation character
	tokenName                // an attribute, a function or a keyword
	tokenString              // text is what the quotes hold
	tokenNumber              // whole or decimal
	tokenParameter           // text is the parameter's name
	tokenInvalid             // text says what is wrong
)

type token struct {
	kind   tokenKind
	text   string
	offset int
}

func (t token) is(symbol byte) bool { return t.kind == tokenSymbol && t.text[0] == symbol }

// String describes the token for a message.
func (t token) String() string {
	switch t.kind {
	case tokenEnd:
		return "the end of the expression"
	case tokenString:
		return "the string " + excerpt(t.text)
	case tokenParameter:
		return "parameter " + excerpt(t.text)
	default:
		return excerpt(t.text)
	}
}

const whitespace = " \t\r\n"

var (
	numberLiteral = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`)
	// A doubled backslash is kept for the second pass, which follows the search
	// for embedded expressions. Unknown escapes stay, as regular expressions need.
	stringEscapes = strings.NewReplacer(`\\`, `\\`, `\"`, `"`, `\'`, `'`, `\r`, "\r", `\n`, "\n", `\t`, "\t")
)

func isNameByte(b byte) bool { return strings.IndexByte("${}()[],:;/*'"+whitespace, b) < 0 }

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// commentLength returns the length of the comment that text starts with, or 0.
func commentLength(text string) int {
	if !strings.HasPrefix(text, "#") || strings.HasPrefix(text, "#{") {
		return 0
	}
	return strings.IndexByte(text, '\n') + 1
}

// lexer splits one ${...} into tokens.
type lexer struct {
	text string
	at   int
	base int // the offset of text in the property value
}

// accept consumes the next token if it is the given symbol.
func (l *lexer) accept(symbol byte) bool {
	l.skipSpace()
	if l.at == len(l.text) || l.text[l.at] != symbol {
		return false
	}
	l.at++
	return true
}

func (l *lexer) skipSpace() {
	for {
		rest := strings.TrimLeft(l.text[l.at:], whitespace)
		comment := commentLength(rest)
		l.at = len(l.text) - len(rest) + comment
		if comment == 0 {
			return
		}
	}
}

func (l *lexer) next() token {
	l.skipSpace()
	kind, text, length := scanToken(l.text[l.at:])
	t := token{kind: kind, text: text, offset: l.base + l.at}
	l.at += length
	return t
}

func scanToken(rest string) (kind tokenKind, text string, length int) {
	switch {
	case rest == "":
		return tokenEnd, "", 0
	case rest[0] == '\'' || rest[0] == '"':
		end := closingQuote(rest, 0)
		if end < 0 {
			return tokenInvalid, "this quote is never closed", len(rest)
		}
		if strings.ContainsAny(rest[:end], "\t\r\n") {
			return tokenInvalid, `a quoted string cannot hold a tab or a line break; write \t, \r or \n`, end + 1
		}
		return tokenString, stringEscapes.Replace(rest[1:end]), end + 1
	case strings.HasPrefix(rest, "#{"):
		name, _, closed := strings.Cut(rest[len("#{"):], "}")
		if !closed {
			return tokenInvalid, "this parameter reference is never closed", len(rest)
		}
		return tokenParameter, unquote(name, `'"`), len(name) + len("#{}")
	case !isNameByte(rest[0]):
		return tokenSymbol, rest[:1], 1
	}
	for length < len(rest) && isNameByte(rest[length]) {
		length++
	}
	word := rest[:length]
	// A name cannot start with a digit, so 1#note is a number and a comment.
	if number := numberLiteral.FindString(word); number == word || isDigit(word[0]) {
		return tokenNumber, number, len(number)
	}
	return tokenName, word, length
}
