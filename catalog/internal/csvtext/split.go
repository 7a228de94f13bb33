package csvtext

import (
	"strings"
	"unicode/utf8"

	"runnel.example/runnel/record"
)

// splitRow reads any row, as if the data were all there is. It returns where the row ends, or how
// far it had to look to find it faulty. A comment is a row of no cells.
func (s *Scanner) splitRow() (end int, err error) {
	s.cells, s.marked, end = s.cells[:0], false, s.pos
	if s.has(end, s.dialect.Comment) {
		for end < len(s.data) && s.rowEnd(end) == 0 {
			end++
		}
		return end + s.rowEnd(end), nil
	}
	for len(s.cells) < record.MaxFields {
		var cell string
		if cell, end, err = s.cell(end); err != nil {
			return end, err
		}
		if s.cells = append(s.cells, cell); s.rowEnd(end) > 0 || end == len(s.data) {
			return end + s.rowEnd(end), nil
		}
		end += len(s.dialect.Separator)
	}
	return s.pos, s.malformed("the row has more than %d cells", record.MaxFields)
}

func (s *Scanner) has(at int, mark string) bool {
	return mark != "" && at < len(s.data) && s.data[at] == mark[0] && strings.HasPrefix(s.data[at:], mark)
}

// rowEnd returns the length of what ends a row at a place, or 0.
func (s *Scanner) rowEnd(at int) int {
	switch {
	case s.has(at, s.ending):
		return len(s.ending)
	case s.has(at, "\r\n"):
		return 2
	case s.has(at, "\n") || s.has(at, "\r"):
		return 1
	}
	return 0
}

func (s *Scanner) endsCell(at int) bool {
	if at == len(s.data) {
		return true
	}
	if c := s.data[at]; c > '\r' && c != s.dialect.Separator[0] && s.ending == "" {
		return false
	}
	return s.has(at, s.dialect.Separator) || s.rowEnd(at) > 0
}

func (s *Scanner) skipSpaces(at int) int {
	for !s.endsCell(at) && s.data[at] <= ' ' {
		at++
	}
	return at
}

// skipEscape returns the place after an escape character and the one that follows it.
func (s *Scanner) skipEscape(at int) int {
	at += len(s.dialect.Escape)
	_, size := utf8.DecodeRuneInString(s.data[at:])
	return at + size
}

func (s *Scanner) cell(at int) (cell string, end int, err error) {
	d := s.dialect
	if d.format == tdf {
		at = s.skipSpaces(at)
	}
	if s.has(at, d.Quote) {
		return s.quotedCell(at + len(d.Quote))
	}
	escaped := false
	for end = at; !s.endsCell(end); {
		if s.has(end, d.Escape) {
			end, escaped = s.skipEscape(end), true
		} else {
			end++
		}
	}
	if cell = s.data[at:end]; d.format == tdf {
		cell = trim(cell)
	}
	if escaped && cell != d.Null {
		cell, err = s.decode(cell, "")
		return s.tidy(cell, false), end, err
	}
	return s.tidy(cell, true), end, nil
}

func (s *Scanner) quotedCell(at int) (cell string, end int, err error) {
	d, plain := s.dialect, true
	for end = at; !s.has(end, d.Quote) || s.has(end+len(d.Quote), d.Quote); {
		switch {
		case end == len(s.data):
			return "", end, s.malformed("the quote that opens cell %d is never closed%s", len(s.cells)+1, s.escapeHint(at, end))
		case s.has(end, d.Escape):
			end, plain = s.skipEscape(end), false
		case s.has(end, d.Quote):
			end, plain = end+2*len(d.Quote), false
		default:
			end++
		}
	}
	if s.marked, cell = true, s.data[at:end]; !plain {
		if cell, err = s.decode(cell, d.Quote); err != nil {
			return "", end, err
		}
	}
	closed := end + len(d.Quote)
	if end = s.skipSpaces(closed); !s.endsCell(end) {
		if d.format != excel || strings.Contains(usualSeparators, s.data[end:end+1]) {
			return "", end, s.malformed("cell %d goes on after its closing quote, with %.1q%s", len(s.cells)+1, s.data[end:], s.afterQuoteHint(at, end))
		}
		for !s.endsCell(end) {
			end++
		}
		cell += s.data[closed:end]
	}
	return s.tidy(cell, false), end, nil
}

func (s *Scanner) escapeHint(from, to int) string {
	if d := s.dialect; d.Escape != "" && strings.Contains(s.data[from:to], d.Escape+d.Quote) {
		return "; if " + d.Escape + " is ordinary text there, " + d.noEscapeAdvice()
	}
	return ""
}

func (s *Scanner) afterQuoteHint(from, to int) string {
	if found := s.data[to : to+1]; strings.Contains(usualSeparators, found) {
		return "; if that separates the cells, " + s.dialect.separatorAdvice(found)
	}
	if hint := s.escapeHint(from, to); hint != "" {
		return hint
	}
	return "; a Quote Character inside a quoted cell must be doubled"
}

// tidy trims a cell as the dialect says, and empties it if it stands for null.
// A literal cell had neither quotes nor escapes.
func (s *Scanner) tidy(cell string, literal bool) string {
	d := s.dialect
	if d.Trim {
		cell = trim(cell)
	}
	if d.Null != "" && cell == d.Null && (literal || d.format != mysql) { // there \\N is text
		s.marked = true
		return ""
	}
	// Quotes that were doubled or escaped are there on purpose, and only RFC 4180 lets a user say whether they stay.
	if d.TrimQuotes && (literal && d.Quote != "" || d.format == RFC4180) && len(cell) > 1 && cell[0] == '"' && cell[len(cell)-1] == '"' {
		s.marked = true
		return cell[1 : len(cell)-1]
	}
	return cell
}
