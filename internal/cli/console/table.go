package console

import "strings"

// Table lines up cells of untrusted text.
type Table struct {
	rows   [][]string
	widths []int
	right  []bool
}

// NewTable returns a table with a row of headings. One that starts with ">" heads
// a column that is aligned right.
func NewTable(headings ...string) *Table {
	t := &Table{widths: make([]int, len(headings)), right: make([]bool, len(headings))}
	cells := make([]string, len(headings))
	for i, heading := range headings {
		cells[i], t.right[i] = strings.CutPrefix(heading, ">")
	}
	t.Add(cells...)
	return t
}

// Add adds a row, which may have fewer cells than there are columns.
func (t *Table) Add(cells ...string) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		row[i] = Line(cell)
		t.widths[i] = max(t.widths[i], Width(row[i]))
	}
	t.rows = append(t.rows, row)
}

// Empty reports whether the table has only its headings.
func (t *Table) Empty() bool { return len(t.rows) == 1 }

// Lines returns the rows, each without a line break.
func (t *Table) Lines() []string {
	lines := make([]string, len(t.rows))
	for n, row := range t.rows {
		var line strings.Builder
		for i, cell := range row {
			padding := strings.Repeat(" ", t.widths[i]-Width(cell))
			if t.right[i] {
				line.WriteString(padding + cell + "  ")
			} else {
				line.WriteString(cell + padding + "  ")
			}
		}
		lines[n] = strings.TrimRight(line.String(), " ")
	}
	return lines
}

func (t *Table) String() string { return strings.Join(t.Lines(), "\n") + "\n" }
