package javatime

import "time"

// layout is a pattern in which everything has a fixed place, as in most data:
// yyyy-MM-dd HH:mm:ss.SSS. It reads and prints the usual values without the general machinery.
type layout struct {
	// blank is a text of the layout with all its digits zero, and literals the places of the rest.
	blank    string
	literals []int
	slots    []slot
}

// slot is the place of a number.
type slot struct {
	part      part
	at, width int
}

type part uint8

const (
	partYear part = iota
	partMonth
	partDay
	partHour
	partMinute
	partSecond
	partNano
	partCount
)

var partsOfFields = map[field]part{year: partYear, yearOfEra: partYear, month: partMonth, day: partDay, hour: partHour, minute: partMinute, second: partSecond, nano: partNano}

// layoutOf returns nil for a pattern that has no layout.
func layoutOf(elements []element) *layout {
	var l layout
	var seen [partCount]bool
	for _, e := range elements {
		if e.shape == literal {
			if digitCount(e.text, 1) > 0 {
				return nil // a year would run into it
			}
			for i := range len(e.text) {
				l.literals = append(l.literals, len(l.blank)+i)
			}
			l.blank += e.text
			continue
		}
		p, known := partsOfFields[e.field]
		fixed := e.shape == fraction || e.shape == numeric && (p == partYear && e.count == 4 || p != partYear && p != partNano && e.count == 2)
		if !known || !fixed || seen[p] {
			return nil
		}
		seen[p], l.slots = true, append(l.slots, slot{p, len(l.blank), e.count})
		l.blank += "000000000"[:e.count]
	}
	return &l
}

// read reports false for all that is unusual, which is not always wrong.
func (l *layout) read(text string) (time.Time, bool) {
	if l == nil || len(text) != len(l.blank) {
		return time.Time{}, false
	}
	for _, at := range l.literals {
		if text[at] != l.blank[at] {
			return time.Time{}, false
		}
	}
	parts := [partCount]int{partYear: 1970, partMonth: 1, partDay: 1}
	for _, s := range l.slots {
		n := 0
		for _, c := range []byte(text[s.at : s.at+s.width]) {
			if c -= '0'; c > 9 {
				return time.Time{}, false
			}
			n = n*10 + int(c)
		}
		if s.part == partNano {
			n *= int(powersOfTen[9-s.width])
		}
		parts[s.part] = n
	}
	y, m, d := parts[partYear], parts[partMonth], parts[partDay]
	if y < 1 || m < 1 || m > 12 || d < 1 || parts[partHour] > 23 || parts[partMinute] > 59 || parts[partSecond] > 59 {
		return time.Time{}, false
	}
	t := time.Date(y, time.Month(m), d, parts[partHour], parts[partMinute], parts[partSecond], parts[partNano], time.UTC)
	return t, d <= 28 || t.Day() == d
}

// append reports false for a year that does not have four digits.
func (l *layout) append(dst []byte, wall time.Time) ([]byte, bool) {
	if l == nil {
		return dst, false
	}
	y, month, d := wall.Date()
	if y < 1 || y > 9999 {
		return dst, false
	}
	h, m, s := wall.Clock()
	parts := [partCount]int{y, int(month), d, h, m, s, wall.Nanosecond()}
	dst = append(dst, l.blank...)
	text := dst[len(dst)-len(l.blank):]
	for _, s := range l.slots {
		n := uint32(parts[s.part])
		if s.part == partNano {
			n /= uint32(powersOfTen[9-s.width])
		}
		for at := s.at + s.width - 1; n > 0; at, n = at-1, n/10 {
			text[at] = byte('0' + n%10)
		}
	}
	return dst, true
}
