package javaregex

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A charSet is a set of code points as sorted ranges that do not touch.
// Its operations never change their operands.
type charSet []charRange

type charRange struct{ first, last rune }

// between returns the set with the given first and last code points, in pairs.
func between(bounds string) charSet {
	var s charSet
	for pair := range slices.Chunk([]rune(bounds), 2) {
		s = append(s, charRange{pair[0], pair[1]})
	}
	return union(s)
}

// oneOf returns the set of the characters of a string.
func oneOf(chars string) charSet {
	var s charSet
	for _, r := range chars {
		s = append(s, charRange{r, r})
	}
	return union(s)
}

func fromTables(tables ...*unicode.RangeTable) charSet {
	var s charSet
	add := func(first, last, stride rune) {
		if stride == 1 {
			s = append(s, charRange{first, last})
			return
		}
		for r := first; r <= last; r += stride {
			s = append(s, charRange{r, r})
		}
	}
	for _, t := range tables {
		for _, r := range t.R16 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		for _, r := range t.R32 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
	}
	return union(s)
}

// union also puts in order ranges that were collected in any order.
func union(sets ...charSet) charSet {
	all := slices.Concat(sets...)
	slices.SortFunc(all, func(a, b charRange) int { return cmp.Compare(a.first, b.first) })
	merged := all[:0]
	for _, r := range all {
		if n := len(merged) - 1; n >= 0 && r.first <= merged[n].last+1 {
			merged[n].last = max(merged[n].last, r.last)
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}

func (s charSet) complement() charSet {
	gaps := make(charSet, 0, len(s)+1)
	next := rune(0)
	for _, r := range s {
		if r.first > next {
			gaps = append(gaps, charRange{next, r.first - 1})
		}
		next = r.last + 1
	}
	if next <= unicode.MaxRune {
		gaps = append(gaps, charRange{next, unicode.MaxRune})
	}
	return gaps
}

func (s charSet) minus(t charSet) charSet { return union(s.complement(), t).complement() }

func (s charSet) intersect(t charSet) charSet { return s.minus(t.complement()) }

func (s charSet) size() (n rune) {
	for _, r := range s {
		n += r.last - r.first + 1
	}
	return n
}

// A casing is a character with its upper case and the lower case of that,
// which is the form in which Java compares letters.
type casing struct{ char, upper, folded rune }

func casingOf(r rune) casing {
	upper := unicode.ToUpper(r)
	return casing{r, upper, unicode.ToLower(upper)}
}

// casings lists every character that has another case, the ASCII ones first.
var casings = sync.OnceValue(func() (all []casing) {
	for _, cr := range unicode.CaseRanges {
		for r := cr.Lo; r <= cr.Hi; r++ {
			all = append(all, casingOf(rune(r)))
		}
	}
	return all
})

// withOtherCases returns the characters that match a range under the flags.
func (r charRange) withOtherCases(flags Flags) charSet {
	s := charSet{r}
	if flags&CaseInsensitive == 0 {
		return s
	}
	if r.first == r.last && (r.first < utf8.RuneSelf || flags&UnicodeCase != 0) {
		folded := casingOf(r.first).folded
		r = charRange{folded, folded}
		s = append(s, r)
	}
	for _, c := range casings() {
		if c.char >= utf8.RuneSelf && flags&UnicodeCase == 0 {
			break
		}
		if r.first <= c.upper && c.upper <= r.last || r.first <= c.folded && c.folded <= r.last {
			s = append(s, charRange{c.char, c.char})
		}
	}
	return union(s)
}

// An alphabet is what a text is known to be made of. A pattern is translated
// for each alphabet it meets, because the narrow ones need only small sets and
// can use the engine's own, much faster, anchors.
type alphabet uint8

const (
	asciiWithoutCR alphabet = iota
	asciiOnly
	allUnicode
	numAlphabets
)

var alphabets = [numAlphabets]charSet{between("\x00\x0c\x0e\x7f"), between("\x00\x7f"), anyChar}

// source writes s in the engine's syntax, in the simplest form that is right
// for the characters of an alphabet.
func (s charSet) source(a alphabet) string {
	in, out := alphabets[a].intersect(s), alphabets[a].minus(s)
	var b strings.Builder
	switch {
	case len(in) == 0:
		return `(?!)`
	case len(out) == 0:
		return `[^\x{d800}]` // no text holds a surrogate, and this loops faster than a class
	case in.size() == 1:
		return charSource(in[0].first)
	case out.size() < in.size():
		b.WriteString("[^")
		in = out
	default:
		b.WriteString("[")
	}
	for _, r := range in {
		b.WriteString(charSource(r.first))
		if r.last > r.first {
			b.WriteString("-" + charSource(r.last))
		}
	}
	return b.String() + "]"
}

func charSource(r rune) string {
	if isLetter(r) {
		return string(r)
	}
	return `\x{` + strconv.FormatInt(int64(r), 16) + `}`
}
