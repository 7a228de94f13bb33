// Package charset turns bytes into text and back, without ever putting a stand-in for what does not fit.
package charset

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"runnel.example/runnel/component"
)

// Kind is that of a Character Set property.
var Kind = component.Convert(component.Charset, newCharset)

// ErrInvalid is for bytes that mean nothing in the character set.
var ErrInvalid = errors.New("the content has bytes that are not valid in the Character Set")

// ErrLacking is wrapped by the error for a character that cannot be written.
var ErrLacking = errors.New("the Character Set cannot hold the character")

// Charset converts between UTF-8 and a character set, and refuses what does not
// fit, where the encodings themselves would put a stand-in.
type Charset struct {
	encoding encoding.Encoding
	// Native means UTF-8, which needs no converting, and is passed on unchecked.
	Native bool
	// standIns are the ways to write U+FFFD, which valid text may hold.
	standIns [][]byte
}

const standIn = "\ufffd"

func newCharset(e encoding.Encoding) (*Charset, error) {
	c := &Charset{encoding: e, Native: e == unicode.UTF8}
	one, _ := e.NewEncoder().Bytes([]byte(standIn))
	if two, err := e.NewEncoder().Bytes([]byte(standIn + standIn)); err == nil {
		written := two[len(one):]
		c.standIns = [][]byte{written}
		if len(written) < len(one) { // a byte order mark comes first, so either order may follow
			c.standIns = append(c.standIns, slices.Clone(written))
			slices.Reverse(c.standIns[1])
		}
	}
	return c, nil
}

// Named returns the character set that some content names for itself.
func Named(name string) (*Charset, error) {
	e, err := component.ParseCharset(name)
	if err != nil {
		return nil, err
	}
	return newCharset(e)
}

// Name returns the name to put in such content, as in ISO-8859-1.
func (c *Charset) Name() string {
	name, _ := ianaindex.MIME.Name(c.encoding) // every set was found in that index
	return name
}

// Reader returns a reader of UTF-8.
func (c *Charset) Reader(in io.Reader) io.Reader {
	if c.Native {
		return in
	}
	return transform.NewReader(in, &strictDecoder{c.encoding.NewDecoder(), c})
}

// Decode returns data as UTF-8.
func (c *Charset) Decode(data []byte) ([]byte, error) {
	if c.Native {
		return data, nil
	}
	data, _, err := transform.Bytes(&strictDecoder{c.encoding.NewDecoder(), c}, data)
	return data, err
}

// Writer returns a writer of UTF-8, which must be closed.
func (c *Charset) Writer(out io.Writer) io.WriteCloser {
	return transform.NewWriter(out, &strictEncoder{c.encoding.NewEncoder()})
}

type strictDecoder struct {
	transform.Transformer
	charset *Charset
}

func (d *strictDecoder) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	written, read, err = d.Transformer.Transform(dst, src, atEOF)
	invented := bytes.Count(dst[:written], []byte(standIn))
	for _, genuine := range d.charset.standIns {
		invented -= bytes.Count(src[:read], genuine)
	}
	if invented > 0 {
		return 0, 0, ErrInvalid
	}
	return written, read, err
}

type strictEncoder struct{ transform.Transformer }

func (e *strictEncoder) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	written, read, err = e.Transformer.Transform(dst, src, atEOF)
	if err != nil && !errors.Is(err, transform.ErrShortDst) && !errors.Is(err, transform.ErrShortSrc) {
		err = fmt.Errorf("%w %.1q", ErrLacking, src[read:])
	}
	return written, read, err
}
