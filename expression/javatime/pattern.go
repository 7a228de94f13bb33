// Package javatime formats and parses times with the patterns of Java's
// DateTimeFormatter, in US English. It carries its own copy of the time zone
// database for hosts that have none.
package javatime

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// Pattern is a compiled date pattern. It is safe for concurrent use.
type Pattern struct {
	text     string
	elements []element
	layout   *layout
}

// String returns the pattern as it was given.
func (p *Pattern) String() string { return p.text }

type shape uint8

const (
	literal shape = iota
	numeric
	twoDigitYear
	fraction
	named
	offset
	gmtOffset
	zoneID
	zoneName
	genericZoneName
	optional
	padded
)

type signStyle uint8

const (
	unsigned     signStyle = iota
	minusOnly              // a sign for negative values
	plusWhenWide           // also for values with more than the least number of digits
)

// element is one piece of a pattern.
type element struct {
	shape shape
	field field
	count int    // how often the letter was repeated
	text  string // of a literal, or what stands for an offset of zero

	minWidth, maxWidth int
	sign               signStyle
	// Numbers that touch, as in yyyyMMdd, share one run of digits: the first
	// leaves reserved digits to those that follow, and they take a fixed width.
	reserved int
	adjacent bool

	children []element // of an optional section or a padded element
}

func (e *element) hasDigits() bool {
	return e.shape == numeric || e.shape == twoDigitYear || e.shape == fraction
}

func (e *element) fixedWidth() bool { return e.minWidth == e.maxWidth && e.sign == unsigned }

const (
	maxDigits  = 19
	maxNesting = 50 // of optional sections
)

// Compile parses a pattern such as "yyyy-MM-dd'T'HH:mm:ss[.SSS]XXX".
func Compile(pattern string) (*Pattern, error) {
	s := scanner{text: pattern}
	elements, err := s.sequence(0)
	if err != nil {
		return nil, fmt.Errorf("date pattern %.80q: %w", pattern, err)
	}
	return &Pattern{text: pattern, elements: elements, layout: layoutOf(elements)}, nil
}

// MustCompile is Compile for patterns known to be right. It panics on an error.
func MustCompile(pattern string) *Pattern {
	p, err := Compile(pattern)
	if err != nil {
		panic(err)
	}
	return p
}

type scanner struct{ text string }

// sequence reads up to the end of the pattern or of an optional section.
func (s *scanner) sequence(depth int) ([]element, error) {
	if depth > maxNesting {
		return nil, fmt.Errorf("optional sections are nested more than %d deep", maxNesting)
	}
	var elements []element
	for s.text != "" {
		if rest, closed := strings.CutPrefix(s.text, "]"); closed {
			if depth == 0 {
				return nil, errors.New("] closes no [")
			}
			s.text = rest
			break
		}
		e, err := s.element(depth)
		if err != nil {
			return nil, err
		}
		elements = append(elements, e)
	}
	linkAdjacent(elements)
	return elements, nil
}

func (s *scanner) element(depth int) (element, error) {
	c := s.text[0]
	switch {
	case c == '[':
		s.text = s.text[1:]
		children, err := s.sequence(depth + 1)
		return element{shape: optional, children: children}, err
	case c == '\'':
		return s.quoted()
	case c == '{' || c == '}' || c == '#':
		return element{}, fmt.Errorf("%c is reserved; put it in single quotes", c)
	case !isLetter(c):
		_, size := utf8.DecodeRuneInString(s.text)
		e := element{text: s.text[:size]}
		s.text = s.text[size:]
		return e, nil
	}
	rest := strings.TrimLeft(s.text, s.text[:1])
	count := len(s.text) - len(rest)
	s.text = rest
	if c != 'p' {
		return letters(c, count)
	}
	if rest == "" || !isLetter(rest[0]) {
		return element{}, errors.New("p must be followed by the letters that it pads")
	}
	child, err := s.element(depth)
	return element{shape: padded, count: count, children: []element{child}}, err
}

func (s *scanner) quoted() (element, error) {
	for i := 1; i < len(s.text); i++ {
		switch {
		case strings.HasPrefix(s.text[i:], "''"):
			i++
		case s.text[i] == '\'':
			text := strings.ReplaceAll(s.text[1:i], "''", "'")
			if s.text = s.text[i+1:]; text == "" {
				text = "'"
			}
			return element{text: text}, nil
		}
	}
	return element{}, errors.New("a quote is never closed")
}

func linkAdjacent(elements []element) {
	var first *element
	for i := range elements {
		switch e := &elements[i]; {
		case !e.hasDigits():
			first = nil
		case first != nil && e.fixedWidth():
			first.reserved += e.maxWidth
			e.adjacent = true
		case first != nil:
			first.adjacent, first.reserved = true, 0
			first = e
		default:
			first = e
		}
	}
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// letterRule says what a pattern letter stands for, and how often it may repeat.
type letterRule struct {
	shape shape
	field field
	most  int
}

var letterRules = map[byte]letterRule{
	'G': {named, era, 5}, 'u': {numeric, year, maxDigits}, 'y': {numeric, yearOfEra, maxDigits},
	'Q': {numeric, quarter, 5}, 'q': {numeric, quarter, 5}, 'M': {numeric, month, 5}, 'L': {numeric, month, 5},
	'D': {numeric, dayOfYear, 3}, 'd': {numeric, day, 2}, 'g': {numeric, julianDay, maxDigits},
	'Y': {numeric, weekYear, maxDigits}, 'w': {numeric, weekOfYear, 2}, 'W': {numeric, weekOfMonth, 1},
	'E': {named, weekday, 5}, 'e': {numeric, weekday, 5}, 'c': {numeric, weekday, 5}, 'F': {numeric, weekdayInMonth, 1},
	'a': {named, halfDay, 1}, 'B': {named, dayPeriod, 5},
	'H': {numeric, hour, 2}, 'k': {numeric, clockHour, 2}, 'K': {numeric, hourOfHalf, 2}, 'h': {numeric, clockHourOfHalf, 2},
	'm': {numeric, minute, 2}, 's': {numeric, second, 2}, 'S': {fraction, nano, 9}, 'n': {numeric, nano, maxDigits},
	'A': {numeric, milliOfDay, maxDigits}, 'N': {numeric, nanoOfDay, maxDigits},
	'V': {shape: zoneID, most: 2}, 'z': {shape: zoneName, most: 4}, 'v': {shape: genericZoneName, most: 4},
	'O': {shape: gmtOffset, most: 4}, 'X': {shape: offset, most: 5}, 'x': {shape: offset, most: 5}, 'Z': {shape: offset, most: 5},
}

// letters compiles a run of one pattern letter.
func letters(letter byte, count int) (element, error) {
	rule, ok := letterRules[letter]
	if !ok {
		return element{}, fmt.Errorf("%c is not a pattern letter; put literal text in single quotes", letter)
	}
	between := (count == 2 || count == 3) && strings.IndexByte("BOv", letter) >= 0
	if count > rule.most || between || letter == 'V' && count == 1 || letter == 'c' && count == 2 {
		return element{}, fmt.Errorf("%.20s has the wrong number of letters", strings.Repeat(string(letter), count))
	}
	e := element{shape: rule.shape, field: rule.field, count: count, minWidth: count, maxWidth: count}
	switch rule.shape {
	case numeric:
		e.sizeNumber(letter)
	case offset:
		e.styleOffset(letter)
	default:
	}
	return e, nil
}

func (e *element) sizeNumber(letter byte) {
	isYear := e.field == year || e.field == yearOfEra || e.field == weekYear
	switch {
	case isYear && e.count == 2:
		e.shape = twoDigitYear
	case isYear && e.count >= 4:
		e.maxWidth, e.sign = maxDigits, plusWhenWide
	case e.count >= 3 && fieldNames[e.field].short != nil:
		e.shape = named
	case letter == 'w':
		e.maxWidth = 2
	case letter == 'D' && e.count > 1:
		e.maxWidth = 3
	case strings.IndexByte("AnN", letter) >= 0:
		e.maxWidth = maxDigits
	case isYear || letter == 'g' || e.count == 1 && strings.IndexByte("ecW", letter) < 0:
		e.maxWidth, e.sign = maxDigits, minusOnly
	}
}

// styleOffset expresses Z in the terms of X and x, where count selects among
// +HH[mm], +HHMM, +HH:MM, +HHMM[ss] and +HH:MM[:ss].
func (e *element) styleOffset(letter byte) {
	switch {
	case letter == 'Z' && e.count < 4:
		e.count = 2
	case letter == 'Z' && e.count == 4:
		e.shape = gmtOffset
	case letter != 'x':
		e.text = "Z"
	}
}
