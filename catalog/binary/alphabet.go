package binary

import (
	"bytes"
	"encoding/base32"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"strings"
	"sync"
)

// alphabet is an encoding in which each symbol stands for some bits.
type alphabet struct {
	name string
	// bits is what a symbol holds, and group how many symbols make whole bytes.
	bits, group uint
	append      func(dst, src []byte) []byte
	// values has the value of each symbol, and one of the constants below for any other byte.
	values [256]uint8
}

const (
	blank = 0x80 + iota
	padding
	foreign
)

const (
	capitals  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	hexDigits = "0123456789ABCDEF"
)

func newAlphabet(name string) *alphabet {
	a := &alphabet{name: "hexadecimal", bits: 4, group: 2, append: appendHex}
	spellings := []string{hexDigits, strings.ToLower(hexDigits)}
	switch name {
	case "base64":
		a = &alphabet{name: "Base64", bits: 6, group: 4, append: base64.StdEncoding.AppendEncode}
		shared := capitals + strings.ToLower(capitals) + "0123456789"
		spellings = []string{shared + "+/", shared + "-_"}
	case "base32":
		a = &alphabet{name: "Base32", bits: 5, group: 8, append: base32.StdEncoding.AppendEncode}
		spellings = []string{capitals + "234567", strings.ToLower(capitals)}
	}
	for b := range a.values {
		a.values[b] = foreign
	}
	for _, b := range " \t\r\n" {
		a.values[b] = blank
	}
	if name != "hex" {
		a.values['='] = padding
	}
	for _, symbols := range spellings {
		for value, symbol := range symbols {
			a.values[symbol] = uint8(value)
		}
	}
	return a
}

func appendHex(dst, src []byte) []byte {
	for _, b := range src {
		dst = append(dst, hexDigits[b>>4], hexDigits[b&15])
	}
	return dst
}

// chunkSize is a multiple of 3 and 5, so only the last chunk is padded.
const chunkSize = 60 << 10

type chunks struct {
	in  [chunkSize]byte
	out [2 * chunkSize]byte
}

var chunkPool = sync.Pool{New: func() any { return new(chunks) }}

// encode writes size bytes as text, in lines of at most width symbols unless that is less than a group.
func (a *alphabet) encode(out io.Writer, in io.Reader, size int64, width int) error {
	c := chunkPool.Get().(*chunks)
	defer chunkPool.Put(c)
	lineBytes := width / int(a.group) * int(a.group*a.bits/8)
	for room := lineBytes; size > 0; {
		data, text := c.in[:min(size, chunkSize)], c.out[:0]
		if _, err := io.ReadFull(in, data); err != nil {
			return err
		}
		if size -= int64(len(data)); lineBytes == 0 {
			text, data = a.append(text, data), nil
		}
		for len(data) > 0 {
			n := min(room, len(data))
			if text, data, room = a.append(text, data[:n]), data[n:], room-n; room == 0 || size == 0 && len(data) == 0 {
				text, room = append(text, '\n'), lineBytes
			}
		}
		if _, err := out.Write(text); err != nil {
			return err
		}
	}
	return nil
}

// decoder is where the decoding of a text stands. The standard library's take
// neither blanks, nor two alphabets, nor padding that may be missing.
type decoder struct {
	*alphabet
	offset int64 // of the chunk
	// pending has count bits that make no byte yet, at its low end.
	pending uint64
	count   uint
	// symbols counts the symbols and the padding, but for whole groups that it may leave out.
	symbols uint
	padded  bool
}

// decode writes the bytes that a text of some size stands for.
func (a *alphabet) decode(out io.Writer, in io.Reader, size int64) error {
	c := chunkPool.Get().(*chunks)
	defer chunkPool.Put(c)
	d := decoder{alphabet: a}
	for d.offset < size {
		text := c.in[:min(size-d.offset, chunkSize)]
		if _, err := io.ReadFull(in, text); err != nil {
			return err
		}
		if rest, marked := bytes.CutPrefix(text, []byte("\ufeff")); marked && d.offset == 0 {
			d.offset, text = int64(len(text)-len(rest)), rest
		}
		n, err := d.chunk(c.out[:], text)
		if err == nil {
			_, err = out.Write(c.out[:n])
		}
		if err != nil {
			return err
		}
		d.offset += int64(len(text))
	}
	if d.count >= a.bits {
		return fmt.Errorf("the content is not %s: it ends in the middle of a byte", a.name)
	}
	return nil
}

func (d *decoder) chunk(dst, text []byte) (n int, err error) {
	for i := 0; i < len(text); i++ {
		if d.count == 0 && !d.padded {
			read := d.runs(dst[n:], text[i:])
			if i, n = i+read, n+read/8*int(d.bits); i == len(text) {
				break
			}
		}
		switch value := d.values[text[i]]; {
		case value == blank:
		case value == foreign:
			return 0, fmt.Errorf("the content is not %s: it has %q at offset %d", d.name, text[i:i+1], d.offset+int64(i))
		case value == padding && d.count >= d.bits, value != padding && d.padded && d.symbols%d.group != 0:
			return 0, fmt.Errorf("the content is not %s: its padding is out of place at offset %d", d.name, d.offset+int64(i))
		case value == padding:
			d.count, d.symbols, d.padded = 0, d.symbols+1, true
		default:
			d.pending, d.count, d.symbols, d.padded = d.pending<<d.bits|uint64(value), d.count+d.bits, d.symbols+1, false
			if d.count >= 8 {
				d.count -= 8
				dst[n] = byte(d.pending >> d.count)
				n++
			}
		}
	}
	return n, nil
}

// runs decodes eight symbols at a time, which are whole bytes in any alphabet, and returns how many it read.
func (a *alphabet) runs(dst, text []byte) (read int) {
	bits, values := a.bits&7, &a.values
	for ; len(text) >= 8; text, dst, read = text[8:], dst[bits:], read+8 {
		v0, v1, v2, v3 := uint64(values[text[0]]), uint64(values[text[1]]), uint64(values[text[2]]), uint64(values[text[3]])
		v4, v5, v6, v7 := uint64(values[text[4]]), uint64(values[text[5]]), uint64(values[text[6]]), uint64(values[text[7]])
		if v0|v1|v2|v3|v4|v5|v6|v7 >= blank {
			break
		}
		high, low := ((v0<<bits|v1)<<bits|v2)<<bits|v3, ((v4<<bits|v5)<<bits|v6)<<bits|v7
		binary.BigEndian.PutUint64(dst, (high<<(4*bits)|low)<<((64-8*bits)&63))
	}
	return read
}
