package jsonpath

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// The characters that have a short escape, and their letters.
const (
	escapedChars  = "\"\\\b\f\n\r\t"
	escapeLetters = `"\bfnrt`
)

// unescape decodes the JSON escape at the start of s, joining a surrogate
// pair. The size is 0 if there is no valid escape.
func unescape(s string) (r rune, size int) {
	if len(s) < 2 {
		return 0, 0
	}
	if i := strings.IndexByte(escapeLetters, s[1]); i >= 0 {
		return rune(escapedChars[i]), 2
	}
	if s[1] == '/' {
		return '/', 2
	}
	r, ok := codeUnit(s)
	if !ok {
		return 0, 0
	}
	if utf16.IsSurrogate(r) {
		low, _ := codeUnit(s[6:])
		if joined := utf16.DecodeRune(r, low); joined != utf8.RuneError {
			return joined, 12
		}
	}
	return r, 6
}

func codeUnit(s string) (rune, bool) {
	if len(s) < 6 || s[:2] != `\u` {
		return 0, false
	}
	unit, err := strconv.ParseUint(s[2:6], 16, 16)
	return rune(unit), err == nil
}

// appendRecoded appends valid JSON string text, passing each escaped character
// to write.
func appendRecoded(dst []byte, s string, write func([]byte, rune) []byte) []byte {
	for {
		i := strings.IndexByte(s, '\\')
		if i < 0 {
			return append(dst, s...)
		}
		r, size := unescape(s[i:])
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
		r, size := unescape(text[i:])
		char := string(r)
		if !strings.HasPrefix(s, text[:i]) || !strings.HasPrefix(s[i:], char) {
			return false
		}
		text, s = text[i+size:], s[i+len(char):]
	}
}

// appendEscaped appends a character as Jackson writes it in a string. Half a
// surrogate pair has no UTF-8 form, and so stays an escape.
func appendEscaped(dst []byte, r rune) []byte {
	if i := strings.IndexRune(escapedChars, r); i >= 0 {
		return append(dst, '\\', escapeLetters[i])
	}
	if r < ' ' || utf16.IsSurrogate(r) {
		return fmt.Appendf(dst, `\u%04X`, r)
	}
	return utf8.AppendRune(dst, r)
}

// appendStringBody appends s as the inside of a JSON string.
func appendStringBody(dst []byte, s string) []byte {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c == '"' || c == '\\' {
			dst = appendEscaped(dst, rune(c))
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
