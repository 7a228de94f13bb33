package javaregex

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
)

// maxPooledRunes keeps one huge text from pinning its buffer in the pool.
const maxPooledRunes = 4 << 20

// A Matcher finds the matches of one pattern in a text, one after another,
// without allocating. It is for one goroutine at a time.
//
// Each byte that is not valid UTF-8 is matched as U+FFFD. Offsets always refer
// to the original bytes.
type Matcher struct {
	re   *Regexp
	text string

	runes    []rune // the text as the engine wants it, once decoded is set
	decoded  bool
	alphabet alphabet
	cursor   struct{ rune, byte int } // one place in the text, counted both ways

	spans    []int // start and end of each group in bytes, or -1
	found    bool
	next     int  // where the last match ended: in bytes, or in runes once decoded is set
	wasEmpty bool // the last match was empty, so the next must start further on
	keep     func(regexp2.MatchView) bool

	directState
}

// Matcher returns a Matcher at the start of s. Either keep it and call
// [Matcher.Reset] for each new text, or hand it back with [Matcher.Release].
func (re *Regexp) Matcher(s string) *Matcher {
	m, ok := re.matchers.Get().(*Matcher)
	if !ok {
		m = &Matcher{re: re, spans: make([]int, 2*len(re.names))}
		m.keep, m.direct = m.keepMatch, re.direct()
	}
	m.Reset(s)
	return m
}

// Release lets the pattern reuse m, which the caller must not touch again.
func (m *Matcher) Release() {
	m.text = ""
	if cap(m.runes) > maxPooledRunes {
		m.runes = nil
	}
	m.re.matchers.Put(m)
}

// Reset moves m to the start of s.
func (m *Matcher) Reset(s string) {
	m.text, m.next = s, 0
	m.decoded, m.found, m.wasEmpty = false, false, false
}

// Find moves to the next match and reports whether there is one.
func (m *Matcher) Find() (bool, error) {
	if plain := m.re.plain; plain != "" {
		i := strings.Index(m.text[m.next:], plain)
		return m.keepPlain(i >= 0, m.next+i), nil
	}
	if m.direct != nil && !m.decoded && m.findDirect() {
		return m.found, nil
	}
	if !m.decode() {
		return false, nil
	}
	switch {
	case !m.wasEmpty:
		return m.search(anywhere, m.next)
	case m.re.usesPrevious:
		// The engine puts \G where the search starts, so that cannot move.
		return m.search(pastPrevious, m.next)
	default:
		return m.search(anywhere, m.next+1)
	}
}

// A pace limits a run of searches that are each within [Timeout], but slow.
type pace struct {
	searches int
	started  time.Time
}

// findPaced is Find within a loop that does nothing else. The loop may take
// Timeout, and a second more for each megabyte of text. The clock is read so
// rarely that a short text never pays for it.
func (m *Matcher) findPaced(p *pace) (bool, error) {
	const searchesPerCheck = 16
	switch p.searches++; {
	case p.searches == searchesPerCheck:
		p.started = time.Now()
	case p.searches%searchesPerCheck == 0 && time.Since(p.started) > m.re.timeout+time.Duration(len(m.text))*time.Microsecond:
		return false, m.re.explain(regexp2.ErrMatchTimeout)
	}
	return m.Find()
}

// Matches reports whether the pattern matches the whole text, and if so makes
// that the current match.
func (m *Matcher) Matches() (bool, error) {
	if plain := m.re.plain; plain != "" {
		return m.keepPlain(m.text == plain, 0), nil
	}
	if m.direct != nil && !m.decoded && m.matchDirect() {
		return m.found, nil
	}
	if !m.decode() {
		return false, nil
	}
	return m.search(wholeText, 0)
}

// Span returns the byte offsets of a group in the current match; group 0 is
// the whole match. Both are -1 if the group took no part or nothing matched.
func (m *Matcher) Span(group int) (start, end int) {
	if !m.found {
		return -1, -1
	}
	return m.spans[2*group], m.spans[2*group+1]
}

// Group returns the text of a group, and whether it took part in the match.
func (m *Matcher) Group(group int) (string, bool) {
	start, end := m.Span(group)
	if start < 0 {
		return "", false
	}
	return m.text[start:end], true
}

func (m *Matcher) keepPlain(found bool, start int) bool {
	if m.found = found; found {
		m.next = start + len(m.re.plain)
		m.spans[0], m.spans[1] = start, m.next
	}
	return found
}

func (m *Matcher) search(how mode, from int) (bool, error) {
	m.found = false
	if from > len(m.runes) {
		return false, nil
	}
	engine, err := m.re.engine(m.alphabet, how)
	if err == nil {
		err = engine.FindRunesMatches(m.runes, from, m.keep)
	}
	if err != nil {
		return false, m.re.explain(err)
	}
	return m.found, nil
}

// decode makes the text ready for the engine, unless it cannot hold a match.
func (m *Matcher) decode() bool {
	text := m.text
	if m.found = false; m.decoded || !strings.Contains(text, m.re.required) {
		return m.decoded
	}
	runes := slices.Grow(m.runes[:0], len(text))[:len(text)]
	var bits byte
	for i := range len(text) {
		runes[i] = rune(text[i])
		bits |= text[i]
	}
	switch {
	case bits >= utf8.RuneSelf:
		m.alphabet = allUnicode
		m.cursor.rune, m.cursor.byte = 0, 0
		runes = runes[:0]
		for _, r := range text {
			runes = append(runes, r)
		}
	case strings.IndexByte(text, '\r') >= 0:
		m.alphabet = asciiOnly
	default:
		m.alphabet = asciiWithoutCR
	}
	m.runes, m.decoded, m.next = runes, true, utf8.RuneCountInString(text[:m.next])
	return true
}

// keepMatch copies a match out of the engine and tells it to stop.
func (m *Matcher) keepMatch(view regexp2.MatchView) bool {
	for group := range m.re.names {
		start, length, ok := view.GroupRange(group)
		if group == 0 {
			m.next, m.wasEmpty = start+length, length == 0
		}
		span := m.spans[2*group : 2*group+2]
		switch {
		case !ok:
			span[0], span[1] = -1, -1
		case m.alphabet != allUnicode:
			span[0], span[1] = start, start+length
		default:
			span[0], span[1] = m.byteOffset(start), m.byteOffset(start+length)
		}
	}
	m.found = true
	return false
}

// byteOffset converts a rune index by walking from the last one converted,
// which is never far away, so that no table of offsets is needed.
func (m *Matcher) byteOffset(index int) int {
	c := &m.cursor
	for ; c.rune < index; c.rune++ {
		_, size := utf8.DecodeRuneInString(m.text[c.byte:])
		c.byte += size
	}
	for ; c.rune > index; c.rune-- {
		_, size := utf8.DecodeLastRuneInString(m.text[:c.byte])
		c.byte -= size
	}
	return c.byte
}
