// Package cef parses events in the Common Event Format.
package cef

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// MaxExtensions is the most that one event may have.
const MaxExtensions = 1000

// Event is the parts of an event, with their escapes resolved.
type Event struct {
	Version int32
	// Header has the vendor, product and version of the device, and the class, name and severity of the event.
	Header [6]string
	// Extensions are in the event's order. Keys may repeat.
	Extensions []Extension
}

// Extension is one key=value.
type Extension struct{ Key, Value string }

// Parse reads a line into e, whose memory it uses again. What comes before "CEF:", such as a syslog header, is passed over.
func (e *Event) Parse(line string) error {
	e.Extensions = e.Extensions[:0]
	if _, after, found := strings.Cut(line, "CEF:"); found {
		line = after
	}
	digits, rest, _ := strings.Cut(line, "|")
	version, err := strconv.ParseUint(strings.TrimSpace(digits), 10, 8)
	if err != nil {
		return errors.New("it has no CEF: with a version and a | after it")
	}
	e.Version = int32(version)
	for i := range e.Header {
		end, escaped := 0, false
		for ; end < len(rest) && rest[end] != '|'; end++ {
			if rest[end] == '\\' {
				end, escaped = end+1, true
			}
		}
		if end >= len(rest) {
			return fmt.Errorf("the header has %d of its 7 fields, each of which ends in a |", i+1)
		}
		if e.Header[i], rest = rest[:end], rest[end+1:]; escaped {
			e.Header[i] = unescape(e.Header[i], `|\=`)
		}
	}
	return e.readExtensions(strings.TrimLeft(rest, " "))
}

// readExtensions takes a word after a blank and before an equals sign for a key. Any other
// equals sign is part of a value, since devices often do not escape those in URLs.
func (e *Event) readExtensions(text string) error {
	if text == "" {
		return nil
	}
	end := strings.IndexByte(text, '=')
	if end <= 0 || keyStart(text, end) != 0 {
		return fmt.Errorf("the extensions start with %.32q and not with key=value", text)
	}
	escapes := strings.Contains(text, `\`)
	for last := false; !last; {
		if len(e.Extensions) == MaxExtensions {
			return fmt.Errorf("it has more than %d extensions", MaxExtensions)
		}
		x := Extension{Key: text[:end]}
		text = text[end+1:]
		for end = -1; ; {
			skip := strings.IndexByte(text[end+1:], '=')
			if last = skip < 0; last {
				x.Value = text
				break
			}
			end += 1 + skip
			if start := keyStart(text, end); start > 0 && start < end && text[start-1] == ' ' {
				x.Value, text, end = text[:start-1], text[start:], end-start
				break
			}
		}
		if escapes {
			x.Value = unescape(x.Value, `|\=nr`)
		}
		e.Extensions = append(e.Extensions, x)
	}
	return nil
}

func keyStart(text string, end int) int {
	for end > 0 && inKeys[text[end-1]] {
		end--
	}
	return end
}

var inKeys = func() (in [256]bool) {
	for c := range in {
		in[c] = 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || strings.ContainsRune("_.-[]", rune(c))
	}
	return in
}()

// unescape resolves the escapes of the characters given. Text with any other, such as
// C:\Users\nina, was not escaped by its sender, and stays as it is.
func unescape(text, escapable string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var plain strings.Builder
	plain.Grow(len(text))
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '\\' {
			if i++; i == len(text) || strings.IndexByte(escapable, text[i]) < 0 {
				return text
			}
			switch c = text[i]; c {
			case 'n':
				c = '\n'
			case 'r':
				c = '\r'
			}
		}
		plain.WriteByte(c)
	}
	return plain.String()
}
