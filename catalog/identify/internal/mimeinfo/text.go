package mimeinfo

import (
	"bytes"
	"unicode/utf8"
)

// census is how often each byte occurs.
type census [256]int

func count(data []byte) *census {
	var c census
	for _, b := range data {
		c[b]++
	}
	return &c
}

func (c *census) between(first, last int) (n int) {
	for _, times := range c[first : last+1] {
		n += times
	}
	return n
}

// isText is true of what is mostly ASCII or could be UTF-8, with hardly any control characters.
func (c *census) isText() bool {
	layout := c['\t'] + c['\n'] + c['\r'] + c['\f'] + c[0x1b]
	controls, ascii, total := c.between(0, 0x1f)-layout, c.between(0x20, 0x7f), c.between(0, 0xff)
	if controls*50 < total && (ascii+layout)*10 > total*9 {
		return true
	}
	two, three, four := c.between(0xc0, 0xdf), c.between(0xe0, 0xef), c.between(0xf0, 0xf7)
	cutOff := two + 2*three + 3*four - c.between(0x80, 0xbf)
	return controls*50 < ascii+two+three+four && 0 <= cutOff && cutOff < utf8.UTFMax && c.between(0xf8, 0xff) == 0
}

var byteOrderMarks = [...]struct{ mark, charset string }{
	{"\xef\xbb\xbf", "UTF-8"}, {"\xff\xfe\x00\x00", "UTF-32LE"}, {"\x00\x00\xfe\xff", "UTF-32BE"}, {"\xff\xfe", "UTF-16LE"}, {"\xfe\xff", "UTF-16BE"},
}

// Charset names the character set of text that starts with data, or returns "" if the bytes do not tell.
func Charset(data []byte) string {
	for _, b := range byteOrderMarks {
		if bytes.HasPrefix(data, []byte(b.mark)) {
			return b.charset
		}
	}
	if len(data) == SampleSize { // its last character may be cut
		for n := 1; n < utf8.UTFMax && data[len(data)-1] >= utf8.RuneSelf && !utf8.Valid(data); n++ {
			data = data[:len(data)-1]
		}
	}
	c := count(data)
	high := c.between(0x80, 0xff)
	switch {
	case len(data) == 0, high > 0 && utf8.Valid(data):
		return "UTF-8"
	case c[0] > 0, high > 0 && !isWestern(data):
		return ""
	case c['\r'] > 0, c.between(0x80, 0x9f) > 0:
		return "windows-1252"
	case c[0xa4] > 0: // more likely a euro sign than the one for any currency
		return "ISO-8859-15"
	}
	return "ISO-8859-1"
}

// isWestern reports whether most bytes above ASCII stand alone, as accented letters do.
// In other scripts they come in runs.
func isWestern(data []byte) bool {
	high, following := 0, 0
	for i, b := range data {
		if b >= 0x80 {
			if high++; i > 0 && data[i-1] >= 0x80 {
				following++
			}
		}
	}
	return following*5 <= high*2
}
