// Package javastring has Java's view of a string, where lengths and positions count
// UTF-16 code units and white space has its own definitions.
package javastring

import (
	"encoding/base64"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// Trim removes spaces and control characters from both ends.
func Trim(s string) string {
	for s != "" && s[0] <= ' ' {
		s = s[1:]
	}
	for s != "" && s[len(s)-1] <= ' ' {
		s = s[:len(s)-1]
	}
	return s
}

// IsBlank reports whether s is all white space.
func IsBlank(s string) bool {
	for _, r := range s {
		switch r {
		case 0x1c, 0x1d, 0x1e, 0x1f:
		case 0x85, 0xa0, 0x2007, 0x202f: // next line, and the spaces that do not break
			return false
		default:
			if !unicode.IsSpace(r) {
				return false
			}
		}
	}
	return true
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// Length is the length of s in UTF-16 code units.
func Length(s string) int64 {
	var n int64
	for _, r := range s {
		n += int64(utf16.RuneLen(r))
	}
	return n
}

// Offset returns the byte offset of a position counted in UTF-16 code
// units, or -1 if s has no such position. The middle of a surrogate pair
// counts as its start, so that no cut destroys a character.
func Offset(s string, position int64) int {
	if position < 0 {
		return -1
	}
	for i, r := range s {
		if position -= int64(utf16.RuneLen(r)); position < 0 {
			return i
		}
	}
	if position > 0 {
		return -1
	}
	return len(s)
}

// Upper returns s in upper case, which may be longer: ß gives SS.
func Upper(s string) string {
	if isASCII(s) {
		return strings.ToUpper(s)
	}
	return cases.Upper(language.Und).String(s)
}

// Lower returns s in lower case.
func Lower(s string) string {
	if isASCII(s) {
		return strings.ToLower(s)
	}
	return cases.Lower(language.Und).String(s)
}

// Pad fills s up to a length from one side, with underscores if the padding is empty. It
// reports false if that would add more than limit bytes.
func Pad(s string, length int64, padding string, left bool, limit int) (string, bool) {
	missing := length - Length(s)
	if length < 0 || missing <= 0 {
		return s, true
	}
	if padding == "" {
		padding = "_"
	}
	size := Length(padding)
	if missing/size > int64(limit/len(padding)) {
		return "", false
	}
	fill, rest := strings.Repeat(padding, int(missing/size)), padding[:Offset(padding, missing%size)]
	if left {
		return fill + rest + s, true
	}
	return s + fill + rest, true
}

// DecodeBase64 appends the bytes that s stands for. As in Java, the padding is optional.
func DecodeBase64(dst []byte, s string) ([]byte, error) {
	if strings.Contains(s, "=") {
		return base64.StdEncoding.AppendDecode(dst, []byte(s))
	}
	return base64.RawStdEncoding.AppendDecode(dst, []byte(s))
}

// Hash is Java's hashCode, which decides the order of its hash tables.
func Hash(s string) (hash uint32) {
	for _, r := range s {
		if utf16.RuneLen(r) == 2 {
			high, low := utf16.EncodeRune(r)
			hash, r = 31*hash+uint32(high), low
		}
		hash = 31*hash + uint32(r)
	}
	return hash
}
