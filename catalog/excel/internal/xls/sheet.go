package xls

import (
	"errors"
	"io"
	"math"

	"runnel.example/runnel/catalog/excel/internal/grid"
	"runnel.example/runnel/record"
)

// cell is one as the file has it: a number is not yet a date.
type cell struct {
	row, column, style int
	// value is a double, a string, a boolean or null.
	value record.Value
	// An error's value is its code, as a byte.
	isError, formula bool
}

var errorTexts = map[int64]string{0x00: "#NULL!", 0x07: "#DIV/0!", 0x0f: "#VALUE!", 0x17: "#REF!", 0x1d: "#NAME?", 0x24: "#NUM!", 0x2a: "#N/A", 0x2b: "#GETTING_DATA"}

// sheet walks the records of one.
type sheet struct {
	*records
	book *Workbook
	// end is where the next sheet starts.
	end int64
	// cells are those of the present record.
	cells []cell
	// waiting are those of them that no row has taken yet.
	waiting []cell
	lastRow int
	ended   bool
}

func (w *Workbook) open(index int) *sheet {
	start := w.offsets[index]
	s := &sheet{records: newRecords(w.stream, start, w.keys), book: w, end: w.stream.Size()}
	// Sheets that overlap would let a small file take any time.
	for i, offset := range w.offsets {
		if i != index && offset >= start {
			s.end = min(s.end, offset)
		}
	}
	if s.next() && s.kind != recBOF {
		s.fail(errDamaged)
	}
	return s
}

// advance moves to the sheet's next record, past any embedded chart.
func (s *sheet) advance() bool {
	for depth := 0; !s.ended && s.next(); {
		switch {
		case s.offset > s.end:
			s.fail(errDamaged)
		case s.kind == recBOF:
			depth++
		case s.kind == recEOF:
			s.ended, depth = depth == 0, depth-1
		case depth == 0:
			s.readCells()
			return s.err == nil
		}
	}
	return false
}

func (s *sheet) readCells() {
	s.cells = s.cells[:0]
	switch kind := s.kind; kind {
	case recMulRK, recMulBlank:
		c := cell{row: s.uint16(), column: s.uint16(), value: record.Null()}
		for ; len(s.rest) > 2 && s.err == nil; c.column++ { // the last two bytes repeat the column
			if c.style = s.uint16(); kind == recMulRK {
				c.value = s.shortNumber()
			}
			s.cells = append(s.cells, c)
		}
	case recNumber, recRK, recLabelSST, recLabel, recRString, recBoolErr, recFormula, recBlank:
		c := cell{row: s.uint16(), column: s.uint16(), style: s.uint16(), value: record.Null(), formula: kind == recFormula}
		s.readValue(&c)
		s.cells = append(s.cells, c)
	}
}

func (s *sheet) readValue(c *cell) {
	switch s.kind {
	case recNumber:
		c.value = record.Double(math.Float64frombits(le.Uint64(s.take(8))))
	case recRK:
		c.value = s.shortNumber()
	case recLabelSST:
		text, err := s.book.strings.Get(int(le.Uint32(s.take(4))))
		c.value = record.String(text)
		s.fail(err)
	case recLabel, recRString:
		c.value = record.String(s.text(s.uint16()))
	case recBoolErr:
		b := s.take(2)
		c.setByte(b[0], b[1] != 0)
	case recFormula:
		s.readResult(c)
	}
}

func (c *cell) setByte(b byte, isError bool) {
	if c.value, c.isError = record.Bool(b != 0), isError; isError {
		c.value = record.Long(int64(b))
	}
}

// readResult reads a formula's stored value. What is no number is marked by the bits of a NaN.
func (s *sheet) readResult(c *cell) {
	const text, boolean, failure = 0, 1, 2
	switch b := s.take(8); {
	case le.Uint16(b[6:]) != 0xffff:
		c.value = record.Double(math.Float64frombits(le.Uint64(b)))
	case b[0] == boolean || b[0] == failure:
		c.setByte(b[2], b[0] == failure)
	case b[0] == text:
		const array, table, shared = 0x0221, 0x0236, 0x04bc
		for s.next() && s.kind != recString {
			if s.kind != array && s.kind != table && s.kind != shared && s.kind != recContinue {
				s.fail(grid.ErrUncalculated)
			}
		}
		c.value = record.String(s.text(s.uint16()))
	}
}

// shortNumber reads an RK number: 30 bits of an integer or of a double, perhaps times 100.
func (s *sheet) shortNumber() record.Value {
	bits := le.Uint32(s.take(4))
	x := math.Float64frombits(uint64(bits&^3) << 32)
	if bits&2 != 0 {
		x = float64(int32(bits) >> 2)
	}
	if bits&1 != 0 {
		x /= 100
	}
	return record.Double(x)
}

// Rows streams a sheet.
func (w *Workbook) Rows(index int) (grid.Rows, error) {
	s := w.open(index)
	return s, s.err
}

func (s *sheet) Close() {}

func (s *sheet) Next(row *grid.Row) error {
	for row.Reset(0); ; s.waiting = s.waiting[1:] {
		for len(s.waiting) == 0 {
			if !s.advance() {
				if s.err == nil && row.Number == 0 {
					return io.EOF
				}
				return s.err
			}
			s.waiting = s.cells
		}
		c := &s.waiting[0]
		switch number := c.row + 1; {
		case number == row.Number:
		case row.Number != 0:
			return nil
		case number <= s.lastRow:
			return errors.New("the rows are out of order; open the workbook in a spreadsheet program and save it again")
		default:
			row.Number, s.lastRow = number, number
		}
		v := c.value
		if c.isError {
			text, known := errorTexts[v.Int()]
			if !known {
				return errDamaged
			}
			v = record.String(text)
		} else if v.Kind() == record.KindDouble {
			v = s.book.styles.Value(v.Float(), c.style)
		}
		if err := row.Add(grid.Cell{Value: v, Column: int32(c.column), Formula: c.formula}); err != nil {
			return err
		}
	}
}
