package excel

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"runnel.example/runnel/catalog/excel/internal/grid"
	"runnel.example/runnel/record"
)

// table is the rows of data in some sheets, one sheet after another.
type table struct {
	book *workbook
	// sheets are those that are still to come.
	sheets   []int
	firstRow int
	// hasHeader says that each sheet's first row has names, and header is that of the first sheet.
	hasHeader bool
	header    *header

	sheet string
	rows  grid.Rows
	row   grid.Row
	// seen counts the sheet's rows that have cells, from firstRow on.
	seen int
	// places has the field of each column, in a sheet whose header is not in the first one's order.
	places []int
}

// header is a row of names. A column with no name has "".
type header struct {
	sheet  string
	number int
	names  []string
	// room is how many columns there may be, which includes those whose names are empty cells at the end.
	room int
}

// sheetsNamed returns the sheets in a list of names, or all of them.
func sheetsNamed(all []string, list string) (indexes []int, err error) {
	// Excel ignores case in the names of sheets.
	find := func(name string) int {
		if exact := slices.Index(all, name); exact >= 0 {
			return exact
		}
		return slices.IndexFunc(all, func(s string) bool { return strings.EqualFold(strings.TrimSpace(s), strings.TrimSpace(name)) })
	}
	if only := slices.Index(all, list); only >= 0 && list != "" { // a name may have a comma
		return []int{only}, nil
	}
	for name := range strings.SplitSeq(list, ",") {
		switch index := find(name); {
		case strings.TrimSpace(name) == "" || slices.Contains(indexes, index):
		case index < 0:
			return nil, fmt.Errorf("the workbook has no sheet %.100q, which Required Sheets names; it has %.100q", name, all[:min(len(all), 20)])
		default:
			indexes = append(indexes, index)
		}
	}
	if indexes == nil {
		for i := range all {
			indexes = append(indexes, i)
		}
	}
	return indexes, nil
}

// next moves to the next row that has data, or returns io.EOF.
func (t *table) next(ctx context.Context) error {
	for passed := 1; ; passed++ {
		if t.rows == nil && len(t.sheets) == 0 {
			return io.EOF
		}
		found, err := t.step()
		if err == nil && passed%1024 == 0 {
			err = ctx.Err()
		}
		if err != nil {
			return t.book.blame(ctx, fmt.Errorf("sheet %.100q: %w", t.sheet, err))
		}
		if found {
			return nil
		}
	}
}

func (t *table) step() (found bool, err error) {
	if t.rows == nil {
		index := t.sheets[0]
		t.sheets, t.sheet, t.seen, t.places = t.sheets[1:], t.book.Sheets()[index], 0, nil
		t.rows, err = t.book.Rows(index)
		return false, err
	}
	switch err := t.rows.Next(&t.row); {
	case errors.Is(err, io.EOF):
		t.close()
		return false, nil
	case err != nil || t.row.Number < t.firstRow || len(t.row.Cells) == 0:
		return false, err
	}
	if t.seen++; t.seen == 1 && t.hasHeader {
		return false, t.readHeader()
	}
	return true, nil
}

func (t *table) close() {
	if t.rows != nil {
		t.rows.Close()
		t.rows = nil
	}
}

func (t *table) readHeader() error {
	cells := t.row.Cells
	h := &header{sheet: t.sheet, number: t.row.Number, names: make([]string, cells[len(cells)-1].Column+1), room: t.row.Width}
	if len(cells) == 1 { // a title is often merged across the columns
		h.room = len(h.names)
	}
	for _, c := range cells {
		if c.Value.IsNull() {
			return fmt.Errorf("cell %s: %w", grid.Reference(int(c.Column), t.row.Number), grid.ErrUncalculated)
		}
		name := asText(c.Value, record.Formats{})
		if c.Value.Kind() == record.KindBoolean {
			name = strings.ToUpper(name)
		}
		h.names[c.Column] = strings.Clone(name)
	}
	if t.header == nil {
		t.header = h
		return nil
	}
	return t.matchHeader(h)
}

// matchHeader finds a later sheet's columns among the first one's, by name.
func (t *table) matchHeader(h *header) error {
	key := func(name string) string { return strings.ToLower(strings.TrimSpace(name)) }
	if slices.EqualFunc(h.names, t.header.names, func(a, b string) bool { return key(a) == key(b) }) {
		return nil
	}
	byName := map[string]int{}
	for place, name := range slices.Backward(t.header.fieldNames(t.header.room)) {
		byName[name], byName[key(name)] = place, place
	}
	for column, name := range h.fieldNames(len(h.names)) {
		place, found := byName[name]
		if !found {
			place, found = byName[key(name)]
		}
		if !found && h.names[column] != "" || found && slices.Contains(t.places, place) {
			return fmt.Errorf("the header in row %d has %.100q, which that of sheet %.100q lacks; set Required Sheets to sheets that have the same columns",
				h.number, name, t.header.sheet)
		}
		if !found {
			place = noPlace
		}
		t.places = append(t.places, place)
	}
	return nil
}

const noPlace = record.MaxFields

// place returns the field of a column, which may be beyond the last.
func (t *table) place(column int32) int {
	switch {
	case t.places == nil:
		return int(column)
	case int(column) < len(t.places):
		return t.places[column]
	}
	return noPlace
}

// fieldNames returns the names of so many columns, all different. The header may be nil.
func (h *header) fieldNames(count int) []string {
	names := make([]string, count)
	if h != nil {
		copy(names, h.names)
	}
	for i, name := range names {
		if name == "" {
			names[i] = "column_" + strconv.Itoa(i)
		}
	}
	record.UniqueNames(names)
	return names
}

// inCell says where a fault in the present row is.
func (t *table) inCell(column int, err error) error {
	return fmt.Errorf("sheet %.100q: cell %s: %w", t.sheet, grid.Reference(column, t.row.Number), err)
}

// errBeyondHeader explains a value that no name is above.
func (t *table) errBeyondHeader(column int32) error {
	return t.inCell(int(column), fmt.Errorf("the value is in no column of the header; if row %d is a title, set Starting Row to the row of the names", t.header.number))
}
