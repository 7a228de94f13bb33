package sqldialect

import (
	"fmt"
	"strings"

	"runnel.example/runnel/component/service"
)

// Quote returns a name as an identifier, whatever characters it has.
func Quote(vendor service.Vendor, name string) string {
	switch vendor {
	case service.MySQL:
		return "`" + strings.ReplaceAll(name, "`", "``") + "`"
	case service.SQLServer:
		return "[" + strings.ReplaceAll(name, "]", "]]") + "]"
	case service.ClickHouse:
		name = strings.ReplaceAll(name, `\`, `\\`)
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// QuoteText returns text as a string literal, which means the same under any of the server's settings.
func QuoteText(vendor service.Vendor, text string) string {
	quoted := "'" + strings.ReplaceAll(text, "'", "''") + "'"
	switch backslash := strings.Contains(text, `\`); {
	case backslash && vendor == service.MySQL:
		return fmt.Sprintf("_utf8mb4 X'%x'", text)
	case backslash && vendor == service.PostgreSQL:
		return "E" + strings.ReplaceAll(quoted, `\`, `\\`)
	case vendor == service.ClickHouse:
		return strings.ReplaceAll(quoted, `\`, `\\`)
	case vendor == service.SQLServer && strings.ContainsFunc(text, func(r rune) bool { return r > '~' }):
		return "N" + quoted
	}
	return quoted
}

// Fold returns the name that a database takes an unquoted identifier for.
func Fold(vendor service.Vendor, name string) string {
	switch vendor {
	case service.PostgreSQL:
		return strings.Map(func(r rune) rune {
			if 'A' <= r && r <= 'Z' {
				return r + 'a' - 'A'
			}
			return r
		}, name)
	case service.Oracle:
		return strings.ToUpper(name)
	}
	return name
}

// Name is one part of a dotted name, without its quotes.
type Name struct {
	Text   string
	Quoted bool
}

// In returns the name that a database knows it by.
func (n Name) In(vendor service.Vendor) string {
	if n.Quoted {
		return n.Text
	}
	return Fold(vendor, n.Text)
}

// SplitName cuts a name at the dots outside quotes, backticks and brackets. It returns at least one part.
func SplitName(text string) (parts []Name) {
	for {
		part, rest := cutName(strings.TrimSpace(text))
		parts = append(parts, part)
		var more bool
		if text, more = strings.CutPrefix(rest, "."); !more {
			return parts
		}
	}
}

// cutName returns the first part, and the rest from its dot on.
func cutName(text string) (Name, string) {
	if style := strings.IndexAny(text, "\"`["); style == 0 {
		closing := strings.Replace(text[:1], "[", "]", 1)
		for i := 1; i < len(text); i++ {
			if strings.HasPrefix(text[i:], closing+closing) {
				i++
			} else if rest := strings.TrimSpace(text[i+1:]); text[i] == closing[0] && (rest == "" || rest[0] == '.') {
				return Name{strings.ReplaceAll(text[1:i], closing+closing, closing), true}, rest
			}
		}
	}
	first, _, _ := strings.Cut(text, ".")
	return Name{Text: strings.TrimSpace(first)}, text[len(first):]
}
