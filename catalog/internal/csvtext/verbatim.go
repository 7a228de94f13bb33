package csvtext

import "runnel.example/runnel/record"

// Verbatim is a row together with its text.
type Verbatim struct {
	// Cells is valid until the next row is read.
	Cells []string
	// Text is the row as written, without its line break.
	Text string
	// Fault says why the row could not be split. It then has no cells.
	Fault error
}

// Verbatim returns the next row that is not an empty line, or io.EOF. Unlike Row, it gives rows
// of empty cells, and goes on after a faulty row. With maxLines above 0, a row is cut there, and is faulty.
func (s *Scanner) Verbatim(maxLines int) (row Verbatim, err error) {
	for row.Text == "" {
		if s.start = s.pos; !s.simple || !s.simpleRow() {
			if row.Fault = s.anyRow(); row.Fault != nil {
				if s.pos == s.start {
					return Verbatim{}, row.Fault
				}
				s.finishLine()
			}
		}
		for at, lines := s.start, 0; maxLines > 0 && at < s.pos; at++ {
			if n := s.rowEnd(at); n > 0 {
				if at, lines = at+n-1, lines+1; lines == maxLines && at+1 < s.pos {
					s.pos, s.nextEscape = at+1, -1
					row.Fault = s.malformed("the row has more lines than the limit of %d; a quote may not be closed", maxLines)
				}
			}
		}
		row.Text = s.data[s.start:s.pos]
		for _, n := range [...]int{len(s.ending), 2, 1} {
			if n > 0 && n <= len(row.Text) && s.rowEnd(s.pos-n) == n {
				row.Text = row.Text[:len(row.Text)-n]
				break
			}
		}
	}
	if row.Fault == nil {
		row.Cells = s.cells
	}
	return row, nil
}

// finishLine moves on from a fault to the end of its line.
func (s *Scanner) finishLine() {
	for {
		for s.pos < len(s.data) && s.rowEnd(s.pos) == 0 {
			s.pos++
		}
		if s.pos < len(s.data) || s.end != nil || s.pos-s.start >= record.MaxRecordBytes {
			s.pos += s.rowEnd(s.pos)
			return
		}
		length := s.pos - s.start
		s.pos = s.start
		s.refill()
		s.pos = s.start + length
	}
}
