// Package console writes for people: safe text, tables, log lines, and a display
// that is redrawn in place.
package console

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Line makes untrusted text safe for one line of a terminal. Control characters,
// invalid bytes and the marks that reorder text become Go escapes, such as \x1b.
func Line(text string) string { return escape(text, "") }

// Block is Line for text that keeps its tabs and line breaks.
func Block(text string) string { return escape(strings.ReplaceAll(text, "\r\n", "\n"), "\t\n") }

func escape(text, keep string) string {
	var safe []byte
	done := 0
	for i, size := 0, 0; i < len(text); i += size {
		var r rune
		r, size = utf8.DecodeRuneInString(text[i:])
		invalid := r == utf8.RuneError && size == 1
		if !invalid && (!steersTerminal(r) || strings.ContainsRune(keep, r)) {
			continue
		}
		quoted := strconv.QuoteToASCII(text[i : i+size])
		safe = append(append(safe, text[done:i]...), quoted[1:len(quoted)-1]...)
		done = i + size
	}
	if safe == nil {
		return text
	}
	return string(safe) + text[done:]
}

func steersTerminal(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Width is how many columns of a terminal a safe line takes.
func Width(line string) (columns int) {
	for _, r := range line {
		columns += runeWidth(r)
	}
	return columns
}

func runeWidth(r rune) int {
	if r < utf8.RuneSelf {
		return 1
	}
	if unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf) {
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

// Clip cuts a safe line to a number of columns, and marks the cut.
func Clip(line string, columns int) string {
	if Width(line) <= columns {
		return line
	}
	for i, r := range line {
		if columns -= runeWidth(r); columns < 1 {
			return line[:i] + "…"
		}
	}
	return line
}

// Wrap breaks a paragraph between words, and indents each line.
func Wrap(text, indent string, columns int) string {
	var out strings.Builder
	used := 0
	for word := range strings.FieldsSeq(text) {
		switch {
		case used == 0:
			out.WriteString(indent)
			used = len(indent)
		case used+1+Width(word) > columns:
			out.WriteString("\n" + indent)
			used = len(indent)
		default:
			out.WriteByte(' ')
			used++
		}
		out.WriteString(word)
		used += Width(word)
	}
	return out.String()
}

// Count writes a number in groups of three digits.
func Count(n int64) string {
	text := strconv.FormatInt(n, 10)
	for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// Plural writes a number of things whose plural ends in s.
func Plural(n int64, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return Count(n) + " " + thing + "s"
}

// Bytes writes a size in the units that flows use, which are powers of 1,024.
func Bytes(n int64) string {
	if n < 1024 {
		return fmt.Sprintf("%d B", n)
	}
	size, units := float64(n)/1024, "KMGTPE"
	for size >= 1023.95 {
		size, units = size/1024, units[1:]
	}
	return fmt.Sprintf("%.1f %cB", size, units[0])
}
