package jsonpath

import (
	"strings"
	"unicode/utf16"

	"runnel.example/runnel/expression/jsontext"
)

// appendRecoded appends valid JSON string text, passing each escaped character
// to write.
func appendRecoded(dst []byte, s string, write func([]byte, rune) []byte) []byte {
	for {
		i := strings.IndexByte(s, '\\')
		if i < 0 {
			return append(dst, s...)
		}
		r, size := jsontext.Unescape(s[i:])
		dst = write(append(dst, s[:i]...), r)
		s = s[i+size:]
	}
}

// unescapesTo reports whether valid JSON string text stands for s.
func unescapesTo(text, s string) bool {
	for {
		i := strings.IndexByte(text, '\\')
		if i < 0 {
			return text == s
		}
		r, size := jsontext.Unescape(text[i:])
		char := string(r)
		if !strings.HasPrefix(s, text[:i]) || !strings.HasPrefix(s[i:], char) {
			return false
		}
		text, s = text[i+size:], s[i+len(char):]
	}
}

// appendStringBody appends s as the inside of a JSON string.
func appendStringBody(dst []byte, s string) []byte {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c == '"' || c == '\\' {
			dst = jsontext.AppendEscaped(dst, rune(c))
		} else {
			dst = append(dst, c)
		}
	}
	return dst
}

func appendQuoted(dst []byte, s string) []byte {
	return append(appendStringBody(append(dst, '"'), s), '"')
}

// javaLength counts UTF-16 code units.
func javaLength(s string) (n int) {
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
}
