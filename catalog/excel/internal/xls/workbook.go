// Package xls reads the workbooks of Excel 97 to 2003 (MS-XLS, BIFF8).
package xls

import (
	"errors"
	"io"
	"unsafe"

	"runnel.example/runnel/catalog/excel/internal/crypt"
	"runnel.example/runnel/catalog/excel/internal/grid"
)

// ErrTooOld is for BIFF5 and before, whose text is in a code page.
var ErrTooOld = errors.New("the workbook is of Excel 95 or earlier; save it in a newer format")

// maxLookBytes is far above what the 4,050 styles of an XLS workbook take.
const maxLookBytes = 16 << 20

// Workbook is a [grid.Workbook].
type Workbook struct {
	stream  *io.SectionReader
	keys    *crypt.Keystream
	names   []string
	offsets []int64
	styles  grid.Styles
	strings grid.Strings
	// look is the records of fonts, formats and styles, for a workbook that is extracted.
	look []byte
}

// Open reads what the sheets share, from the stream that is named Workbook.
func Open(stream *io.SectionReader, password, scratchDir string) (*Workbook, error) {
	w := &Workbook{stream: stream, strings: grid.Strings{Dir: scratchDir}}
	r := newRecords(stream, 0, nil)
	if r.next() && (r.kind != recBOF || r.uint16() != biff8) {
		return nil, ErrTooOld
	}
	for r.next() && r.kind != recEOF {
		w.keepLook(r)
		r.fail(w.read(r, password))
	}
	if r.err != nil {
		w.Close()
		return nil, r.err
	}
	w.styles.Resolve()
	return w, nil
}

func (w *Workbook) keepLook(r *records) {
	switch r.kind {
	case recDate1904, recFont, recFormat, recXF, recStyle, recPalette:
		if w.look = appendRecord(w.look, r.kind, r.whole); len(w.look) > maxLookBytes {
			r.fail(errors.New("the workbook's styles are larger than the limit of 16 MB"))
		}
	}
}

func (w *Workbook) read(r *records, password string) (err error) {
	switch r.kind {
	case recFilePass:
		if w.keys != nil {
			return errDamaged
		}
		w.keys, err = crypt.NewKeystream(r.whole, password)
		r.keys = w.keys
	case recDate1904:
		w.styles.From1904 = r.uint16() == 1
	case recFormat:
		return w.styles.Define(r.uint16(), r.text(r.uint16()))
	case recXF:
		r.take(2)
		return w.styles.Add(r.uint16())
	case recBoundSheet:
		offset, isWorksheet := int64(le.Uint32(r.take(4))), r.take(2)[1] == 0
		if name := r.text(int(r.take(1)[0])); isWorksheet {
			w.names, w.offsets = append(w.names, name), append(w.offsets, offset)
		}
		if len(w.names) > grid.MaxSheets {
			return grid.ErrSheets
		}
	case recSST:
		r.take(4)
		var text []byte
		// Some programs count more strings than they write.
		for count := le.Uint32(r.take(4)); count > 0 && err == nil && r.continues(); count-- {
			text = r.appendText(text[:0], r.uint16())
			err = w.strings.Add(unsafe.String(unsafe.SliceData(text), len(text)))
		}
	}
	return err
}

// Sheets leaves out charts and macros.
func (w *Workbook) Sheets() []string { return w.names }

// Close frees the shared strings.
func (w *Workbook) Close() { w.strings.Close() }
