// Package jsontext has the pieces that every scanner and printer of JSON needs.
package jsontext

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// SkipSpace returns the offset of the first byte from i on that is not white space.
func SkipSpace(text string, i int) int {
	for i < len(text) && (text[i] == ' ' || text[i] == '\n' || text[i] == '\t' || text[i] == '\r') {
		i++
	}
	return i
}

// SkipPlain returns the offset of the first byte from i on that is a quote, a
// backslash, a control character or not ASCII. It looks at eight at a time.
func SkipPlain(text string, i int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; i+8 <= len(text); i += 8 {
		b := text[i : i+8]
		w := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
			uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		if stop := (w | (w - ones*' ') | ((w ^ ones*'"') - ones) | ((w ^ ones*'\\') - ones)) & highs; stop != 0 {
			return i + bits.TrailingZeros64(stop)/8
		}
	}
	for i < len(text) && plain[text[i]] {
		i++
	}
	return i
}

var plain = func() (is [256]bool) {
	for c := ' '; c < utf8.RuneSelf; c++ {
		is[c] = c != '"' && c != '\\'
	}
	return is
}()

// Unexpected describes finding rest in place of what.
func Unexpected(rest, what string) string {
	r, size := utf8.DecodeRuneInString(rest)
	switch {
	case rest == "":
		return "expected " + what + ", but the content ends"
	case r == 0, strings.HasPrefix(rest, "\xff\xfe"), strings.HasPrefix(rest, "\xfe\xff"):
		return "the content is not UTF-8; it looks like UTF-16 or binary data, so put ConvertCharacterSet or CompressContent first"
	case r == utf8.RuneError && size == 1:
		return fmt.Sprintf("the content is not UTF-8: found the byte 0x%02X", rest[0])
	}
	return fmt.Sprintf("expected %s, found %q", what, r)
}

// The characters that have a short escape, and their letters.
const (
	escapedChars  = "\"\\\b\f\n\r\t"
	escapeLetters = `"\bfnrt`
)

// Unescape decodes the JSON escape at the start of s, joining a surrogate
// pair. The size is 0 if there is no valid escape.
func Unescape(s string) (r rune, size int) {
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

// AppendEscaped appends a character as Jackson writes it in a string. Half a
// surrogate pair has no UTF-8 form, and so stays an escape.
func AppendEscaped(dst []byte, r rune) []byte {
	if i := strings.IndexRune(escapedChars, r); i >= 0 {
		return append(dst, '\\', escapeLetters[i])
	}
	if r < ' ' || utf16.IsSurrogate(r) {
		const hex = "0123456789ABCDEF"
		return append(dst, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
	}
	return utf8.AppendRune(dst, r)
}

// BadEscape says what is wrong where Unescape finds no escape.
const BadEscape = `a backslash must be followed by one of "\/bfnrt, or by u and four hexadecimal digits`

// AsJavaWrites reports whether Java prints a double with the same digits as a JSON number
// that has a point and no exponent: it has no spare zero, and lies between 0.001 and 10,000,000.
func AsJavaWrites(whole, fraction string) bool {
	return len(whole) <= 7 && (fraction[len(fraction)-1] != '0' || len(fraction) == 1) &&
		(whole != "0" || !strings.HasPrefix(fraction, "000"))
}
