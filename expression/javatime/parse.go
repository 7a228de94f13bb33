package javatime

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// Parse reads text, which must follow the pattern exactly. The time is taken
// to be in loc unless the text has a zone or an offset. Fields that the
// pattern lacks are those of 1970-01-01 00:00:00. A date that does not exist,
// such as February 30, is an error.
func (p *Pattern) Parse(text string, loc *time.Location) (time.Time, error) {
	return p.parse(reader{text: text}, loc)
}

// ParseLenient is Parse for text that may differ from the pattern in case, in
// the width of numbers and fractions, and in the length of names.
func (p *Pattern) ParseLenient(text string, loc *time.Location) (time.Time, error) {
	return p.parse(reader{text: text, lenient: true}, loc)
}

// ParseWall is Parse for a caller who keeps text without a zone as it reads. Such a
// time comes in UTC, and is not zoned.
func (p *Pattern) ParseWall(text string) (t time.Time, zoned bool, err error) {
	r := reader{text: text}
	if t, err = r.read(p, 1970); err != nil {
		return t, false, err
	}
	t, zoned = r.placeIfZoned(t)
	return t, zoned, nil
}

// Match is ParseWall for a caller who needs no reason, and is much quicker to refuse.
func (p *Pattern) Match(text string) (t time.Time, zoned, ok bool) {
	if t, ok = p.layout.read(text); ok {
		return t, false, true
	}
	if p.layout != nil && len(text) < len(p.layout.blank) {
		return t, false, false
	}
	r := reader{text: text}
	if !r.elements(p.elements) || r.at < len(text) {
		return t, false, false
	}
	t, err := r.resolve(1970)
	if err != nil {
		return t, false, false
	}
	t, zoned = r.placeIfZoned(t)
	return t, zoned, true
}

func (r *reader) placeIfZoned(wall time.Time) (t time.Time, zoned bool) {
	if r.zone == nil && !r.has(offsetSeconds) {
		return wall, false
	}
	return r.place(wall, time.UTC), true
}

// Valid reports whether ParseLenient would read a time that exists in loc: one
// that daylight saving does not skip. Without a year, February 29 is valid.
func (p *Pattern) Valid(text string, loc *time.Location) bool {
	const leapYear = 2000
	r := reader{text: text, lenient: true}
	wall, err := r.read(p, leapYear)
	return err == nil && wallClock(r.place(wall, loc)).Equal(wall)
}

func (p *Pattern) parse(r reader, loc *time.Location) (time.Time, error) {
	wall, err := r.read(p, 1970)
	if err != nil {
		return time.Time{}, fmt.Errorf("cannot read %.80q as %.80q: %w", r.text, p.text, err)
	}
	return r.place(wall, loc), nil
}

// reader collects the fields of a text. It is copied to try an optional section.
type reader struct {
	text    string
	at      int
	lenient bool

	values   [fieldCount]int64
	present  uint32
	zone     *time.Location
	standard bool // the zone was named by its standard time, such as EST
}

func (r *reader) read(p *Pattern, defaultYear int) (wall time.Time, err error) {
	if !r.elements(p.elements) || r.at < len(r.text) {
		if r.at == len(r.text) {
			return wall, errTooShort
		}
		return wall, fmt.Errorf("it stops fitting at character %d", utf8.RuneCountInString(r.text[:r.at])+1)
	}
	return r.resolve(defaultYear)
}

func (r *reader) has(f field) bool { return r.present&(1<<f) != 0 }

// set records a field and moves past its text, unless it was read differently before.
func (r *reader) set(f field, value int64, length int) bool {
	if r.has(f) && r.values[f] != value {
		return false
	}
	r.values[f], r.present, r.at = value, r.present|1<<f, r.at+length
	return true
}

func (r *reader) rest() string { return r.text[r.at:] }

func (r *reader) startsWith(s string) bool {
	rest := r.rest()
	return strings.HasPrefix(rest, s) || r.lenient && len(rest) >= len(s) && strings.EqualFold(rest[:len(s)], s)
}

func (r *reader) skip(s string) bool {
	found := r.startsWith(s)
	if found {
		r.at += len(s)
	}
	return found
}

func (r *reader) elements(elements []element) bool {
	for i := range elements {
		if !r.element(&elements[i]) {
			return false
		}
	}
	return true
}

func (r *reader) element(e *element) bool {
	switch e.shape {
	case literal:
		return r.skip(e.text)
	case numeric, twoDigitYear:
		return r.number(e)
	case fraction:
		return r.fraction(e)
	case named:
		return r.name(e)
	case offset:
		return r.offset(e)
	case gmtOffset:
		return r.gmtOffset()
	case zoneID, zoneName, genericZoneName:
		return r.zoneText(e.shape != zoneID)
	case optional:
		if before := *r; !r.elements(e.children) {
			*r = before
		}
		return true
	default:
		return r.padded(e)
	}
}

// digitCount returns how many digits s starts with, up to most.
func digitCount(s string, most int) int {
	n := 0
	for n < min(most, len(s)) && '0' <= s[n] && s[n] <= '9' {
		n++
	}
	return n
}

func hasSign(s string) bool { return s != "" && (s[0] == '+' || s[0] == '-') }

func (r *reader) number(e *element) bool {
	rest, signLength := r.rest(), 0
	if hasSign(rest) {
		if !r.allowsSign(e, rest[0]) {
			return false
		}
		signLength = 1
	}
	least, most := e.minWidth, e.maxWidth
	if shared := e.adjacent || e.reserved > 0 && e.fixedWidth(); r.lenient && (!shared || e.shape == twoDigitYear) {
		least, most = 1, max(most, 9)
	}
	found := digitCount(rest[signLength:], most+e.reserved)
	if found < least {
		return false
	}
	width := max(least, found-e.reserved)
	if !r.lenient && e.sign == plusWhenWide && rest[0] != '-' && (width > least) != (rest[0] == '+') {
		return false
	}
	n, err := strconv.ParseInt(rest[:signLength+width], 10, 64)
	if e.shape == twoDigitYear && width == 2 {
		n += 2000
	}
	return err == nil && r.set(e.field, n, signLength+width)
}

func (r *reader) allowsSign(e *element, sign byte) bool {
	switch e.sign {
	case plusWhenWide:
		return true
	case minusOnly:
		return r.lenient || sign == '-'
	default:
		return r.lenient && !e.fixedWidth()
	}
}

func (r *reader) fraction(e *element) bool {
	least, most := e.count, e.count
	if r.lenient {
		least, most = 0, 9
	}
	width := digitCount(r.rest(), most)
	if width == 0 || width < least {
		return least == 0
	}
	n, _ := strconv.ParseInt(r.rest()[:width], 10, 64) // nine digits at most
	return r.set(nano, n*powersOfTen[9-width], width)
}

func (r *reader) name(e *element) bool {
	styles := [3][]string{e.names()}
	if r.lenient {
		styles[1], styles[2] = fieldNames[e.field].full, fieldNames[e.field].short
	}
	index, length := 0, 0
	for _, style := range styles {
		for i, name := range style {
			if len(name) > length && r.startsWith(name) {
				index, length = i, len(name)
			}
		}
	}
	if length > 0 {
		return r.set(e.field, int64(index)+fieldRanges[e.field].min, length)
	}
	if length = digitCount(r.rest(), 9); !r.lenient || length == 0 {
		return false
	}
	n, _ := strconv.ParseInt(r.rest()[:length], 10, 64) // nine digits at most
	if e.field == weekday && 1 <= n && n <= 7 {
		n = n%7 + 1 // in place of a name, 1 is Monday
	}
	return r.set(e.field, n, length)
}

func (r *reader) offset(e *element) bool {
	if e.text != "" && r.startsWith(e.text) {
		return r.set(offsetSeconds, 0, len(e.text))
	}
	rest, separator := r.rest(), ""
	if e.count == 3 || e.count == 5 || r.lenient && e.count == 1 && len(rest) > 3 && rest[3] == ':' {
		separator = ":"
	}
	least, most := min(e.count, 2), 2
	if e.count > 3 {
		most = 3
	}
	if r.lenient {
		least, most = 1, 3
	}
	seconds, length, parts := scanOffset(rest, 2, separator, most)
	return parts >= least && r.set(offsetSeconds, int64(seconds), length)
}

// scanOffset reads a sign and as many as it finds of hours, minutes and
// seconds, up to most. The hours need hourDigits digits and may have two.
func scanOffset(s string, hourDigits int, separator string, most int) (seconds, length, parts int) {
	if !hasSign(s) {
		return 0, 0, 0
	}
	length = 1
	for unit, least, before := 3600, hourDigits, ""; parts < most; unit, least, before = unit/60, 2, separator {
		rest, found := strings.CutPrefix(s[length:], before)
		width := digitCount(rest, 2)
		n, _ := strconv.Atoi(rest[:width])
		if !found || width < least || n > 59 {
			break
		}
		seconds, length, parts = seconds+n*unit, length+len(before)+width, parts+1
	}
	if s[0] == '-' {
		seconds = -seconds
	}
	return seconds, length, parts
}

func (r *reader) gmtOffset() bool {
	if !r.skip("GMT") {
		return false
	}
	seconds, length, parts := scanOffset(r.rest(), 1, ":", 3)
	if parts == 0 {
		length = 0
	}
	return r.set(offsetSeconds, int64(seconds), length)
}

func (r *reader) padded(e *element) bool {
	text, end := r.text, r.at+e.count
	if end > len(text) && !r.lenient {
		return false
	}
	r.text = text[:min(end, len(text))]
	r.at = len(r.text) - len(strings.TrimLeft(r.rest(), " "))
	ok := r.elements(e.children) && (r.lenient || r.at == end)
	r.text = text
	return ok
}

// zoneText reads the longest zone ID or, if names are allowed, zone name.
func (r *reader) zoneText(names bool) bool {
	zone, length := scanZoneID(r.rest())
	if names {
		for i := range regions {
			for style, name := range regions[i].names {
				if len(name) > length && r.startsWith(name) {
					zone, _ = Zone(regions[i].zones[0]) // all are in the embedded database
					length, r.standard = len(name), style == shortStandard || style == fullStandard
				}
			}
		}
	}
	r.zone, r.at = zone, r.at+length
	return zone != nil
}
