package csvtext

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"runnel.example/runnel/record"
)

// usualSeparators are looked for only to say why a file does not fit.
const usualSeparators = ",;\t|"

// table is what a scanner expects of its rows.
type table struct {
	// AllowShort and AllowLong let a row have fewer cells than there are columns, or values beyond them.
	AllowShort, AllowLong bool

	width int
	// header is a row that must not come as data.
	header []string
	// named says that the columns come from the file, and not from a schema.
	named bool
	// started says that a row has been given.
	started bool
}

// Header reads the names of the columns, and makes them differ. There are none in an empty
// file. Columns at the end that have no name are left out, and must stay empty.
func (s *Scanner) Header() ([]string, error) {
	cells, err := s.firstRow()
	if err != nil || cells == nil {
		return nil, err
	}
	for len(cells) > 1 && trim(cells[len(cells)-1]) == "" {
		cells = cells[:len(cells)-1]
	}
	if len(cells) == 1 && !s.marked {
		if err := s.otherSeparator("the header", cells[0]); err != nil {
			return nil, err
		}
	}
	s.width, s.header, s.named = len(cells), append(s.header[:0], cells...), true
	record.UniqueNames(cells)
	for i, name := range s.header {
		if s.dialect.NoDuplicates && name != cells[i] {
			return nil, s.malformed("the header has %.100q twice, and Allow Duplicate Header Names is false", name)
		}
	}
	return cells, nil
}

// Columns is in place of Header where the names are known. With skip, it drops the first row,
// whose further columns are then allowed too.
func (s *Scanner) Columns(fields []record.Field, skip bool) error {
	s.header = s.header[:0]
	for i := range fields {
		s.header = append(s.header, fields[i].Name)
	}
	var cells []string
	var err error
	if skip {
		cells, err = s.firstRow()
	}
	s.width = max(len(fields), len(cells))
	return err
}

func (s *Scanner) firstRow() ([]string, error) {
	cells, err := s.next()
	if err == nil && strings.HasPrefix(s.data[s.start:s.pos], "sep=") { // Excel's way to name the separator
		if named := strings.TrimRight(s.data[s.start+len("sep="):s.pos], "\r\n"); named == s.dialect.Separator {
			cells, err = s.next()
		} else if len(named) == 1 {
			return nil, s.malformed("the file says that its separator is %q; %s", named, s.dialect.separatorAdvice(named))
		}
	}
	switch {
	case errors.Is(err, io.EOF):
		return nil, nil
	case err != nil:
		return nil, err
	case strings.Contains(cells[0], "\x00") || strings.HasPrefix(cells[0], "ï»¿") || strings.HasPrefix(cells[0], "ÿþ"):
		return nil, s.malformed("the header starts with %.12q, so the content is not text in the Character Set", cells[0])
	}
	return cells, nil
}

// Row returns the next row that is not blank, or io.EOF. It is valid until the next call.
func (s *Scanner) Row() ([]string, error) {
	cells, err := s.next()
	if err != nil {
		return nil, err
	}
	for len(cells) > s.width && trim(cells[len(cells)-1]) == "" {
		cells = cells[:len(cells)-1]
	}
	if len(s.header) > 1 && len(cells) >= len(s.header) && strings.TrimPrefix(cells[0], byteOrderMark) == s.header[0] && slices.Equal(cells[1:len(s.header)], s.header[1:]) {
		if s.named || s.started {
			return nil, s.malformed("the row repeats the header, as where files were joined")
		}
		return nil, s.malformed("the row has the names of the fields; set Treat First Line as Header to true, with nothing above the header")
	}
	if len(cells) != s.width {
		err = s.checkWidth(cells)
	}
	s.started = true
	return cells, err
}

func (s *Scanner) checkWidth(cells []string) error {
	if len(cells) == 1 && !s.marked {
		if err := s.otherSeparator("the row", cells[0]); err != nil && !s.started {
			return err
		}
	}
	if len(cells) < s.width && s.AllowShort || len(cells) > s.width && s.AllowLong {
		return nil
	}
	where, hint := "schema", ""
	if s.named {
		where = "header"
	}
	switch d := s.dialect; {
	case len(cells) < s.width && d.Escape != "" && strings.Contains(s.data[s.start:s.pos], d.Escape+d.Separator):
		hint = "; if " + d.Escape + " is ordinary text, " + d.noEscapeAdvice()
	case len(cells) < s.width:
	case s.named && (!s.started || 2*s.width < len(cells)):
		hint = fmt.Sprintf("; if %.60q is a title above the header, remove it or set Comment Marker; otherwise quote any cell that has a %q, such as a decimal comma",
			strings.Join(s.header, d.Separator), d.Separator)
	default:
		hint = fmt.Sprintf("; a cell that has a %q, such as a decimal comma, must be quoted", d.Separator)
	}
	return s.malformed("the row has %s and the %s has %d%s", countCells(len(cells)), where, s.width, hint)
}

func countCells(n int) string {
	if n == 1 {
		return "1 cell"
	}
	return fmt.Sprintf("%d cells", n)
}

// otherSeparator reports a lone cell that is more likely several.
func (s *Scanner) otherSeparator(what, cell string) error {
	at := strings.IndexAny(cell, usualSeparators)
	if at < 0 || cell[at:at+1] == s.dialect.Separator {
		return nil
	}
	found := cell[at : at+1]
	return s.malformed("%s is the one cell %.100q; if %q separates its cells, %s; if not, quote it", what, cell, found, s.dialect.separatorAdvice(found))
}

func (d *Dialect) separatorAdvice(found string) string {
	advice := fmt.Sprintf("Value Separator to %q", found)
	if d.format != Custom {
		advice = "CSV Format to custom and " + advice
	}
	return "set " + advice
}
