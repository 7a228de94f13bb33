package xmltext

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"unicode/utf8"
)

// What a byte may be or do.
const (
	space uint8 = 1 << iota
	// startsName and inName are for ASCII other than the colon.
	startsName
	inName
	endsPlainText
	endsPlainValue
)

var classes = func() (all [256]uint8) {
	for chars, class := range map[string]uint8{
		"\t \n\r": space,
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_": startsName | inName,
		"0123456789-.": inName,
		"<&]":          endsPlainText,
		"<&\t\n":       endsPlainValue,
	} {
		for _, c := range []byte(chars) {
			all[c] |= class
		}
	}
	return all
}()

func skipSpace(text string, at int) int {
	for at < len(text) && classes[text[at]]&space != 0 {
		at++
	}
	return at
}

// IsSpace reports whether text is nothing but XML's white space.
func IsSpace(text string) bool { return skipSpace(text, 0) == len(text) }

// The characters beyond ASCII that may start a name, and those that may only go on with one.
var (
	nameStarts = ranges{
		{0xC0, 0xD6}, {0xD8, 0xF6}, {0xF8, 0x2FF}, {0x370, 0x37D}, {0x37F, 0x1FFF}, {0x200C, 0x200D},
		{0x2070, 0x218F}, {0x2C00, 0x2FEF}, {0x3001, 0xD7FF}, {0xF900, 0xFDCF}, {0xFDF0, 0xFFFD}, {0x10000, 0xEFFFF},
	}
	nameParts = ranges{{0xB7, 0xB7}, {0x300, 0x36F}, {0x203F, 0x2040}}
)

type ranges [][2]rune

func (all ranges) have(r rune) bool {
	return slices.ContainsFunc(all, func(each [2]rune) bool { return each[0] <= r && r <= each[1] })
}

// localEnd returns the end of the name without a colon that starts at a place, or that place if none does.
func localEnd(text string, start int) int {
	if start >= len(text) || text[start] < utf8.RuneSelf && classes[text[start]]&startsName == 0 {
		return start
	}
	for end := start; ; {
		for end < len(text) && classes[text[end]]&inName != 0 {
			end++
		}
		if end == len(text) || text[end] < utf8.RuneSelf {
			return end
		}
		r, size := utf8.DecodeRuneInString(text[end:])
		if size == 1 || !nameStarts.have(r) && (end == start || !nameParts.have(r)) {
			return end
		}
		end += size
	}
}

// nameEnd is localEnd for a name that may have a prefix. It also returns where the local part starts.
func nameEnd(text string, start int) (end, local int) {
	end = localEnd(text, start)
	if end > start && end < len(text) && text[end] == ':' {
		if whole := localEnd(text, end+1); whole > end+1 || whole == len(text) {
			return whole, end + 1
		}
	}
	return end, start
}

// IsLocalName reports whether an element may have a name without declaring a namespace.
func IsLocalName(name string) bool { return name != "" && localEnd(name, 0) == len(name) }

func isChar(r rune) bool {
	return r >= ' ' && r <= 0xD7FF || r == '\t' || r == '\n' || r == '\r' || r >= 0xE000 && r <= 0xFFFD || r >= 0x10000 && r <= utf8.MaxRune
}

const highBits = 0x8080808080808080

// wordAt returns eight bytes, to be looked at together.
func wordAt(text string, at int) uint64 {
	t := text[at : at+8]
	return uint64(t[0]) | uint64(t[1])<<8 | uint64(t[2])<<16 | uint64(t[3])<<24 | uint64(t[4])<<32 | uint64(t[5])<<40 | uint64(t[6])<<48 | uint64(t[7])<<56
}

// characters counts those of valid UTF-8. A document that is one long line passes through here whole.
func characters(text string) (count int) {
	at := 0
	for ; at+8 <= len(text); at += 8 {
		word := wordAt(text, at)
		count += 8 - bits.OnesCount64(word&^(word<<1)&highBits)
	}
	for ; at < len(text); at++ {
		if utf8.RuneStart(text[at]) {
			count++
		}
	}
	return count
}

var errNotUTF8 = errors.New("there are bytes that are not UTF-8")

// Forbidden finds the first thing in text that no XML document can hold. The error is nil if there is none.
func Forbidden(text string) (at int, why error) {
	const spaces = 0x2020202020202020
	for at < len(text) {
		if len(text)-at >= 8 {
			if word := wordAt(text, at); (word|(word-spaces))&highBits == 0 { // all are printable ASCII
				at += 8
				continue
			}
		}
		for end := min(at+8, len(text)); at < end; {
			if c := text[at]; c-' ' < utf8.RuneSelf-' ' || c == '\n' {
				at++
				continue
			}
			r, size := utf8.DecodeRuneInString(text[at:])
			switch {
			case r == utf8.RuneError && size == 1:
				return at, errNotUTF8
			case !isChar(r):
				return at, fmt.Errorf("XML cannot hold the character %U", r)
			}
			at += size
		}
	}
	return at, nil
}
