package csvtext

import (
	"math/bits"
	"strings"

	"runnel.example/runnel/record"
)

const ones, highs = 0x0101010101010101, 0x8080808080808080

// word returns the first eight bytes, which the compiler makes one load.
func word(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 | uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// zeros sets the high bit of the first byte that is zero. What it does to other bits is of no use.
func zeros(w uint64) uint64 { return (w - ones) &^ w }

// simpleRow reads a usual row, eight bytes at a time. It reports false, and stays where
// it is, for one that has an escape, a fault or an end near that of the data.
func (s *Scanner) simpleRow() bool {
	d, data, at, cells := s.dialect, s.data, s.pos, s.cells[:0]
	separator, quote, last := d.Separator[0], d.Quote[0], len(data)-9
	if at > last || d.Comment != "" && data[at] == d.Comment[0] {
		return false
	}
	separators, hasNull := ones*uint64(separator), d.Null != ""
	s.marked = false
	for at <= last && len(cells) < record.MaxFields {
		var cell string
		quoted := data[at] == quote
		if quoted {
			if cell, at = s.simpleQuoted(at); at > last {
				return false
			}
		} else {
			start := at
			for {
				w := word(data[at:])
				if stops := (zeros(w^separators) | zeros(w^ones*'\n') | zeros(w^ones*'\r')) & highs; stops != 0 {
					at += bits.TrailingZeros64(stops) / 8
					break
				}
				if at += 8; at > last {
					return false
				}
			}
			cell = data[start:at]
		}
		if cell != "" && (cell[0] <= '"' || cell[len(cell)-1] <= ' ' || hasNull) {
			if d.format == tdf {
				return false
			}
			cell = s.tidy(cell, !quoted)
		}
		cells = append(cells, cell)
		c := data[at]
		if at++; c == separator {
			continue
		}
		if c == '\r' && data[at] == '\n' {
			at++
		}
		if c != '\n' && c != '\r' || s.escapeBefore(at) {
			return false
		}
		s.cells, s.pos = cells, at
		return true
	}
	return false
}

// simpleQuoted returns the cell whose quote opens at a place, and the place after its closing one.
func (s *Scanner) simpleQuoted(at int) (cell string, end int) {
	data, quote, doubled := s.data, s.dialect.Quote[0], false
	for end = at; ; doubled = true {
		found := strings.IndexByte(data[end+1:], quote)
		if found < 0 {
			return "", len(data)
		}
		if end += found + 2; end == len(data) || data[end] != quote {
			break
		}
	}
	if s.marked, cell = true, data[at+1:end-1]; !doubled {
		return cell, end
	}
	start := s.rewrite(len(cell))
	for found := strings.IndexByte(cell, quote); found >= 0; found = strings.IndexByte(cell, quote) {
		s.rewritten.WriteString(cell[:found+1])
		cell = cell[found+2:]
	}
	s.rewritten.WriteString(cell)
	return s.rewritten.String()[start:], end
}
