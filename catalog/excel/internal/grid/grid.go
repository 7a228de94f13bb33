// Package grid is what the two formats of workbook have in common: rows of cells, numbers that
// stand for dates, and the table of shared strings.
package grid

import (
	"context"
	"errors"
	"io"
	"strconv"

	"runnel.example/runnel/record"
)

const (
	// MaxColumns is Excel's own limit.
	MaxColumns = 16_384
	MaxSheets  = 10_000
)

// ErrSheets is for a workbook that passes MaxSheets.
var ErrSheets = errors.New("the workbook has more than the limit of 10,000 sheets")

// ErrUncalculated is for a formula that was saved without its value.
var ErrUncalculated = errors.New("the formula has no stored value; open the workbook in a spreadsheet program and save it again")

// Workbook is an open file. It is for one goroutine, and one sheet at a time.
type Workbook interface {
	// Sheets returns the names of those that hold cells, in the order of their tabs.
	Sheets() []string
	Rows(sheet int) (Rows, error)
	// Extract writes a workbook of one sheet, with values in place of formulas, and returns its number of rows.
	Extract(ctx context.Context, sheet int, to io.Writer) (rows int, err error)
	Close()
}

// Rows streams a sheet.
type Rows interface {
	// Next fills in the next row, which may have no cells, or returns io.EOF. Values may be kept.
	Next(*Row) error
	Close()
}

// Row is the cells of a row that are not empty, from left to right.
type Row struct {
	// Number counts from 1.
	Number int
	Cells  []Cell
	// Width also counts the empty cells that the file has, such as those with a border.
	Width int
}

// Cell is a value and its place.
type Cell struct {
	// Value is a string, a boolean, a long, a double, a date, a time or a local timestamp. An
	// error is its text, such as #N/A. It is missing for a formula that has no stored value.
	Value record.Value
	// Column counts from 0.
	Column  int32
	Formula bool
}

// Reset makes it an empty row.
func (r *Row) Reset(number int) { r.Number, r.Cells, r.Width = number, r.Cells[:0], 0 }

// Add appends a cell, unless it is null or empty text.
func (r *Row) Add(c Cell) error {
	switch column := int(c.Column); {
	case column >= MaxColumns:
		return errors.New("the row has more than the limit of 16,384 columns")
	case column < r.Width:
		return errors.New("the cells are out of order; open the workbook in a spreadsheet program and save it again")
	}
	r.Width = int(c.Column) + 1
	if k := c.Value.Kind(); k != record.KindNull && (k != record.KindString || c.Value.Text() != "") {
		r.Cells = append(r.Cells, c)
	}
	return nil
}

// AppendReference appends the name of a cell, such as B7.
func AppendReference(dst []byte, column, row int) []byte {
	return strconv.AppendInt(appendColumn(dst, column), int64(row), 10)
}

func appendColumn(dst []byte, column int) []byte {
	if column >= 26 {
		dst = appendColumn(dst, column/26-1)
	}
	return append(dst, byte('A'+column%26))
}

// Reference returns the name of a cell.
func Reference(column, row int) string { return string(AppendReference(nil, column, row)) }
