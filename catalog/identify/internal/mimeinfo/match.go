package mimeinfo

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"runnel.example/runnel/catalog/internal/xmltext"
	"runnel.example/runnel/expression/javaregex"
)

// regexSpan is how many bytes a regular expression sees from where it starts.
const regexSpan = 8 << 10

// match holds if its own test does, and enough of its children.
type match struct {
	value, mask []byte
	regex       *javaregex.Regexp
	anyCase     bool
	first, last int // the offsets at which the value may start

	children []*match
	needed   int
	// weight ranks matches of one priority: the more bytes they test, the better.
	weight int
}

func newMatch(element *xmltext.Node) (m *match, err error) {
	m = new(match)
	for child := range element.Elements("match") {
		inner, err := newMatch(child)
		if err != nil {
			return nil, err
		}
		m.children, m.needed, m.weight = append(m.children, inner), 1, max(m.weight, inner.weight)
	}
	if needed, ok := element.Attr("minShouldMatch"); ok {
		if m.needed, err = strconv.Atoi(needed); err != nil || m.needed < 1 || m.needed > len(m.children) {
			return nil, fmt.Errorf("minShouldMatch is %q, with %d matches inside", needed, len(m.children))
		}
		return m, nil
	}
	offset := cmp.Or(attr(element, "offset"), "0")
	from, to, _ := strings.Cut(offset, ":")
	first, badFirst := strconv.ParseUint(from, 10, 30)
	last, badLast := strconv.ParseUint(cmp.Or(to, from), 10, 30)
	if m.first, m.last = int(first), int(last); badFirst != nil || badLast != nil || last < first {
		return nil, fmt.Errorf("the offset %q is not a number or a range such as 0:64", offset)
	}
	kind := cmp.Or(attr(element, "type"), "string")
	if m.value, err = decode(kind, attr(element, "value")); err != nil {
		return nil, err
	}
	if len(m.value) == 0 && len(m.children) == 0 {
		return nil, fmt.Errorf("a match at offset %s has no value", offset)
	}
	if mask := attr(element, "mask"); mask != "" {
		if m.mask, err = decode(kind, mask); err != nil {
			return nil, err
		}
		m.value = append(m.value, make([]byte, max(len(m.mask)-len(m.value), 0))...)
		m.mask = append(m.mask, bytes.Repeat([]byte{0xff}, len(m.value)-len(m.mask))...)
	}
	switch m.weight += len(m.value); kind {
	case "stringignorecase":
		m.anyCase, m.value = true, appendLower(nil, m.value)
	case "regex":
		m.weight += regexSpan - len(m.value)
		m.regex, err = javaregex.Compile(fmt.Sprintf(`\A(?s:.{0,%d}?)(?:%s)`, last-first, latin1(m.value)), 0)
	}
	return m, err
}

func decode(kind, text string) ([]byte, error) {
	digits, isHex := strings.CutPrefix(text, "0x")
	switch kind {
	case "string", "stringignorecase", "regex", "unicodeLE", "unicodeBE":
		if isHex {
			return hex.DecodeString(digits[:len(digits)&^1])
		}
		value := unescape(text)
		if !strings.HasPrefix(kind, "unicode") {
			return value, nil
		}
		wide := make([]byte, 2*len(value)+1)
		for i, b := range value {
			wide[2*i+1] = b
		}
		if kind == "unicodeLE" {
			return wide[1:], nil
		}
		return wide[:len(wide)-1], nil
	case "byte":
		return []byte(digits), nil
	case "big16", "big32", "little16", "little32", "host16", "host32":
		radix := 8
		if isHex {
			radix = 16
		}
		n, err := strconv.ParseUint(digits, radix, 64)
		if err != nil {
			return nil, fmt.Errorf("the value %q is not an octal number, or a hexadecimal one after 0x", text)
		}
		value := binary.BigEndian.AppendUint32(nil, uint32(n))
		if strings.HasSuffix(kind, "16") {
			value = value[2:]
		}
		if !strings.HasPrefix(kind, "big") {
			slices.Reverse(value)
		}
		return value, nil
	}
	return nil, fmt.Errorf("a match has the unknown type %q", kind)
}

// unescape reads \\, \r, \n, \xHH and octal escapes. Each character stands for one byte.
func unescape(text string) (value []byte) {
	for chars := []rune(text); len(chars) > 0; {
		b, used := byte(chars[0]), 1
		if chars[0] == '\\' && len(chars) > 1 {
			switch used = 2; chars[1] {
			case '\\':
			case 'r':
				b = '\r'
			case 'n':
				b = '\n'
			case 'x':
				used = min(4, len(chars))
				n, _ := strconv.ParseUint(string(chars[2:used]), 16, 8)
				b = byte(n)
			default:
				for b, used = 0, 1; used < min(4, len(chars)) && '0' <= chars[used] && chars[used] <= '7'; used++ {
					b = b<<3 | byte(chars[used]-'0')
				}
			}
		}
		value, chars = append(value, b), chars[used:]
	}
	return value
}

func appendLower(to, text []byte) []byte {
	start := len(to)
	to = append(to, text...)
	for i, b := range to[start:] {
		if b-'A' < 26 {
			to[start+i] = b | 0x20
		}
	}
	return to
}

// latin1 makes a character of each byte.
func latin1(data []byte) string {
	var all byte
	for _, b := range data {
		all |= b
	}
	if all >= 0x80 {
		data, _ = charmap.ISO8859_1.NewDecoder().Bytes(data) // every byte is valid
	}
	return string(data)
}

// sample is the start of some content, and the forms of it that matches have needed so far.
type sample struct {
	data, lower []byte
	// text is data[from:to] for regular expressions.
	text     string
	from, to int
}

func (m *match) holds(s *sample) bool {
	if len(m.value) > 0 && !m.found(s) {
		return false
	}
	missing := m.needed
	for i := 0; missing > 0 && missing <= len(m.children)-i; i++ {
		if m.children[i].holds(s) {
			missing--
		}
	}
	return missing == 0
}

func (m *match) found(s *sample) bool {
	if m.first >= len(s.data) {
		return false
	}
	if m.regex != nil {
		if to := min(m.last+regexSpan, len(s.data)); s.from != m.first || s.to != to {
			s.text, s.from, s.to = latin1(s.data[m.first:to]), m.first, to
		}
		found, _ := m.regex.Find(s.text) // one that takes too long has not matched
		return found
	}
	data, end := s.data, min(m.last+len(m.value), len(s.data))
	if m.anyCase {
		if len(s.lower) < end {
			s.lower = appendLower(s.lower, data[len(s.lower):end])
		}
		data = s.lower
	}
	data = data[m.first:end]
	switch {
	case m.mask == nil && m.first == m.last:
		return data[0] == m.value[0] && bytes.Equal(data, m.value)
	case m.mask == nil:
		return bytes.Contains(data, m.value)
	}
	for ; len(data) >= len(m.value); data = data[1:] {
		i := 0
		for i < len(m.value) && (data[i]^m.value[i])&m.mask[i] == 0 {
			i++
		}
		if i == len(m.value) {
			return true
		}
	}
	return false
}
