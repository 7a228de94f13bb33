// Package syslog parses syslog messages. The parts of a message are slices of its text.
package syslog

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Message is the parts of a message. One that is absent, or the nil value "-", is empty.
type Message struct {
	Priority, Severity, Facility string
	Version, Timestamp, Hostname string
	Body                         string
}

// Parse reads the priority, version, timestamp and host name of a message in the manner of
// RFC 3164 or RFC 5424. All the rest is the body.
func Parse(text string) (m Message, err error) {
	rest, err := m.readPriority(text)
	if err != nil {
		return m, err
	}
	if fits(rest, "9") && !fits(rest, "9999-") {
		m.Version, rest = rest[:1], rest[1:]
	}
	rest, _ = cutBlank(rest)
	length := max(isoLength(rest), bsdLength(rest))
	if m.Timestamp = rest[:length]; length == 0 && strings.HasPrefix(rest, "-") {
		length = 1
	}
	after, ok := cutBlank(rest[length:])
	if length == 0 || !ok {
		return m, fmt.Errorf("%.32q does not start with a timestamp such as Jan  2 15:04:05 or 2006-01-02T15:04:05Z", rest)
	}
	if length = hostLength(after); length == 0 && strings.HasPrefix(after, "-") {
		m.Body, ok = cutBlank(after[1:])
	} else {
		m.Hostname = after[:length]
		m.Body, ok = cutBlank(after[length:])
		ok = ok && length > 0
	}
	if !ok {
		return m, fmt.Errorf("%.32q does not start with a host name and a blank", after)
	}
	return m, nil
}

// numbers spares each message the making of its severity and facility.
var numbers = func() (texts [1000 / 8]string) {
	for i := range texts {
		texts[i] = strconv.Itoa(i)
	}
	return texts
}()

func (m *Message) readPriority(text string) (rest string, err error) {
	rest, opened := strings.CutPrefix(text, "<")
	length, priority := digits(rest), 0
	if !opened || length == 0 || length > 3 || !strings.HasPrefix(rest[length:], ">") {
		return "", errors.New("it does not start with a priority such as <13>")
	}
	for _, digit := range rest[:length] {
		priority = 10*priority + int(digit-'0')
	}
	m.Priority, m.Severity, m.Facility = rest[:length], numbers[priority%8], numbers[priority/8]
	return rest[length+1:], nil
}

// isoLength returns the length of the timestamp of RFC 3339 that text starts with, which may lack a zone.
func isoLength(text string) int {
	const seconds = "9999-99-99T99:99:99"
	if !fits(text, seconds) {
		return 0
	}
	length := len(seconds)
	if fits(text[length:], ".9") {
		length += 1 + digits(text[length+1:])
	}
	switch zone := text[length:]; {
	case fits(zone, "Z"):
		return length + 1
	case fits(zone, "+99:99"), fits(zone, "-99:99"):
		return length + len("+99:99")
	}
	return length
}

func bsdLength(text string) int {
	if len(text) < 3 || text[0]-'A' >= 26 || text[1]-'a' >= 26 || text[2]-'a' >= 26 {
		return 0
	}
	for _, shape := range [...]string{" 99 99:99:99", "  9 99:99:99", " 9 99:99:99", "  99 99:99:99"} {
		if fits(text[3:], shape) {
			return 3 + len(shape)
		}
	}
	return 0
}

func hostLength(text string) int {
	for i := range len(text) {
		c := text[i]
		if c-'0' > 9 && (c|0x20)-'a' >= 26 && c != '_' && c != ':' && (i == 0 || strings.IndexByte(".-@()|", c) < 0) {
			return i
		}
	}
	return len(text)
}

// fits reports whether text starts with a shape, in which 9 stands for any digit.
func fits(text, shape string) bool {
	if len(text) < len(shape) {
		return false
	}
	for i := range len(shape) {
		if text[i] != shape[i] && (shape[i] != '9' || text[i]-'0' > 9) {
			return false
		}
	}
	return true
}

func digits(text string) (n int) {
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return n
}

func cutBlank(text string) (string, bool) {
	if text != "" && (text[0] == ' ' || text[0] == '\t') {
		return text[1:], true
	}
	return text, false
}
