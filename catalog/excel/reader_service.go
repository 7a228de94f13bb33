package excel

import (
	"context"
	"math"

	"runnel.example/runnel/catalog/internal/infer"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
)

// standardRows is how many rows NiFi infers types from, by default.
const standardRows = 10

var (
	fromHeader = component.Choice{Value: "Use Starting Row", Doc: "Takes the names from each sheet's first row, and infers the types from the rows below."}
	firstRows  = component.Choice{Value: "STANDARD", Label: "Standard", Doc: "The first 10. A later value that does not fit fails the FlowFile."}
	allRows    = component.Choice{Value: "ALL", Label: "All Rows", Doc: "All, which are then read twice."}
)

const readerDetails = `Each row that has a value gives a record. Empty rows are skipped, and an empty cell is null.

| Schema Access Strategy | Fields |
| --- | --- |
| Use Starting Row | The first row with values, from Starting Row on, names them. A repeated name gets a number (` + "`qty`, `qty_1`), and a column with no name is `column_0`" + ` and so on. Later sheets' columns are found by name. |
| Infer Schema | ` + "`column_0`, `column_1`" + ` and so on. Every row is data. |
| A given schema | Its fields take the columns in order, from A. Further columns are left out. Set Starting Row to the row below the header. |

| Cell | Inferred type | In a string field |
| --- | --- | --- |
| A number | long if all are whole, otherwise double | Plain digits: ` + "`44700900123`" + `. Its number format is not applied. |
| A number formatted as a date or a time, counted from 1900 or 1904 | date, time or timestamp, to the millisecond and in no zone | By Date Format, Time Format or Timestamp Format, or else ISO 8601 |
| A length of time of a day or more | string | ` + "`36:00:00`" + ` |
| Text | string, or a date if it follows one of those formats | As it is |
| A formula | That of its stored value; a number is a double | Its stored value |
| An error | string | ` + "`#DIV/0!`" + ` |

Formulas are not calculated. A library may store no value for one, which fails the FlowFile, or a placeholder such as 0, which is read.

These fail the FlowFile too, with the sheet, the cell and what to change:

| Content | What helps |
| --- | --- |
| A title above the header, or a value beyond the header's last column | Starting Row |
| The names of a given schema's fields where a record should be | Starting Row |
| A value that does not fit the type inferred from the first 10 rows | Row Evaluation Strategy |
| A sheet with a column that the first lacks | Required Sheets |
| A number with no date format in a date field | A date format on the cell |

` + limitsDetails

// Reader reads each row of a workbook as a record.
var Reader = component.Service("org.apache.nifi.excel.ExcelReader", "Reads each row of an Excel workbook as a record.",
	func(s *component.Spec) record.ReaderFactory {
		s.Provides(service.RecordReaderAPI)
		s.Tags("excel", "spreadsheet", "xlsx", "xls", "record", "reader", "parse")
		s.Details(readerDetails)
		f := &readerFactory{opener: opener{spec: s}, access: recordio.DeclareSchemaAccess(s, fromHeader.Value, fromHeader, infer.Strategy)}
		f.declareFileType()
		f.declareProtection()
		f.firstRow = component.Expr(s, "Starting Row", component.PositiveInt, "The number of the first row to read in each sheet. With Use Starting Row, it is the header.").
			Default("1")
		f.evaluation = component.Prop(s, "Row Evaluation Strategy", component.Choices(firstRows, allRows), "Which rows the types are inferred from.").
			Default(firstRows.Value).When(f.access.Strategy(), fromHeader.Value)
		f.sheets = component.Expr(s, "Required Sheets", component.String, "The names of the sheets to read, in that order, with commas between them. The default is all, hidden ones included.").
			Optional()
		f.formats = recordio.DeclareFormats(s)
		return f
	}).In(bundle)

type readerFactory struct {
	opener
	access     *recordio.SchemaAccess
	firstRow   *component.Expression[int]
	evaluation *component.Property[string]
	sheets     *component.Expression[string]
	formats    *recordio.Formats
	latest     infer.Latest
}

// Sheets makes it a [record.Workbook].
func (f *readerFactory) Sheets(ctx context.Context, in record.Input) ([]string, error) {
	book, err := f.open(ctx, in)
	if err != nil {
		return nil, err
	}
	defer book.Close()
	return book.Sheets(), nil
}

func (f *readerFactory) NewReader(ctx context.Context, in record.Input, opts record.ReadOptions) (record.Reader, error) {
	schema, err := f.access.Schema(ctx, in, in.Open())
	if err != nil {
		return nil, err
	}
	t, err := f.table(ctx, in)
	if err != nil {
		return nil, err
	}
	c := converter{Fit: recordio.Fit{Formats: f.formats.Get(), Options: opts}, inferred: schema == nil}
	c.Formats.Typed = true
	if c.inferred {
		if schema, err = f.infer(ctx, t, &c.Fit); err != nil {
			t.book.Close()
			return nil, err
		}
	}
	return newReader(ctx, t, schema, c), nil
}

func (f *readerFactory) table(ctx context.Context, in record.Input) (t table, err error) {
	t.hasHeader = f.access.Strategy().Get() == fromHeader.Value
	if t.firstRow, err = f.firstRow.Eval(in); err != nil {
		return t, err
	}
	wanted, err := f.sheets.Eval(in)
	if err != nil {
		return t, err
	}
	if t.book, err = f.open(ctx, in); err != nil {
		return t, err
	}
	if t.sheets, err = sheetsNamed(t.book.Sheets(), wanted); err != nil {
		t.book.Close()
		return t, &record.Malformed{Err: err}
	}
	return t, nil
}

// infer reads a copy of a table that has not been started.
func (f *readerFactory) infer(ctx context.Context, t table, fit *recordio.Fit) (*record.Schema, error) {
	rows := math.MaxInt - 1
	if f.evaluation.Get() == firstRows.Value {
		rows = standardRows
	}
	fields, err := inferFields(ctx, &t, rows, fit.Formats, fit.Options.KeepUnknown && fit.Options.KeepUnfit)
	if err != nil {
		return nil, err
	}
	return f.latest.Of(fields), nil
}
