package javatime

import (
	"slices"
	"strconv"
	"time"
)

var powersOfTen = [...]int64{1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9}

// Format prints t in its own time zone.
func (p *Pattern) Format(t time.Time) string {
	var buf [64]byte
	return string(p.Append(buf[:0], t))
}

// Append appends Format(t) to dst.
func (p *Pattern) Append(dst []byte, t time.Time) []byte {
	wall := wallClock(t)
	if out, ok := p.layout.append(dst, wall); ok {
		return out
	}
	return appendElements(dst, p.elements, t, wall)
}

// AppendWall appends the time at which the clocks of loc read as wall does in UTC. See [OnClock].
func (p *Pattern) AppendWall(dst []byte, wall time.Time, loc *time.Location) []byte {
	if out, ok := p.layout.append(dst, wall); ok {
		return out
	}
	return appendElements(dst, p.elements, OnClock(wall, loc), wall)
}

func appendElements(dst []byte, elements []element, t, wall time.Time) []byte {
	for i := range elements {
		switch e := &elements[i]; e.shape {
		case literal:
			dst = append(dst, e.text...)
		case numeric:
			dst = appendNumber(dst, e.field.of(wall), e.minWidth, e.sign)
		case twoDigitYear:
			y := e.field.of(wall)
			dst = appendNumber(dst, max(y, -y)%100, 2, unsigned)
		case fraction:
			dst = appendNumber(dst, int64(t.Nanosecond())/powersOfTen[9-e.count], e.count, unsigned)
		case named:
			dst = append(dst, e.names()[e.field.of(wall)-fieldRanges[e.field].min]...)
		case offset:
			if seconds := offsetOf(t); seconds != 0 || e.text == "" {
				dst = appendOffset(dst, seconds, e.count)
			} else {
				dst = append(dst, e.text...)
			}
		case gmtOffset:
			dst = appendGMTOffset(dst, offsetOf(t), e.count == 4)
		case zoneID:
			dst = append(dst, idOf(t.Location())...)
		case zoneName, genericZoneName:
			dst = append(dst, nameOfZone(t, e.count == 4, e.shape == genericZoneName)...)
		case optional:
			dst = appendElements(dst, e.children, t, wall)
		case padded:
			start := len(dst)
			for dst = appendElements(dst, e.children, t, wall); len(dst)-start < e.count; {
				dst = slices.Insert(dst, start, ' ')
			}
		}
	}
	return dst
}

func appendNumber(dst []byte, n int64, width int, sign signStyle) []byte {
	if width == 2 && 0 <= n && n < 100 {
		return append(dst, byte('0'+n/10), byte('0'+n%10))
	}
	var buf [maxDigits]byte
	digits := strconv.AppendInt(buf[:0], max(n, -n), 10)
	if n < 0 {
		dst = append(dst, '-')
	} else if sign == plusWhenWide && len(digits) > width {
		dst = append(dst, '+')
	}
	for range width - len(digits) {
		dst = append(dst, '0')
	}
	return append(dst, digits...)
}

// appendOffset prints an offset as a run of count x's does.
func appendOffset(dst []byte, seconds, count int) []byte {
	sign := byte('+')
	if seconds < 0 {
		sign, seconds = '-', -seconds
	}
	dst = appendNumber(append(dst, sign), int64(seconds/3600), 2, unsigned)
	separator := ""
	if count == 3 || count == 5 {
		separator = ":"
	}
	if minutes := seconds / 60 % 60; count > 1 || minutes != 0 {
		dst = appendNumber(append(dst, separator...), int64(minutes), 2, unsigned)
	}
	if count > 3 && seconds%60 != 0 {
		dst = appendNumber(append(dst, separator...), int64(seconds%60), 2, unsigned)
	}
	return dst
}

// appendGMTOffset prints GMT, GMT+8 and GMT+5:30 or, in full, GMT+08:00.
func appendGMTOffset(dst []byte, seconds int, full bool) []byte {
	if dst = append(dst, "GMT"...); seconds == 0 {
		return dst
	}
	firstDigit := len(dst) + 1
	if dst = appendOffset(dst, seconds, 5); full {
		return dst
	}
	if seconds%3600 == 0 {
		dst = dst[:len(dst)-len(":00")]
	}
	if dst[firstDigit] == '0' {
		dst = slices.Delete(dst, firstDigit, firstDigit+1)
	}
	return dst
}
