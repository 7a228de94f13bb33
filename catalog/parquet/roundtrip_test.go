package parquet

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
	"runnel.example/runnel/record/recordtest"
)

func schemaOf(t testing.TB, fields string) *record.Schema {
	t.Helper()
	s, err := avroschema.Parse(`{"type":"record","name":"r","fields":[` + fields + `]}`)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func write(t testing.TB, records []record.Record, properties ...string) *recordtest.Input {
	t.Helper()
	in, err := recordtest.WriteAll(recordtest.Writer(t, RecordSetWriter, properties...), records[0].Schema, records)
	if err != nil {
		t.Fatal(err)
	}
	return in
}

func read(t testing.TB, in *recordtest.Input) ([]record.Record, error) {
	_, got, err := recordtest.ReadAll(recordtest.Reader(t, Reader), in, record.ReadOptions{})
	return got, err
}

// orders returns flat records of twelve nullable fields, some of which repeat their values.
func orders(t testing.TB, count int) []record.Record {
	var fields []string
	for i, kind := range []string{
		`"long"`, `"string"`, `"string"`, `"string"`, `"int"`, `"double"`, `"float"`, `"boolean"`,
		`{"type":"bytes","logicalType":"decimal","precision":12,"scale":2}`,
		`{"type":"long","logicalType":"timestamp-millis"}`, `{"type":"int","logicalType":"date"}`, `"string"`,
	} {
		fields = append(fields, fmt.Sprintf(`{"name":"f%d","type":["null",%s]}`, i, kind))
	}
	s, all := schemaOf(t, strings.Join(fields, ",")), make([]record.Record, count)
	for i := range all {
		all[i] = record.Record{Schema: s, Values: []record.Value{
			record.Long(int64(i) * 0x1E3779B97F4A7C15), record.String(fmt.Sprintf("user%d@example.com", i)), record.String(fmt.Sprint("city", i%50)), record.String("paid"),
			record.Int(int32(i%1000 - 500)), record.Double(float64(i) / 8), record.Float(float32(i % 7)), record.Bool(i%3 == 0),
			record.Textual(record.KindDecimal, fmt.Sprintf("%d.25", i-9)), record.Timestamp(time.Unix(1.7e9+int64(i), 0)), record.Date(int64(i / 100)), record.Null(),
		}}
	}
	return all
}

func TestRoundTrip(t *testing.T) {
	reader := recordtest.Reader(t, Reader)
	for _, properties := range [][]string{
		{},
		{oldListStructure, "false", "Enable Dictionary Encoding", "false", "Cache Size", "0"},
		{"Writer Version", version2, "Page Size", "200 B", "Dictionary Page Size", "30 B", "Row Group Size", "50 KB", "Compression Type", "SNAPPY"},
	} {
		t.Run(strings.Join(properties, " "), func(t *testing.T) {
			writer := recordtest.Writer(t, RecordSetWriter, properties...)
			recordtest.RoundTrip(t, recordtest.Shape{}, func(*record.Schema) (record.WriterFactory, record.ReaderFactory) { return writer, reader })
		})
	}
}

func TestEveryCodecAndVersionOverManyPages(t *testing.T) {
	want := orders(t, 5000)
	for codec := range codecs {
		for _, version := range []string{"PARQUET_1_0", version2} {
			got, err := read(t, write(t, want, "Compression Type", codec, "Writer Version", version, "Page Size", "9 KB", "Dictionary Page Size", "3 KB", "Row Group Size", "200 KB"))
			if err != nil || len(got) != len(want) {
				t.Fatalf("%s, %s: %d records, %v", codec, version, len(got), err)
			}
			for i := range got {
				if !got[i].Equal(want[i]) {
					t.Fatalf("%s, %s: got %swant %s", codec, version, recordtest.Lines(got[i:i+1]), recordtest.Lines(want[i:i+1]))
				}
			}
		}
	}
}

func TestOnlyLeavesOtherFieldsMissing(t *testing.T) {
	writer, reader := recordtest.Writer(t, RecordSetWriter), recordtest.Reader(t, Reader)
	rapid.Check(t, func(t *rapid.T) {
		s := recordtest.Shape{}.Schema(t)
		want, wanted := recordtest.Shape{}.Records(t, s), rapid.IntRange(-1, len(s.Fields)-1).Draw(t, "wanted")
		in, err := recordtest.WriteAll(writer, s, want)
		if err != nil {
			t.Fatal(err)
		}
		_, got, err := recordtest.ReadAll(reader, in, record.ReadOptions{Only: func(name string) bool { return s.Index(name) == wanted }})
		if err != nil || len(got) != len(want) {
			t.Fatalf("%d of %d records, %v", len(got), len(want), err)
		}
		for i, r := range got {
			for at, v := range r.Values {
				if at == wanted && !v.Equal(want[i].Values[at]) || at != wanted && v.Kind() != record.KindMissing {
					t.Fatalf("field %d of record %d is %s", at, i, v)
				}
			}
		}
	})
}

func TestValuesAreConvertedOrRefused(t *testing.T) {
	text, list := record.String, func(v ...record.Value) record.Value { return record.Array(v) }
	const (
		money   = `{"type":"bytes","logicalType":"decimal","precision":20,"scale":2}`
		nanos   = `{"type":"long","logicalType":"timestamp-nanos"}`
		gaps    = `{"type":"array","items":["null","int"]}`
		twelve  = `{"type":"fixed","name":"x","size":12}`
		choices = `["null","int","string",{"type":"array","items":"long"}]`
	)
	instant := record.Timestamp(time.Unix(-1, 123456789))
	for _, c := range []struct {
		avro       string
		value      record.Value
		want       string
		properties []string
	}{
		{money, text("123456789012345678.91"), "decimal 123456789012345678.91", nil},
		{money, text("1.234"), "more than 2 digits after the point", nil},
		{`{"type":"fixed","name":"x","size":16,"logicalType":"decimal","precision":38,"scale":3}`, text("-0.128"), "decimal -0.128", nil},
		{`"long"`, record.Double(7.9), `record 1: field "f": the double 7.9 cannot be read as long`, nil},
		{`"double"`, record.Double(math.Inf(-1)), "double -Infinity", nil},
		{`"int"`, record.Null(), "the schema requires one", nil},
		{`"int","default":3`, record.Null(), "int 3", nil},
		{`["null","int"]`, text(" "), "null ", nil},
		{`{"type":"enum","name":"e","symbols":["a"]}`, text("b"), "none of a", nil},
		{`{"type":"long","logicalType":"local-timestamp-millis"}`, record.LocalTimestamp(time.Unix(5, 0).UTC()), "long 5000", nil},
		{nanos, instant, "timestamp " + instant.String(), nil},
		{nanos, instant, "timestamp " + instant.String(), []string{"INT96 Fields", "g, f"}},
		{twelve, text("abcdefghijkl"), "bytes ", []string{"INT96 Fields", "f"}},
		{twelve, text("abc"), "it has 3 bytes", nil},
		{`"int"`, record.Int(1), "must be a timestamp or a fixed type of 12 bytes", []string{"INT96 Fields", "f"}},
		{gaps, list(record.Int(1), record.Null()), `field "f[1]": it is null, which the old structure of lists cannot hold: set Avro Write Old`, nil},
		{gaps, list(record.Int(1), record.Null()), "array [1, null]", []string{oldListStructure, "false"}},
		{choices, text("7"), "string 7", nil},
		{choices, list(record.Int(1)), "array [1]", nil},
		{choices, record.Null(), "null ", nil},
		{`"null"},{"name":"g","default":1,"type":"int"`, record.Null(), "null ", nil},
		{`["null","r"]`, record.Null(), "holds itself", nil},
		{`{"type":"record","name":"e","fields":[]}`, record.Null(), `field "f": Parquet cannot store a record that has no fields`, nil},
	} {
		own := record.NewSchema(record.Field{Name: "f", Type: record.TypeOf(c.value), Nullable: true})
		in, err := recordtest.WriteAll(recordtest.Writer(t, RecordSetWriter, c.properties...), schemaOf(t, `{"name":"f","type":`+c.avro+`}`),
			[]record.Record{{Schema: own, Values: []record.Value{c.value}}})
		got := fmt.Sprint(err)
		if err == nil {
			records, err := read(t, in)
			if err != nil {
				t.Fatalf("%s: %v", c.avro, err)
			}
			got = fmt.Sprintf("%s %s", records[0].Values[0].Kind(), records[0].Values[0])
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s as %s: got %q, want %q", c.value, c.avro, got, c.want)
		}
	}
}

func TestATimeKeepsItsNanoseconds(t *testing.T) {
	writer := recordtest.Writer(t, RecordSetWriter)
	// Avro spells both schemas alike.
	for _, v := range []record.Value{record.Time(123456000), record.Time(123456789)} {
		s := record.NewSchema(record.Field{Name: "f", Type: record.TypeOf(v)})
		in, err := recordtest.WriteAll(writer, s, []record.Record{{Schema: s, Values: []record.Value{v}}})
		if err != nil {
			t.Fatal(err)
		}
		if got, err := read(t, in); err != nil || !got[0].Values[0].Equal(v) {
			t.Errorf("%s came back as %s, %v", v, recordtest.Lines(got), err)
		}
	}
}
