package xls

import (
	"context"
	"io"
	"math"
	"slices"
	"unicode/utf16"

	"runnel.example/runnel/catalog/excel/internal/compound"
	"runnel.example/runnel/record"
)

// Extract reads the sheet twice, since its strings and its size come before it. It holds the sheet's distinct strings.
func (w *Workbook) Extract(ctx context.Context, index int, to io.Writer) (int, error) {
	e := extraction{book: w, index: index, places: map[string]uint32{}}
	if err := e.copySheet(ctx, io.Discard); err != nil {
		return 0, err
	}
	start := e.globals()
	err := compound.Write(to, "Workbook", int64(len(start))+e.size, func(to io.Writer) error {
		if _, err := to.Write(start); err != nil {
			return err
		}
		return e.copySheet(ctx, to)
	})
	return e.rows, err
}

type extraction struct {
	book  *Workbook
	index int
	// strings are only those of the sheet, so that nothing of the others comes along.
	strings []string
	places  map[string]uint32
	uses    uint32
	size    int64
	rows    int
	hasRow  [1 << 16]bool
}

func appendRecord(dst []byte, kind uint16, content []byte) []byte {
	return append(appendShorts(dst, kind, uint16(len(content))), content...)
}

func appendShorts(dst []byte, all ...uint16) []byte {
	for _, n := range all {
		dst = le.AppendUint16(dst, n)
	}
	return dst
}

func appendBOF(dst []byte, kind uint16) []byte {
	const build, year = 0x0dbb, 1996
	return appendRecord(dst, recBOF, appendShorts(nil, biff8, kind, build, year, 0, 0, 6, 0))
}

func (e *extraction) copySheet(ctx context.Context, to io.Writer) error {
	const worksheet, flushAt = 0x10, 32 << 10
	s, out := e.book.open(e.index), appendBOF(nil, worksheet)
	e.size, e.uses = 0, 0
	flush := func() error {
		_, err := to.Write(out)
		e.size, out = e.size+int64(len(out)), out[:0]
		if err == nil {
			err = ctx.Err()
		}
		return err
	}
	for s.advance() {
		for i := range s.cells {
			out = e.appendCell(out, &s.cells[i])
		}
		switch s.kind {
		case recRow:
			e.noteRow(s.uint16())
			fallthrough
		case recDimensions, recGuts, recWsBool, recDefaultRowHeight, recDefColWidth, recColInfo, recWindow2, recPane, recMergeCells, recHLink, recHLinkTooltip:
			out = appendRecord(out, s.kind, s.whole)
		}
		if len(out) > flushAt {
			s.fail(flush())
		}
	}
	out = appendRecord(out, recEOF, nil)
	s.fail(flush())
	return s.err
}

func (e *extraction) noteRow(row int) {
	if !e.hasRow[row] {
		e.hasRow[row] = true
		e.rows++
	}
}

func (e *extraction) appendCell(dst []byte, c *cell) []byte {
	e.noteRow(c.row)
	var room [14]byte
	kind, b := uint16(recBlank), appendShorts(room[:0], uint16(c.row), uint16(c.column), uint16(c.style))
	switch k := c.value.Kind(); {
	case c.isError:
		kind, b = recBoolErr, append(b, byte(c.value.Int()), 1)
	case k == record.KindBoolean && c.value.Bool():
		kind, b = recBoolErr, append(b, 1, 0)
	case k == record.KindBoolean:
		kind, b = recBoolErr, append(b, 0, 0)
	case k == record.KindDouble:
		kind, b = recNumber, le.AppendUint64(b, math.Float64bits(c.value.Float()))
	case k == record.KindString:
		place, known := e.places[c.value.Text()]
		if !known {
			place, e.strings = uint32(len(e.strings)), append(e.strings, c.value.Text())
			e.places[c.value.Text()] = place
		}
		kind, b = recLabelSST, le.AppendUint32(b, place)
		e.uses++
	}
	return appendRecord(dst, kind, b)
}

// globals returns all that comes before the sheet.
func (e *extraction) globals() []byte {
	const workbook, codePageUTF16 = 0x05, 1200
	out := appendRecord(appendBOF(nil, workbook), recCodePage, appendShorts(nil, codePageUTF16))
	// The window's place and size, its scroll bars and tabs, and one selected sheet.
	out = appendRecord(out, recWindow1, appendShorts(nil, 0, 0, 16_000, 9000, 0x38, 0, 0, 1, 600))
	out = append(out, e.book.look...)
	name, offsetAt := utf16.Encode([]rune(e.book.names[e.index])), len(out)+4
	out = appendRecord(out, recBoundSheet, appendShorts([]byte{0, 0, 0, 0, 0, 0, byte(len(name)), 1}, name...))
	out = appendRecord(e.appendStrings(out), recEOF, nil)
	le.PutUint32(out[offsetAt:], uint32(len(out)))
	return out
}

func (e *extraction) appendStrings(out []byte) []byte {
	kind, part := uint16(recSST), le.AppendUint32(le.AppendUint32(nil, e.uses), uint32(len(e.strings)))
	endPart := func() { out, kind, part = appendRecord(out, kind, part), recContinue, part[:0] }
	// Room is kept for a pair of surrogates, which must not be parted.
	const header, pair = 3, 4
	var units []uint16
	for _, text := range e.strings {
		units = units[:0]
		for _, c := range text {
			units = utf16.AppendRune(units, c)
		}
		var wide byte
		if slices.ContainsFunc(units, func(unit uint16) bool { return unit > math.MaxUint8 }) {
			wide = 1
		}
		if len(part)+header+pair > maxRecordBytes {
			endPart()
		}
		part = append(appendShorts(part, uint16(len(units))), wide)
		for _, unit := range units {
			if isLowHalf := unit&0xfc00 == 0xdc00; len(part)+pair > maxRecordBytes && !isLowHalf {
				endPart()
				part = append(part, wide)
			}
			if part = append(part, byte(unit)); wide == 1 {
				part = append(part, byte(unit>>8))
			}
		}
	}
	endPart()
	return out
}
