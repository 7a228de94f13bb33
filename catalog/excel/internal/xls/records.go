package xls

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"unicode/utf16"
	"unicode/utf8"

	"runnel.example/runnel/catalog/excel/internal/crypt"
)

// The types of record, by their names in MS-XLS.
const (
	recFormula          = 0x0006
	recEOF              = 0x000a
	recDate1904         = 0x0022
	recFilePass         = 0x002f
	recFont             = 0x0031
	recContinue         = 0x003c
	recWindow1          = 0x003d
	recPane             = 0x0041
	recCodePage         = 0x0042
	recDefColWidth      = 0x0055
	recColInfo          = 0x007d
	recGuts             = 0x0080
	recWsBool           = 0x0081
	recBoundSheet       = 0x0085
	recPalette          = 0x0092
	recMulRK            = 0x00bd
	recMulBlank         = 0x00be
	recRString          = 0x00d6
	recXF               = 0x00e0
	recMergeCells       = 0x00e5
	recSST              = 0x00fc
	recLabelSST         = 0x00fd
	recHLink            = 0x01b8
	recDimensions       = 0x0200
	recBlank            = 0x0201
	recNumber           = 0x0203
	recLabel            = 0x0204
	recBoolErr          = 0x0205
	recString           = 0x0207
	recRow              = 0x0208
	recDefaultRowHeight = 0x0225
	recWindow2          = 0x023e
	recRK               = 0x027e
	recStyle            = 0x0293
	recFormat           = 0x041e
	recHLinkTooltip     = 0x0800
	recBOF              = 0x0809
)

const (
	biff8          = 0x0600
	maxRecordBytes = 8224
)

var (
	le = binary.LittleEndian

	errDamaged = errors.New("the XLS workbook is damaged or cut short")
)

// records reads a workbook's stream. An error stays in err, and what is read after it is zero.
type records struct {
	from *bufio.Reader
	// offset is that of the next record.
	offset int64
	keys   *crypt.Keystream

	kind uint16
	// whole is the record's content, and rest what has not been taken of it.
	whole, rest []byte
	units       []uint16
	err         error
}

func newRecords(stream *io.SectionReader, offset int64, keys *crypt.Keystream) *records {
	const room = 4 + 1<<16 // for any record
	size := max(stream.Size()-offset, 0)
	return &records{from: bufio.NewReaderSize(io.NewSectionReader(stream, offset, size), int(min(room, size))), offset: offset, keys: keys}
}

func (r *records) fail(err error) {
	if errors.Is(err, io.EOF) || errors.Is(err, bufio.ErrBufferFull) {
		err = errDamaged
	}
	if r.err == nil {
		r.err = err
	}
}

func (r *records) next() bool {
	if r.err != nil {
		return false
	}
	b, err := r.from.Peek(4)
	if err == nil {
		b, err = r.from.Peek(4 + int(le.Uint16(b[2:])))
	}
	if err != nil {
		r.fail(err)
		return false
	}
	_, _ = r.from.Discard(len(b)) // they are in the buffer, and stay there until the next Peek
	r.kind, r.whole, r.rest = le.Uint16(b), b[4:], b[4:]
	if r.keys != nil && r.kind != recBOF {
		plain := 4
		if r.kind == recBoundSheet {
			plain = min(8, len(b))
		}
		r.keys.Decipher(b[plain:], r.offset+int64(plain))
	}
	r.offset += int64(len(b))
	return true
}

// continues reports whether there is more of the record, and moves to its next part if need be.
func (r *records) continues() bool {
	for len(r.rest) == 0 {
		if b, err := r.from.Peek(2); err != nil || le.Uint16(b) != recContinue || !r.next() {
			return false
		}
	}
	return r.err == nil
}

var zeros [8]byte

// take returns up to eight bytes.
func (r *records) take(n int) []byte {
	if len(r.rest) < n {
		r.fail(errDamaged)
		return zeros[:n]
	}
	b := r.rest[:n]
	r.rest = r.rest[n:]
	return b
}

func (r *records) uint16() int { return int(le.Uint16(r.take(2))) }

func (r *records) skip(n int64) {
	for n > 0 {
		if !r.continues() {
			r.fail(errDamaged)
			return
		}
		part := min(n, int64(len(r.rest)))
		r.rest, n = r.rest[part:], n-part
	}
}

// appendText reads a string of so many characters, from its flags on. Each part of a
// record says anew whether a character takes one byte or two.
func (r *records) appendText(dst []byte, length int) []byte {
	const wide, phonetic, rich = 1, 4, 8
	if length == 0 && len(r.rest) == 0 {
		return dst
	}
	flags, after := r.take(1)[0], int64(0)
	if flags&rich != 0 {
		after += 4 * int64(r.uint16())
	}
	if flags&phonetic != 0 {
		after += int64(le.Uint32(r.take(4)))
	}
	for r.units = r.units[:0]; len(r.units) < length && r.err == nil; {
		switch {
		case len(r.rest) == 0:
			r.continues()
			flags = r.take(1)[0]
		case flags&wide != 0:
			r.units = append(r.units, uint16(r.uint16()))
		default:
			n := min(length-len(r.units), len(r.rest))
			for _, c := range r.rest[:n] {
				r.units = append(r.units, uint16(c))
			}
			r.rest = r.rest[n:]
		}
	}
	r.skip(after)
	for i := 0; i < len(r.units); i++ {
		c := rune(r.units[i])
		if utf16.IsSurrogate(c) && i+1 < len(r.units) {
			if pair := utf16.DecodeRune(c, rune(r.units[i+1])); pair != utf8.RuneError {
				c, i = pair, i+1
			}
		}
		dst = utf8.AppendRune(dst, c)
	}
	return dst
}

func (r *records) text(length int) string {
	var room [64]byte
	return string(r.appendText(room[:0], length))
}
