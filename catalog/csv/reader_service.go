package csv

import (
	"context"
	"strings"

	"runnel.example/runnel/catalog/internal/csvtext"
	"runnel.example/runnel/catalog/internal/infer"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
)

var fromHeader = component.Choice{Value: "csv-header-derived", Label: "Use String Fields From Header", Doc: "Makes a string field of each column of the header."}

const readerDetails = `An empty cell is null. A byte order mark, any sort of line break, blank rows and empty columns at the end make no difference. ` +
	"A name that the header repeats gets a number: `qty`, `qty_1`. Inference never changes a value: a column that has `00731` is text." + `

Nothing is guessed. These fail the FlowFile, with the line and what to change:

| Content | What helps |
| --- | --- |
| A header of one cell with semicolons, tabs or bars in it | Value Separator |
| A title above the header | Comment Marker, or removing it |
| A header that names none of the schema's fields, or spells one in another case | An alias in the schema, or Ignore CSV Header Column Names |
| The names of the fields where a record should be | Treat First Line as Header |
| A row with values beyond the last column | Quotes around cells that hold the separator |
| A row that is too short, if the schema is inferred | A given schema, with which the missing cells are null |
| A Windows path that escapes would change | An empty Escape Character |
| A number with a decimal comma, or a date spelled another way, in a field of that type | A string field; Date Format |
| Bytes that are not valid text | Character Set |

A row may have 100,000 cells and 256 MB. Content of any size is streamed; above 1 MB, it is parsed on a second core while its records are used.`

// CSVReader reads each row of CSV as a record.
var CSVReader = component.Service("org.apache.nifi.csv.CSVReader", "Reads each row of CSV as a record.",
	func(s *component.Spec) record.ReaderFactory {
		s.Provides(service.RecordReaderAPI)
		s.Tags("csv", "tsv", "record", "reader", "delimited", "parse")
		s.Details(readerDetails)
		f := &readerFactory{access: recordio.DeclareSchemaAccess(s, infer.Strategy.Value, fromHeader, infer.Strategy)}
		component.Prop(s, "CSV Parser", component.Choices(commonsCSV, component.Choice{Value: "jackson-csv", Label: "Jackson CSV"}, fastCSV),
			"The library that NiFi would use. Runnel has one parser, which keeps to all the other properties whichever is chosen.").
			Default(commonsCSV.Value).Formerly("csv-reader-csv-parser")
		f.formats = recordio.DeclareFormats(s)
		var duplicates, trimQuotes *component.Property[bool]
		f.declareFormat(s, func(d *csvtext.Dialect) {
			d.NoDuplicates, d.TrimQuotes = duplicates.IsSet() && !duplicates.Get(), !trimQuotes.IsSet() || trimQuotes.Get()
		})
		f.DeclareSeparator()
		f.declareRecordSeparator(s, "What ends a row, besides a line break.")
		f.hasHeader = component.Prop(s, "Treat First Line as Header", component.Bool,
			"Whether the first row has the names of the columns. It always has if the schema is inferred or made from the header.").
			Default("false").Formerly("Skip Header Line")
		f.ignoreNames = component.Prop(s, "Ignore CSV Header Column Names", component.Bool,
			"Whether columns go to the schema's fields in order, whatever the header calls them.").
			Default("false").Optional().Formerly("ignore-csv-header")
		f.declareCells(s)
		f.declareCharset(s)
		duplicates = component.Prop(s, "Allow Duplicate Header Names", component.Bool, "Whether the header may have a name twice. The second is then read as NAME_1.").
			Default("true").Optional().When(f.Format, csvtext.Custom).Formerly("csvutils-allow-duplicate-header-names")
		trimQuotes = component.Prop(s, "Trim Double Quote", component.Bool, `Whether a value loses the double quotes that are still around it, as in """a""". RFC 4180 keeps them.`).
			Default("true").When(f.Format, csvtext.RFC4180).Formerly("Trim double quote")
		return f
	}).In(bundle)

type readerFactory struct {
	spelling
	access                 *recordio.SchemaAccess
	formats                *recordio.Formats
	hasHeader, ignoreNames *component.Property[bool]
	latest                 infer.Latest
}

func (f *readerFactory) NewReader(ctx context.Context, in record.Input, opts record.ReadOptions) (_ record.Reader, err error) {
	dialect, err := f.Dialect(in)
	if err != nil {
		return nil, err
	}
	content := in.Open()
	schema, err := f.access.Schema(ctx, in, content)
	inferred := f.access.Strategy().Get() == infer.Strategy.Value
	if err == nil && inferred {
		schema, err = f.infer(ctx, in, dialect, opts)
	}
	if err != nil {
		return nil, err
	}
	r := newReader(f.charset.Get().Reader(content), in.Size(), dialect, opts, !inferred)
	r.fit.Formats = f.formats.Get()
	switch {
	case inferred:
		_, err = r.rows.Header()
		r.byPlace(schema)
	case schema == nil:
		var names []string
		names, err = r.rows.Header()
		r.byPlace(f.schemaOf(names, func(int) *record.Type { return record.KindString.Type() }))
	case f.hasHeader.Get() && !f.ignoreNames.Get():
		err = r.byName(schema)
	default:
		err = r.rows.Columns(schema.Fields, f.hasHeader.Get())
		r.byPlace(schema)
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// infer reads all of an input as text.
func (f *readerFactory) infer(ctx context.Context, in record.Input, dialect *csvtext.Dialect, opts record.ReadOptions) (*record.Schema, error) {
	opts.Only = nil
	r := newReader(f.charset.Get().Reader(in.Open()), in.Size(), dialect, opts, false)
	defer r.Close()
	header, err := r.rows.Header()
	if err != nil {
		return nil, err
	}
	names := make([]string, len(header))
	for i, name := range header {
		names[i] = strings.TrimSpace(name)
	}
	record.UniqueNames(names)
	r.asText(len(names))
	columns, formats := make([]infer.Node, len(names)), f.formats.Get()
	err = record.Each(ctx, r, func(batch []record.Record) error {
		// A column at a time, since its cells are alike and the CPU then predicts well.
		for i := range columns {
			for _, row := range batch {
				text := row.Values[i].Text()
				if !dialect.Trim {
					text = strings.TrimSpace(text)
				}
				columns[i].AddText(text, formats)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return f.schemaOf(names, func(i int) *record.Type { return columns[i].Type() }), nil
}

func (f *readerFactory) schemaOf(names []string, typeOf func(int) *record.Type) *record.Schema {
	fields := make([]record.Field, len(names))
	for i, name := range names {
		fields[i] = record.Field{Name: name, Type: typeOf(i), Nullable: true}
	}
	return f.latest.Of(fields)
}
