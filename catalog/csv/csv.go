// Package csv holds the services that read and write records as CSV, and ValidateCsv.
package csv

import (
	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/catalog/internal/csvtext"
	"runnel.example/runnel/component"
)

// All lists the package's components.
var All = []*component.Type{CSVReader, CSVRecordSetWriter, ValidateCsv}

const bundle = "nifi-record-serialization-services-nar"

var (
	commonsCSV = component.Choice{Value: "commons-csv", Label: "Apache Commons CSV"}
	fastCSV    = component.Choice{Value: "fast-csv", Label: "FastCSV"}
)

// spelling is the properties that the reader and the writer share.
type spelling struct {
	*csvtext.Properties
	recordSeparator, null *component.Property[string]
	charset               *component.Property[*charset.Charset]
}

func (p *spelling) declareFormat(s *component.Spec, adjust func(*csvtext.Dialect)) {
	p.Properties = csvtext.DeclareFormat(s, func(d *csvtext.Dialect) {
		if p.Format.Get() == csvtext.Custom {
			d.RecordSeparator, d.Null = p.recordSeparator.Get(), p.null.Get()
		}
		adjust(d)
	})
}

func (p *spelling) declareRecordSeparator(s *component.Spec, doc string) {
	p.recordSeparator = component.Prop(s, "Record Separator", csvtext.Escaped, doc).Default(`\n`).When(p.Format, csvtext.Custom)
}

// declareCells declares the properties from Quote Character to Trim Fields.
func (p *spelling) declareCells(s *component.Spec) {
	p.DeclareQuote()
	p.DeclareEscape()
	p.DeclareComment()
	p.null = component.Prop(s, "Null String", csvtext.Escaped, `The cell that stands for null, such as NULL. A backslash in it must be doubled.`).Optional().When(p.Format, csvtext.Custom)
	p.DeclareTrim()
}

func (p *spelling) declareCharset(s *component.Spec) {
	p.charset = component.Prop(s, "Character Set", charset.Kind, "The character set of the content.").Default("UTF-8").Formerly("csvutils-character-set")
}
