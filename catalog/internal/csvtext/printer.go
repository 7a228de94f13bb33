package csvtext

import (
	"cmp"
	"strings"
	"unicode/utf8"
)

// Printer spells cells in a dialect. It is safe for concurrent use.
type Printer struct {
	Dialect
	// special has the first bytes of all that needs quoting or escaping.
	special [256]bool
	// PlainNumbers says that a number needs no more than its digits.
	PlainNumbers bool
}

// inNumbers has the characters that a printed number may have.
const inNumbers = "0123456789.-ENaInfity"

// NewPrinter returns the printer of a dialect.
func NewPrinter(d *Dialect) *Printer {
	p := &Printer{Dialect: *d, PlainNumbers: d.Quoting != QuoteAll}
	for _, mark := range [...]string{"\r", "\n", d.Separator, d.Quote, d.Escape, d.oddEnding(), d.Comment} {
		if mark != "" {
			p.special[mark[0]] = true
			p.PlainNumbers = p.PlainNumbers && !strings.ContainsAny(mark, inNumbers)
		}
	}
	return p
}

// AppendNull appends null.
func (p *Printer) AppendNull(dst []byte) []byte {
	if p.Quoting == QuoteAll && (p.Null != "" || p.Sparing) {
		return append(append(append(dst, p.Quote...), p.Null...), p.Quote...)
	}
	return append(dst, p.Null...)
}

// AppendEmpty appends a first cell that holds nothing, and yet keeps its row from being blank.
func (p *Printer) AppendEmpty(dst []byte) []byte { return append(append(dst, p.Quote...), p.Quote...) }

// AppendText appends a string, which a spreadsheet is then kept from running as a formula.
func (p *Printer) AppendText(dst []byte, cell string, first bool) []byte {
	if p.format == excel && isFormula(cell) {
		cell = "'" + cell
	}
	return p.Append(dst, cell, first, false)
}

func isFormula(cell string) bool {
	start := strings.TrimLeft(cell, " \t\r\n")
	switch {
	case start == "":
		return false
	case start[0] == '+' || start[0] == '-':
		return strings.Trim(start[1:], "0123456789.,") != ""
	}
	return start[0] == '=' || start[0] == '@'
}

// Append appends a cell. first says that it starts its row.
func (p *Printer) Append(dst []byte, cell string, first, number bool) []byte {
	if p.Trim {
		cell = trim(cell)
	}
	special := false
	for i := 0; i < len(cell) && !special; i++ {
		special = p.special[cell[i]]
	}
	switch {
	case p.Quoting == QuoteNone && special:
		return p.appendEscaped(dst, cell, first)
	case p.Quoting == QuoteNone:
		return append(dst, cell...)
	case p.Quoting == QuoteAll, p.Quoting == QuoteNonNumeric && !number, special && p.hasMark(cell, first):
	case p.Sparing, cell == "" && !first, cell != "" && cell[0] > '#' && cell[len(cell)-1] > ' ':
		return append(dst, cell...)
	}
	dst = append(dst, p.Quote...)
	from, escape := 0, cmp.Or(p.Escape, p.Quote)
	for i := 0; special && i < len(cell); i++ {
		if p.special[cell[i]] && (strings.HasPrefix(cell[i:], p.Quote) || strings.HasPrefix(cell[i:], escape)) {
			dst, from = append(append(dst, cell[from:i]...), escape...), i
		}
	}
	return append(append(dst, cell[from:]...), p.Quote...)
}

func (p *Printer) hasMark(cell string, first bool) bool {
	for i := range len(cell) {
		if p.special[cell[i]] && (p.isMark(cell[i:], first && i == 0) || strings.HasPrefix(cell[i:], p.Quote)) {
			return true
		}
	}
	return false
}

// isMark reports whether text starts with what a reader would not take for part of a cell.
func (p *Printer) isMark(text string, startsRow bool) bool {
	starts := func(mark string) bool { return mark != "" && strings.HasPrefix(text, mark) }
	ending := p.oddEnding()
	// The start of a record separator may be completed by what is written next.
	return text[0] == '\r' || text[0] == '\n' || starts(p.Separator) || starts(p.Escape) || starts(ending) ||
		strings.HasPrefix(ending, text) || startsRow && starts(p.Comment)
}

func (p *Printer) appendEscaped(dst []byte, cell string, first bool) []byte {
	for i, r := range cell {
		if p.isMark(cell[i:], first && i == 0) || i == 0 && p.Quote != "" && strings.HasPrefix(cell, p.Quote) {
			dst = append(dst, p.Escape...)
		}
		switch r {
		case '\r':
			r = 'r'
		case '\n':
			r = 'n'
		}
		dst = utf8.AppendRune(dst, r)
	}
	return dst
}
