package catalog_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"testing"

	"runnel.example/runnel/catalog/avro"
	"runnel.example/runnel/catalog/csv"
	"runnel.example/runnel/catalog/excel"
	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/catalog/logs"
	"runnel.example/runnel/catalog/parquet"
	"runnel.example/runnel/catalog/xml"
	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordtest"
)

// readerCase is a reader and an input that it reads well.
type readerCase struct {
	factory record.ReaderFactory
	in      *recordtest.Input
}

func readerCases(t *testing.T) map[string]readerCase {
	schema := record.NewSchema(record.Field{Name: "id", Type: record.KindInt.Type()}, record.Field{Name: "name", Type: record.KindString.Type()})
	records := make([]record.Record, 3*record.BatchSize)
	for i := range records {
		records[i] = record.Record{Schema: schema, Values: []record.Value{record.Int(int32(i)), record.String(fmt.Sprint("name ", i))}}
	}
	written := func(writer *component.Type, properties ...string) *recordtest.Input {
		in, err := recordtest.WriteAll(recordtest.Writer(t, writer, properties...), schema, records)
		if err != nil {
			t.Fatal(err)
		}
		return in
	}
	lines := func(format string) *recordtest.Input {
		var text []byte
		for i := range records {
			text = fmt.Appendf(text, format+"\n", i)
		}
		return recordtest.NewInput(text)
	}
	reader := func(service *component.Type, properties ...string) record.ReaderFactory {
		return recordtest.Reader(t, service, properties...)
	}
	json := written(jsonrecord.JsonRecordSetWriter)
	return map[string]readerCase{
		"CSV":          {reader(csv.CSVReader), written(csv.CSVRecordSetWriter)},
		"JSON":         {reader(jsonrecord.JsonTreeReader), json},
		"lenient JSON": {reader(jsonrecord.JsonTreeReader, "Parsing Strategy", "LENIENT"), json},
		"JSONPath":     {reader(jsonrecord.JsonPathReader, "id", "$.id", "name", "$.name"), json},
		"YAML":         {reader(jsonrecord.YamlTreeReader), lines("---\nid: %d\nname: [a, b]")},
		"XML":          {reader(xml.Reader, "Expect Records as Array", "true"), written(xml.RecordSetWriter, "Name of Root Tag", "all", "Name of Record Tag", "one")},
		"Avro":         {reader(avro.Reader), written(avro.RecordSetWriter)},
		"bare Avro":    {reader(avro.Reader, "Schema Access Strategy", "schema-text-property"), written(avro.RecordSetWriter, "Schema Write Strategy", "full-schema-attribute")},
		"Parquet":      {reader(parquet.Reader), written(parquet.RecordSetWriter)},
		"XLSX":         {reader(excel.Reader), recordtest.ReadFile(t, "excel/testdata/orders.xlsx")},
		"Grok":         {reader(logs.GrokReader, "Grok Expressions", "^%{INT:id} %{WORD:name}"), lines("%d ann")},
		"syslog":       {reader(logs.SyslogReader), lines("<13>Jan  4 10:00:00 host message %d")},
		"CEF":          {reader(logs.CEFReader), lines("CEF:0|v|p|1|7|name|3|cnt=%d")},
	}
}

var errDisk = errors.New("the disk has failed")

// failing is an input of which only so many bytes can be read in all.
type failing struct {
	*recordtest.Input
	left int
}

func (f *failing) Open() component.Content {
	return failingContent{io.NewSectionReader(f, 0, f.Size())}
}

func (f *failing) ReadAt(p []byte, offset int64) (int, error) {
	allowed := min(len(p), f.left)
	n, err := bytes.NewReader(f.Content).ReadAt(p[:allowed], offset)
	if f.left -= n; allowed < len(p) {
		err = errDisk
	}
	return n, err
}

type failingContent struct{ *io.SectionReader }

func (c failingContent) WriteTo(w io.Writer) (int64, error) { return io.Copy(w, c.SectionReader) }

func TestNoReaderTakesAFailedReadForBadInputOrTheEnd(t *testing.T) {
	for name, c := range readerCases(t) {
		const plenty, steps = 1 << 30, 40
		whole := &failing{c.in, plenty}
		_, want, err := recordtest.ReadAll(c.factory, whole, record.ReadOptions{})
		if err != nil || len(want) == 0 {
			t.Fatalf("%s: %d records, %v", name, len(want), err)
		}
		for step := range steps {
			allowed := (plenty - whole.left) * step / steps
			_, got, err := recordtest.ReadAll(c.factory, &failing{c.in, allowed}, record.ReadOptions{})
			if harmless := err == nil && len(got) == len(want); !harmless && (!errors.Is(err, errDisk) || errors.As(err, new(*record.Malformed))) {
				t.Errorf("%s, failing after %d bytes: %d records and the %T %v", name, allowed, len(got), err, err)
				break
			}
		}
	}
}

func TestReadOptionsChangeNoValueThatFits(t *testing.T) {
	for name, c := range readerCases(t) {
		schema, want, _ := recordtest.ReadAll(c.factory, c.in, record.ReadOptions{})
		_, got, err := recordtest.ReadAll(c.factory, c.in, record.ReadOptions{KeepUnknown: true, KeepUnfit: true})
		if err != nil || !slices.EqualFunc(got, want, record.Record.Equal) {
			t.Errorf("%s: keeping what does not fit gives other records, or %v", name, err)
		}
		for i, field := range schema.Fields {
			only, got, err := recordtest.ReadAll(c.factory, c.in, record.ReadOptions{Only: func(name string) bool { return name == field.Name }})
			sameValue := func(a, b record.Record) bool { return a.Values[i].Equal(b.Values[i]) }
			if err != nil || only != schema || !slices.EqualFunc(got, want, sameValue) {
				t.Errorf("%s: reading only %s gives another schema or other values, or %v", name, field.Name, err)
			}
		}
	}
}
