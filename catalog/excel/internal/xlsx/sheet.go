package xlsx

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"runnel.example/runnel/catalog/excel/internal/grid"
	"runnel.example/runnel/catalog/internal/xmltext"
	"runnel.example/runnel/record"
)

// sheet streams the rows of one.
type sheet struct {
	*part
	book *Workbook
	// row is the number of the latest, and column that of the cell after the latest.
	row, column int
}

// cell is one as the file has it, but with its string looked up.
type cell struct {
	column, style int
	// kind is the attribute t: "" for a number, and textCell for any string.
	kind, text string
	formula    bool
}

const textCell = "inlineStr"

// Rows streams a sheet.
func (w *Workbook) Rows(index int) (grid.Rows, error) {
	p, err := w.archive.open(w.parts[index])
	if err != nil {
		return nil, err
	}
	return &sheet{part: p, book: w}, nil
}

// Next reads on to the end of the part after the last row, since only there is its checksum checked.
func (s *sheet) Next(row *grid.Row) error {
	for {
		t, err := s.part.Next()
		if err != nil {
			return err
		}
		if t.Kind == xmltext.Start && t.Name.Local == "row" && s.Depth() == 3 {
			if err := s.startRow(t); err != nil {
				return err
			}
			return s.readRow(row)
		}
	}
}

func (s *sheet) startRow(t *xmltext.Token) error {
	number, ok := s.row+1, true
	if text := attr(t, "r"); text != "" {
		number, ok = whole(text)
	}
	if !ok || number <= s.row {
		return fmt.Errorf("the rows are out of order after row %d; open the workbook in a spreadsheet program and save it again", s.row)
	}
	s.row, s.column = number, 0
	return nil
}

func (s *sheet) readRow(row *grid.Row) error {
	row.Reset(s.row)
	for last := s.Offset() + record.MaxRecordBytes; s.Offset() < last; {
		var c cell
		if found, err := s.nextCell(&c); !found {
			return err
		}
		v, err := s.value(&c)
		if err == nil {
			err = row.Add(grid.Cell{Value: v, Column: int32(c.column), Formula: c.formula})
		}
		if err != nil {
			return s.inCell(&c, err)
		}
	}
	return fmt.Errorf("row %d is larger than the limit of %d MB", s.row, record.MaxRecordBytes>>20)
}

func (s *sheet) inCell(c *cell, err error) error {
	return fmt.Errorf("cell %s: %w", grid.Reference(c.column, s.row), err)
}

// nextCell reports false at the end of the row, and with an error.
func (s *sheet) nextCell(c *cell) (bool, error) {
	t, err := s.child()
	for ; t != nil && t.Name.Local != "c"; t, err = s.child() {
		if err := s.skip(); err != nil {
			return false, err
		}
	}
	if t == nil {
		return false, err
	}
	c.column = s.column
	for i := range t.Attrs {
		ok := true
		switch a := &t.Attrs[i]; a.Local {
		case "r":
			c.column, ok = columnOf(a.Value)
		case "s":
			c.style, ok = whole(a.Value)
			ok = ok || a.Value == ""
		case "t":
			c.kind = a.Value
		}
		if !ok {
			return false, fmt.Errorf("row %d: a cell has the invalid %s=%.50q", s.row, t.Attrs[i].Local, t.Attrs[i].Value)
		}
	}
	s.column = c.column + 1
	if err := s.readContent(c); err != nil {
		return false, s.inCell(c, err)
	}
	return true, nil
}

func (s *sheet) readContent(c *cell) error {
	stored := false
	for {
		t, err := s.child()
		switch {
		case err != nil:
		case t == nil:
			return s.settleKind(c, stored)
		case t.Name.Local == "v" && c.text == "":
			c.text, err = s.text()
			stored = true
		case t.Name.Local == "is":
			c.text, err = s.richText()
			c.kind, stored = textCell, true
		default:
			c.formula = c.formula || t.Name.Local == "f"
			err = s.skip()
		}
		if err != nil {
			return err
		}
	}
}

func (s *sheet) settleKind(c *cell, stored bool) (err error) {
	switch {
	case !stored || c.kind == "n" || c.kind == "s" && c.text == "":
		c.kind = ""
	case c.kind == "str":
		c.kind, c.text = textCell, unescape(c.text)
	case c.kind == "s":
		index, ok := whole(c.text)
		if !ok {
			return fmt.Errorf("%.50q is not the index of a shared string", c.text)
		}
		c.kind = textCell
		c.text, err = s.book.strings.Get(index)
	}
	return err
}

func (c *cell) isEmpty() bool { return c.text == "" && c.kind != textCell }

func (s *sheet) value(c *cell) (record.Value, error) {
	switch {
	case c.kind == textCell:
		return record.String(c.text), nil
	case c.isEmpty() && c.formula:
		return record.Value{}, nil
	case c.isEmpty():
		return record.Null(), nil
	case c.kind == "":
		return s.number(c)
	case c.kind == "e":
		return record.String(c.text), nil
	case c.kind == "b":
		truth, err := strconv.ParseBool(strings.TrimSpace(c.text))
		if err != nil {
			err = fmt.Errorf("%.50q is not a boolean", c.text)
		}
		return record.Bool(truth), err
	case c.kind == "d":
		return moment(strings.TrimSpace(c.text))
	}
	return record.Value{}, fmt.Errorf("the type %.50q is unknown", c.kind)
}

func (s *sheet) number(c *cell) (record.Value, error) {
	styles := &s.book.styles
	if n, ok := whole(c.text); ok {
		return styles.Value(float64(n), c.style), nil
	}
	text := strings.TrimSpace(c.text)
	// Libraries write integers with more digits than a double holds.
	if len(text) > 15 && styles.IsPlain(c.style) && !strings.Contains(text, ".") {
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return record.Long(n), nil
		}
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return record.Value{}, fmt.Errorf("%.50q is not a number", c.text)
	}
	return styles.Value(x, c.style), nil
}

// moment reads a date as strict workbooks write it. A spreadsheet has no zones, so a Z means nothing.
func moment(text string) (record.Value, error) {
	text = strings.TrimSuffix(text, "Z")
	for _, layout := range []string{"2006-01-02T15:04:05", time.DateOnly, "2006-01-02T15:04"} {
		if t, err := time.Parse(layout, text); err == nil {
			if t = t.Round(time.Millisecond); record.TimeOf(t).Int() == 0 {
				return record.DateOf(t), nil
			}
			return record.LocalTimestamp(t), nil
		}
	}
	t, err := time.Parse(time.TimeOnly, strings.TrimPrefix(text, "T"))
	if err != nil {
		return record.Value{}, errors.New(strconv.Quote(text[:min(len(text), 50)]) + " is not a date or a time")
	}
	return record.TimeOf(t.Round(time.Millisecond)), nil
}

// whole reads up to nine digits.
func whole(text string) (n int, ok bool) {
	if text == "" || len(text) > 9 {
		return 0, false
	}
	for i := range len(text) {
		digit := text[i] - '0'
		if digit > 9 {
			return 0, false
		}
		n = n*10 + int(digit)
	}
	return n, true
}

// columnOf reads the letters of a name such as B7.
func columnOf(reference string) (column int, ok bool) {
	for i := 0; i < len(reference) && column <= grid.MaxColumns; i++ {
		letter := (reference[i] | 0x20) - 'a'
		if letter >= 26 {
			break
		}
		column = column*26 + int(letter) + 1
	}
	return column - 1, column > 0 && column <= grid.MaxColumns
}
