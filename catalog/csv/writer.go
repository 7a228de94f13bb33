package csv

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"
	"unsafe"

	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/catalog/internal/csvtext"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
)

const writerDetails = "A nested record is written as JSON. Arrays and maps are written as NiFi prints them: `[a, b]` and `{k=v}`. " +
	"A record whose values are all null starts with `\"\"`, so that it is not taken for a blank row.\n\n" +
	"In the format Microsoft Excel, text that starts with `=`, `@`, `+` or `-` and is not a plain number gets an apostrophe before it, " +
	"so that a spreadsheet does not run it as a formula. No other format does this.\n\n" +
	"A character that the Character Set lacks fails the FlowFile."

// CSVRecordSetWriter writes each record as a row of CSV.
var CSVRecordSetWriter = component.Service("org.apache.nifi.csv.CSVRecordSetWriter", "Writes each record as a row of CSV.",
	func(s *component.Spec) record.WriterFactory {
		s.Provides(service.RecordWriterAPI)
		s.Tags("csv", "tsv", "record", "writer", "delimited")
		s.Details(writerDetails)
		f := &writerFactory{SchemaWrite: recordio.DeclareSchemaWrite(s), formats: recordio.DeclareFormats(s)}
		var library, quoting *component.Property[string]
		var trailing *component.Property[bool]
		f.declareFormat(s, func(d *csvtext.Dialect) {
			if d.Sparing = library.Get() == fastCSV.Value; quoting.IsSet() {
				d.Quoting, d.TrailingSeparator = csvtext.Quoting(quoting.Get()), trailing.Get()
			}
		})
		library = component.Prop(s, "CSV Writer", component.Choices(commonsCSV, fastCSV),
			"Whose output to match. Apache Commons CSV also quotes a cell that starts with a space, ! or #, or ends with a space.").
			Default(commonsCSV.Value).Formerly("csv-writer")
		f.DeclareSeparator()
		f.header = component.Prop(s, "Include Header Line", component.Bool, "Whether the first row has the names of the fields.").Default("true")
		f.declareCells(s)
		quoting = component.Prop(s, "Quote Mode", component.Choices(
			component.Choice{Value: string(csvtext.QuoteAll), Label: "Quote All Values"},
			component.Choice{Value: string(csvtext.QuoteMinimal), Label: "Quote Minimal", Doc: "Those that need it."},
			component.Choice{Value: string(csvtext.QuoteNonNumeric), Label: "Quote Non-Numeric Values"},
			component.Choice{Value: string(csvtext.QuoteNone), Label: "Do Not Quote Values", Doc: "Separators and line breaks are escaped instead."},
		), "Which cells are written in quotes.").Default(string(csvtext.QuoteMinimal)).When(f.Format, csvtext.Custom)
		f.declareRecordSeparator(s, "What is written after each row.")
		trailing = component.Prop(s, "Include Trailing Delimiter", component.Bool, "Whether the Value Separator is written after the last cell too.").
			Default("false").When(f.Format, csvtext.Custom)
		f.declareCharset(s)
		return f
	}).In(bundle)

type writerFactory struct {
	*recordio.SchemaWrite
	spelling
	formats *recordio.Formats
	header  *component.Property[bool]
	// latest is the printer that was last used.
	latest atomic.Pointer[csvtext.Printer]
}

func (f *writerFactory) NewWriter(ctx context.Context, out io.Writer, attributes expression.Attributes, s *record.Schema, opts record.WriteOptions) (record.Writer, error) {
	dialect, err := f.Dialect(attributes)
	if err != nil {
		return nil, err
	}
	printer := f.latest.Load()
	if printer == nil || printer.Dialect != *dialect {
		printer = csvtext.NewPrinter(dialect)
		f.latest.Store(printer)
	}
	prefix, described, err := f.Describe(ctx, s)
	if err == nil && prefix != nil {
		_, err = out.Write(prefix)
	}
	if err != nil {
		return nil, err
	}
	w := &writer{printer: printer, out: out, aligner: record.Aligner{Schema: s, Formats: f.formats.Get()}, header: f.header.Get()}
	if w.raw = opts.Raw != nil; w.raw {
		w.aligner.Schema = opts.Raw
	}
	w.written = record.Written{MIMEType: "text/csv", Attributes: described}
	if characters := f.charset.Get(); !characters.Native {
		w.encoder = characters.Writer(out)
		w.out = w.encoder
	}
	return w, nil
}

// writer holds a buffer only during a call, so that thousands may be open at once.
type writer struct {
	printer *csvtext.Printer
	out     io.Writer
	encoder io.WriteCloser
	aligner record.Aligner
	raw     bool
	// header says that it is still to be written.
	header  bool
	written record.Written
}

type buffers struct{ rows, cell []byte }

var spareBuffers = sync.Pool{New: func() any { return new(buffers) }}

const flushSize = 128 << 10

func (w *writer) Write(batch []record.Record) (err error) {
	b := spareBuffers.Get().(*buffers)
	defer spareBuffers.Put(b)
	if b.rows = b.rows[:0]; w.header && len(w.aligner.Schema.Fields) > 0 {
		w.header = false
		w.appendHeader(b)
	}
	for _, r := range batch {
		w.written.Count++
		var values []record.Value
		if w.raw {
			values = w.aligner.Place(r)
		} else {
			values, err = w.aligner.Align(r)
		}
		if err == nil {
			err = w.appendRow(b, values)
		}
		if err != nil {
			return &record.Malformed{Record: w.written.Count, Err: err}
		}
		// An encoder gets one row at a time, so that what it refuses has a number.
		if len(b.rows) >= flushSize || w.encoder != nil {
			if err := w.flush(b); err != nil {
				return err
			}
		}
	}
	return w.flush(b)
}

func (w *writer) flush(b *buffers) error {
	if len(b.rows) == 0 {
		return nil
	}
	_, err := w.out.Write(b.rows)
	if b.rows = b.rows[:0]; errors.Is(err, charset.ErrLacking) {
		return &record.Malformed{Record: w.written.Count, Err: err}
	}
	return err
}

func (w *writer) appendHeader(b *buffers) {
	for i, field := range w.aligner.Schema.Fields {
		if i > 0 {
			b.rows = append(b.rows, w.printer.Separator...)
		}
		b.rows = w.printer.AppendText(b.rows, field.Name, i == 0)
	}
	b.rows = w.endRow(b.rows)
}

var errNotText = errors.New("its bytes are not UTF-8, and CSV holds only text")

func (w *writer) appendRow(b *buffers, values []record.Value) error {
	p, formats, row := w.printer, w.aligner.Formats, b.rows
	for i, v := range values {
		if i > 0 && len(p.Separator) == 1 {
			row = append(row, p.Separator[0])
		} else if i > 0 {
			row = append(row, p.Separator...)
		}
		switch k := v.Kind(); {
		case v.IsNull():
			row = p.AppendNull(row)
		case k.IsNumber() && p.PlainNumbers:
			row = formats.AppendText(row, v)
		case k == record.KindBytes && !utf8.ValidString(v.Text()):
			return record.InField(w.aligner.Schema.Fields[i].Name, errNotText)
		case k.IsText() || k == record.KindBytes:
			row = p.AppendText(row, v.Text(), i == 0)
		default:
			b.cell = formats.AppendText(b.cell[:0], v)
			row = p.Append(row, unsafe.String(unsafe.SliceData(b.cell), len(b.cell)), i == 0, k.IsNumber())
		}
	}
	if separators := (len(values) - 1) * len(p.Separator); len(row)-len(b.rows) == separators && p.Quoting != csvtext.QuoteNone {
		row = append(p.AppendEmpty(b.rows), strings.Repeat(p.Separator, len(values)-1)...)
	}
	b.rows = w.endRow(row)
	return nil
}

func (w *writer) endRow(row []byte) []byte {
	if w.printer.TrailingSeparator {
		row = append(row, w.printer.Separator...)
	}
	return append(row, w.printer.RecordSeparator...)
}

func (w *writer) Finish() (record.Written, error) {
	err := w.Write(nil)
	if err == nil && w.encoder != nil {
		err = w.encoder.Close()
	}
	return w.written, err
}
