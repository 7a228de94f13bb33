package expression

import (
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// This file has Java's view of a string, where lengths and positions count
// UTF-16 code units and white space has its own definitions.

func trim(s string) string {
	for s != "" && s[0] <= ' ' {
		s = s[1:]
	}
	for s != "" && s[len(s)-1] <= ' ' {
		s = s[:len(s)-1]
	}
	return s
}

func isBlank(s string) bool {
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

// unitCount is the length of s in UTF-16 code units.
func unitCount(s string) int64 {
	var n int64
	for _, r := range s {
		n += int64(utf16.RuneLen(r))
	}
	return n
}

// unitOffset returns the byte offset of a position counted in UTF-16 code
// units, or -1 if s has no such position. The middle of a surrogate pair
// counts as its start, so that no cut destroys a character.
func unitOffset(s string, position int64) int {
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

func toUpper(s string) string {
	if isASCII(s) {
		return strings.ToUpper(s)
	}
	return cases.Upper(language.Und).String(s)
}

func toLower(s string) string {
	if isASCII(s) {
		return strings.ToLower(s)
	}
	return cases.Lower(language.Und).String(s)
}
