package refdoc

import (
	"bytes"
	"strconv"
	"strings"
)

// page is Markdown being written, block by block.
type page struct{ bytes.Buffer }

func newPage(title string) *page {
	p := new(page)
	p.WriteString(notice)
	p.block("# " + title)
	return p
}

func (p *page) block(text string) {
	if text = strings.TrimSpace(text); text != "" {
		p.WriteString("\n" + text + "\n")
	}
}

// table writes a section that is one table. With no rows it writes nothing.
func (p *page) table(title string, header []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	p.block("## " + title)
	p.block(row(header) + "|" + strings.Repeat(" --- |", len(header)))
	for _, cells := range rows {
		p.WriteString(row(cells))
	}
}

var cellEscaper = strings.NewReplacer("|", `\|`, "\n", " ")

func row(cells []string) string {
	line := "|"
	for _, cell := range cells {
		line += " " + cellEscaper.Replace(cell) + " |"
	}
	return line + "\n"
}

var proseEscaper = strings.NewReplacer("<", "&lt;", "*", `\*`, `\`, `\\`)

// prose keeps a description's code spans, and the rest of it from being taken for markup.
func prose(text string) string {
	parts := strings.Split(text, "`")
	for i := 0; i < len(parts); i += 2 {
		parts[i] = proseEscaper.Replace(parts[i])
	}
	return strings.Join(parts, "`")
}

// code shows a value exactly. One that would not be seen whole is quoted.
func code(value string) string {
	if value == "" || value != strings.TrimSpace(value) || strings.ContainsAny(value, "\n\r\t") {
		value = strconv.Quote(value)
	}
	if strings.Contains(value, "`") {
		return "`` " + value + " ``"
	}
	return "`" + value + "`"
}

func codes(values []string, separator string) string {
	shown := make([]string, len(values))
	for i, value := range values {
		shown[i] = code(value)
	}
	return strings.Join(shown, separator)
}

// sentences collects short statements, each under its condition.
type sentences []string

func (s *sentences) addIf(condition bool, sentence string) {
	if condition {
		*s = append(*s, sentence)
	}
}

func (s sentences) String() string { return strings.Join(s, " ") }
