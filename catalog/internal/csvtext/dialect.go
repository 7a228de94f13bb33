// Package csvtext splits CSV into rows of cells and joins them again, in all of NiFi's formats.
package csvtext

import (
	"fmt"
	"strings"

	"runnel.example/runnel/component"
)

// Dialect is one way to spell CSV. Its marks are one character each, or empty for none.
type Dialect struct {
	Separator, Quote, Escape, Comment string
	// RecordSeparator is written after each row. In reading, any line break ends a row too.
	RecordSeparator string
	// Null is read as an empty cell, and written for null.
	Null string
	// Trim removes white space from both ends of every cell.
	Trim bool
	// NoDuplicates refuses a header that has a name twice.
	NoDuplicates bool
	// TrimQuotes removes a pair of double quotes that is left around a cell.
	TrimQuotes bool

	// Quoting says which cells are written in quotes.
	Quoting Quoting
	// TrailingSeparator is written after the last cell too.
	TrailingSeparator bool
	// Sparing quotes a cell only for what is in it, and not for how it starts or ends.
	Sparing bool

	// format is the value of CSV Format.
	format string
}

// Quoting is a value of Quote Mode.
type Quoting string

// The ways to quote.
const (
	QuoteAll        Quoting = "ALL"
	QuoteMinimal    Quoting = "MINIMAL"
	QuoteNonNumeric Quoting = "NON_NUMERIC"
	QuoteNone       Quoting = "NONE"
)

// The values of CSV Format that the code tells apart.
const (
	Custom  = "custom"
	RFC4180 = "rfc-4180"
	excel   = "excel"
	tdf     = "tdf"
	mysql   = "mysql"
)

var formatChoices = []component.Choice{
	{Value: Custom, Label: "Custom Format", Doc: "As the other properties say."},
	{Value: RFC4180, Label: "RFC 4180", Doc: "Commas, double quotes and CRLF, with no escape character."},
	{Value: excel, Label: "Microsoft Excel", Doc: "Like RFC 4180. Text that a spreadsheet would run as a formula is written after an apostrophe."},
	{Value: tdf, Label: "Tab-Delimited", Doc: "Tabs, double quotes and CRLF. Spaces around a cell are not part of it."},
	{Value: mysql, Label: "MySQL Format", Doc: `Tabs and backslash escapes, with no quotes. \N is null.`},
	{Value: "informix-unload", Label: "Informix Unload", Doc: "Vertical bars, double quotes and backslash escapes."},
	{Value: "informix-unload-csv", Label: "Informix Unload Escape Disabled", Doc: "Commas and double quotes, with no escape character."},
}

var formats = map[string]Dialect{
	RFC4180:               {Separator: ",", Quote: `"`, RecordSeparator: "\r\n"},
	excel:                 {Separator: ",", Quote: `"`, RecordSeparator: "\r\n"},
	tdf:                   {Separator: "\t", Quote: `"`, RecordSeparator: "\r\n"},
	mysql:                 {Separator: "\t", Escape: `\`, RecordSeparator: "\n", Null: `\N`, Quoting: QuoteNone},
	"informix-unload":     {Separator: "|", Quote: `"`, Escape: `\`, RecordSeparator: "\n"},
	"informix-unload-csv": {Separator: ",", Quote: `"`, RecordSeparator: "\n"},
}

// Named returns the dialect of a value of CSV Format other than custom.
func Named(format string) (Dialect, bool) {
	d, found := formats[format]
	d.format = format
	return d, found
}

// keepsEmptyLines reports whether an empty line is a row, where there is only one column.
func (d *Dialect) keepsEmptyLines() bool {
	return d.format == RFC4180 || d.format == excel || d.format == mysql
}

// oddEnding returns the record separator, unless it is a line break.
func (d *Dialect) oddEnding() string {
	if strings.Trim(d.RecordSeparator, "\r\n") == "" {
		return ""
	}
	return d.RecordSeparator
}

// check reports marks that cannot be told apart.
func (d *Dialect) check() error {
	if d.Escape == d.Quote {
		d.Escape = "" // a doubled quote is understood anyway
	}
	marks := [...]struct{ name, text string }{
		{"Value Separator", d.Separator}, {"Quote Character", d.Quote}, {"Escape Character", d.Escape},
		{"Comment Marker", d.Comment}, {"Record Separator", d.RecordSeparator},
	}
	for i, a := range marks {
		for _, b := range marks[:i] {
			if a.text != "" && a.text == b.text {
				return fmt.Errorf("%s and %s are both %q", b.name, a.name, a.text)
			}
		}
	}
	if d.Quoting == QuoteNone && d.Escape == "" {
		return fmt.Errorf("the Quote Mode %s needs an Escape Character that is not the Quote Character", QuoteNone)
	}
	return nil
}

// trim removes spaces and control characters.
func trim(cell string) string {
	for cell != "" && cell[0] <= ' ' {
		cell = cell[1:]
	}
	for cell != "" && cell[len(cell)-1] <= ' ' {
		cell = cell[:len(cell)-1]
	}
	return cell
}
