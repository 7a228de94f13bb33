package charset

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/transform"
)

const chunkSize = 32 << 10

// conversion is one run of [Convert], with its buffers.
type conversion struct {
	out              io.Writer
	from, to         *Charset
	lenient, atStart bool
	decoder, encoder transform.Transformer

	// wide is whether the input is UTF-16 whose byte order is known, and low is that order.
	wide bool
	low  int
	// line is that of the text that is decoded next, for errors.
	line int

	source  [chunkSize]byte
	text    [2 * chunkSize]byte
	encoded [4 * chunkSize]byte
}

var conversions = sync.Pool{New: func() any { return new(conversion) }}

// Convert copies text from one character set to another. It checks UTF-8 too.
// If lenient, U+FFFD stands for bytes that are not valid, and a question mark for
// a character that the output cannot hold.
func Convert(out io.Writer, in io.Reader, from, to *Charset, lenient bool) error {
	c := conversions.Get().(*conversion)
	defer func() { c.out = nil; conversions.Put(c) }()
	c.out, c.from, c.to, c.lenient, c.atStart, c.wide = out, from, to, lenient, true, false
	c.line = 1
	if c.decoder, c.encoder = from.encoding.NewDecoder(), to.encoding.NewEncoder(); !lenient {
		c.decoder = &strictDecoder{c.decoder, from}
	}
	for held := 0; ; {
		n, err := io.ReadFull(in, c.source[held:])
		last := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		if err != nil && !last {
			return err
		}
		rest, err := c.decode(c.source[:held+n], last)
		switch {
		case err != nil:
			return err
		case last && c.atStart: // no text, so no byte order mark either
			return nil
		case last:
			return c.encode(nil, true)
		}
		held = copy(c.source[:], rest)
	}
}

// decode converts the whole characters of a chunk, and returns the rest.
func (c *conversion) decode(source []byte, last bool) ([]byte, error) {
	switch {
	case c.from.Native:
		whole := source
		if !last {
			whole = WholeCharacters(source)
		}
		if utf8.Valid(whole) {
			return source[len(whole):], c.write(whole)
		}
	case c.from.extendsASCII() && isASCII(source):
		return nil, c.write(source)
	case c.wide:
		text, rest := appendFromUTF16(c.text[:0], source, c.low)
		if err := c.write(text); err != nil {
			return nil, err
		}
		source = rest
	default: // the decoder takes the first chunk, with any byte order mark
		c.low, c.wide = c.from.utf16Order(source)
	}
	for {
		written, read, err := c.decoder.Transform(c.text[:], source, last)
		full := errors.Is(err, transform.ErrShortDst)
		if err != nil && !full && (last || !errors.Is(err, transform.ErrShortSrc)) {
			return nil, c.invalid(source, written, err)
		}
		if source, err = source[read:], c.write(c.text[:written]); err != nil || !full {
			return source, err
		}
	}
}

// invalid describes the decoder's error, with the line if that can be told.
func (c *conversion) invalid(source []byte, written int, cause error) error {
	err := fmt.Errorf("the content has bytes that are not valid in %s", c.from.Name())
	before := c.text[:written]
	if errors.Is(cause, ErrInvalid) {
		// The first stand-in that the decoder left marks the place, unless the text has its own.
		if slices.ContainsFunc(c.from.standIns, func(genuine []byte) bool { return bytes.Contains(source, genuine) }) {
			return err
		}
		before, _, _ = bytes.Cut(c.text[:], []byte(standIn))
	}
	return fmt.Errorf("line %d: %w", c.line+lineFeeds(before), err)
}

func lineFeeds(text []byte) int { return bytes.Count(text, []byte("\n")) }

// write takes whole characters of UTF-8.
func (c *conversion) write(text []byte) (err error) {
	if len(text) == 0 {
		return nil
	}
	// A set with one way to write U+FFFD holds all of Unicode, and adds no mark of its own.
	if c.atStart && len(c.to.standIns) != 1 {
		text = bytes.TrimPrefix(text, []byte(byteOrderMark))
	}
	c.atStart = false
	c.line += lineFeeds(text)
	switch low, wide := c.to.utf16Order(nil); {
	case wide:
		if err := c.encode(nil, false); err != nil { // writes the mark, if one is due
			return err
		}
		text = appendUTF16(c.encoded[:0], text, low)
	case !c.to.Native && (!c.to.extendsASCII() || !isASCII(text)):
		return c.encode(text, false)
	}
	_, err = c.out.Write(text)
	return err
}

func (c *conversion) encode(text []byte, last bool) error {
	for {
		written, read, err := c.encoder.Transform(c.encoded[:], text, last)
		if _, err := c.out.Write(c.encoded[:written]); err != nil {
			return err
		}
		switch text = text[read:]; {
		case err == nil:
			return nil
		case errors.Is(err, transform.ErrShortDst):
			continue
		}
		r, size := utf8.DecodeRune(text)
		if !c.lenient || r == '?' || size == 0 {
			return fmt.Errorf("line %d: %s cannot hold the character %q (%U)", c.line-lineFeeds(text), c.to.Name(), r, r)
		}
		if text, err = text[size:], c.encode([]byte("?"), false); err != nil {
			return err
		}
	}
}

// extendsASCII reports whether the set has a byte for each character, and ASCII in its place. EBCDIC has not.
func (c *Charset) extendsASCII() bool {
	table, ok := c.encoding.(*charmap.Charmap)
	for b := byte(0); ok && b < utf8.RuneSelf; b++ {
		ok = table.DecodeByte(b) == rune(b)
	}
	return ok
}

func isASCII(data []byte) bool {
	var bits uint64
	for ; len(data) >= 8; data = data[8:] {
		bits |= binary.LittleEndian.Uint64(data)
	}
	for _, b := range data {
		bits |= uint64(b)
	}
	return bits&0x8080808080808080 == 0
}

// WholeCharacters returns UTF-8 without the unfinished character that it may end in.
func WholeCharacters(data []byte) []byte {
	for i := len(data) - 1; i >= max(0, len(data)-utf8.UTFMax+1); i-- {
		if utf8.RuneStart(data[i]) {
			if !utf8.FullRune(data[i:]) {
				return data[:i]
			}
			break
		}
	}
	return data
}
