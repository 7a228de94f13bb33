package avro

import (
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"runnel.example/runnel/catalog/internal/avrofile"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
	"runnel.example/runnel/record/recordtest"
)

func ofType(typ string) string {
	return `{"type":"record","name":"r","fields":[{"name":"f","type":` + typ + `}]}`
}

func parsed(t testing.TB, text string) *record.Schema {
	t.Helper()
	s, err := avroschema.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func long(x int64) string { return string(binary.AppendVarint(nil, x)) }

// container makes a file of one block, which is stored as it is given.
func container(schema, codec string, count int64, block string) string {
	h := avrofile.Header{Metadata: map[string]string{avrofile.SchemaKey: schema, avrofile.CodecKey: codec}}
	return string(h.Append(nil)) + long(count) + long(int64(len(block))) + block + string(h.Marker[:])
}

func bareReader(t testing.TB, more ...string) record.ReaderFactory {
	return recordtest.Reader(t, Reader, append(more, "Schema Access Strategy", "schema-text-property")...)
}

func bareWriter(t testing.TB) record.WriterFactory {
	return recordtest.Writer(t, RecordSetWriter, "Schema Write Strategy", "full-schema-attribute")
}

func TestRoundTrip(t *testing.T) {
	check := func(name string, w record.WriterFactory, r record.ReaderFactory) {
		t.Run(name, func(t *testing.T) {
			recordtest.RoundTrip(t, recordtest.Shape{}, func(*record.Schema) (record.WriterFactory, record.ReaderFactory) { return w, r })
		})
	}
	for name := range codecNames {
		check(name, recordtest.Writer(t, RecordSetWriter, "Compression Format", name), recordtest.Reader(t, Reader))
	}
	check("bare", bareWriter(t), bareReader(t))
	check("uncached and unbatched", bareWriter(t), bareReader(t, "Fast Reader Enabled", "false", "Cache Size", "0"))
}

func TestAnArrayOrAMapWithANullIsWrittenInItsOwnType(t *testing.T) {
	list := record.Array([]record.Value{record.Int(1), record.Null()})
	for _, v := range []record.Value{
		list,
		record.Array([]record.Value{record.Array([]record.Value{record.Long(1)}), list}),
		record.Array([]record.Value{record.Int(1), record.String("x"), record.Null()}),
		record.Map([]record.Entry{{Key: "a", Value: list}, {Key: "b", Value: record.Null()}}),
	} {
		s := record.NewSchema(record.Field{Name: "f", Type: record.TypeOf(v)})
		want := []record.Record{{Schema: s, Values: []record.Value{v}}}
		in, err := recordtest.WriteAll(recordtest.Writer(t, RecordSetWriter), s, want)
		if err != nil {
			t.Fatalf("%s: %v", v, err)
		}
		read, got, err := recordtest.ReadAll(recordtest.Reader(t, Reader), in, record.ReadOptions{})
		if err != nil || recordtest.Lines(got) != recordtest.Lines(want) || !read.Equal(s) {
			t.Errorf("%s came back as %s, %v", v, recordtest.Lines(got), err)
		}
	}
}

func TestBareRecordsLargerThanTheWindow(t *testing.T) {
	text := strings.Repeat("é", 3*windowSize)
	in := recordtest.NewInput(strings.Repeat("\x02a"+long(int64(len(text)))+text, 3), "avro.schema", ofType(`"string"`))
	_, got, err := recordtest.ReadAll(bareReader(t), in, record.ReadOptions{})
	if err != nil || len(got) != 6 || got[4].Values[0].Text() != "a" || got[5].Values[0].Text() != text {
		t.Errorf("%d records, %v", len(got), err)
	}
}

func TestOnlyLeavesOtherFieldsMissing(t *testing.T) {
	writer, reader := bareWriter(t), bareReader(t)
	rapid.Check(t, func(t *rapid.T) {
		s := recordtest.Shape{}.Schema(t)
		want, last := recordtest.Shape{}.Records(t, s), len(s.Fields)-1
		in, _ := recordtest.WriteAll(writer, s, want)
		_, got, err := recordtest.ReadAll(reader, in, record.ReadOptions{Only: func(name string) bool { return name == s.Fields[last].Name }})
		for _, r := range want {
			clear(r.Values[:last])
		}
		if err != nil || recordtest.Lines(got) != recordtest.Lines(want) {
			t.Fatalf("got %s, want %s: %v", recordtest.Lines(got), recordtest.Lines(want), err)
		}
	})
}

const (
	money  = `{"type":"bytes","logicalType":"decimal","precision":20,"scale":2}`
	shapes = `[{"type":"record","name":"circle","fields":[{"name":"x","type":"int"},{"name":"radius","type":"int"}]},
		{"type":"record","name":"point","fields":[{"name":"x","type":"int"}]}]`
)

func TestValuesAreConvertedOrRefused(t *testing.T) {
	text := record.String
	point := record.Record{Schema: record.NewSchema(record.Field{Name: "x", Type: record.KindLong.Type()}), Values: []record.Value{record.Long(1)}}
	for _, c := range []struct {
		typ   string
		value record.Value
		want  string
	}{
		{money, text("123456789012345678.91"), "decimal 123456789012345678.91"},
		{money, record.Double(-1.5), "decimal -1.50"},
		{money, text("0.001"), "more than 2 digits after the point"},
		{money, text("1234567890123456789"), "too large for decimal(20,2)"},
		{`{"type":"fixed","name":"x","size":12,"logicalType":"decimal","precision":9,"scale":3}`, text("-0.128"), "decimal -0.128"},
		{`{"type":"fixed","name":"x","size":2}`, text("abc"), "it has 3 bytes"},
		{`{"type":"fixed","name":"x","size":16,"logicalType":"uuid"}`, text("00112233-4455-6677-8899-AABBCCDDEEFF"), "uuid 00112233-4455-6677-8899-aabbccddeeff"},
		{`"int"`, record.Long(1 << 40), "out of range"},
		{`"long"`, record.Double(7.9), `record 1: field "f": the double 7.9 cannot be read as long`},
		{`"int"`, record.Null(), "the schema requires one"},
		{`"int","default":3`, record.Null(), "int 3"},
		{`["int","null"],"default":3`, record.Value{}, "int 3"},
		{`["int","null"],"default":3`, record.Null(), "null "},
		{`["null","int"]`, text(" "), "null "},
		{`"null"`, text("x"), "allows only null"},
		{`["int","string"]`, record.Long(5), "int 5"},
		{`["int","string"]`, record.Long(1 << 40), "string 1099511627776"},
		{`["int","boolean"]`, text("x"), "cannot be written as int or boolean"},
		{`{"type":"enum","name":"e","symbols":["A"]}`, record.Textual(record.KindEnum, "B"), "none of A"},
		{`{"type":"int","logicalType":"date"}`, text("2024-02-29"), "date "},
		{`{"type":"long","logicalType":"local-timestamp-micros"}`, record.LocalTimestamp(time.Unix(1, 2000).UTC()), "long 1000002"},
		{`{"type":"array","items":"int"}`, record.Array([]record.Value{text("1"), record.Null()}), `field "f[1]": it has no value`},
		{`{"type":"map","values":"string"}`, record.Nested(&point), "map {x=1}"},
		{shapes, record.Nested(&point), "record MapRecord[{x=1}]"},
	} {
		own := record.NewSchema(record.Field{Name: "f", Type: record.TypeOf(c.value), Nullable: true})
		in, err := recordtest.WriteAll(bareWriter(t), parsed(t, ofType(c.typ)), []record.Record{{Schema: own, Values: []record.Value{c.value}}})
		var records []record.Record
		if err == nil {
			_, records, err = recordtest.ReadAll(bareReader(t), in, record.ReadOptions{})
		}
		var got string
		if err != nil {
			got = err.Error()
		} else if v := records[0].Values[0]; len(records) == 1 {
			got = v.Kind().String() + " " + v.String()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s as %s: got %s, want %s", c.value, c.typ, got, c.want)
		}
	}
}

func TestBadInputIsMalformed(t *testing.T) {
	texts, ints := ofType(`"string"`), ofType(`"int"`)
	good := container(texts, "null", 2, "\x02a\x02b")
	for _, c := range []struct{ schema, content, want string }{
		{"", "id,name\n", "change Schema Access Strategy"},
		{"", "", "not an Avro container"},
		{"", good[:20], "cut short"},
		{"", good[:len(good)-1], "cut short"},
		{"", good[:len(good)-1] + "x", "damaged"},
		{"", container(texts, "null", 3, "\x02a\x02b"), `record 3: field "f": the data ends`},
		{"", container(texts, "null", 1, "\x02a\x02b"), "data after its last record"},
		{"", container(`"int"`, "null", 1, "\x02"), "must be that of a record"},
		{"", container(texts, "lzo", 1, "\x00"), `unknown codec "lzo"`},
		{"", container(texts, "snappy", 1, "\x01\x00\x00abcd"), "checksum is wrong"},
		{"", container(texts, "deflate", 1, ""), "cannot be decompressed"},
		{"", container(texts, "xz", 1, ""), "cannot be decompressed"},
		{"", container(`{"type":"record","name":"r","fields":[]}`, "null", 1<<60, ""), "far more values"},
		{ints, good, "differs from the one given"},
		{texts, "\x02a\x06ab", `record 2: field "f": the data ends before the record does`},
		{texts, "\x02\xff", "not UTF-8"},
		{texts, "\x01", "negative"},
		{ints, long(1 << 31), "too large for an int"},
		{ints, strings.Repeat("\xff", 11), "longer than ten bytes"},
		{ofType(`"boolean"`), "\x02", "not a boolean"},
		{ofType(`"null"`), "x", "the schema's records have none"},
		{ofType(`["null","int"]`), "\x04", "no choice number 2"},
		{ofType(`{"type":"map","values":"null"}`), "\x04\x02k\x02k\x00", `the key "k" twice`},
		{ofType(`{"type":"array","items":"null"}`), long(1 << 40), "more than 16777216 values"},
		{ofType(`{"type":"array","items":"null"}`), long(1 << 23), "far more values"},
		{ofType(`"r"`), "\x00", "nests more than 1000 deep"},
	} {
		reader := bareReader(t)
		if c.schema == "" {
			reader = recordtest.Reader(t, Reader)
		}
		r, err := reader.NewReader(t.Context(), recordtest.NewInput(c.content, "avro.schema", c.schema), record.ReadOptions{})
		for err == nil {
			_, err = r.Next()
		}
		if !errors.As(err, new(*record.Malformed)) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %s", c.content, err, c.want)
		}
	}
}

func TestConformanceFiles(t *testing.T) {
	read := func(path, schemaPath string) ([]record.Record, error) {
		in, reader := recordtest.ReadFile(t, path), recordtest.Reader(t, Reader)
		if schema, err := os.ReadFile(schemaPath); err == nil {
			in.Attributes, reader = map[string]string{"avro.schema": string(schema)}, bareReader(t)
		}
		_, records, err := recordtest.ReadAll(reader, in, record.ReadOptions{})
		return records, err
	}
	for _, path := range recordtest.SharedFiles(t, "avro/*.avsc") {
		parsed(t, string(recordtest.ReadFile(t, path).Content))
	}
	for _, path := range recordtest.SharedFiles(t, "avro/*.avro") {
		name := strings.TrimSuffix(path, ".avro")
		// The schema of data.avro is a union, which NiFi's reader refuses too.
		if records, err := read(path, name+".avsc"); (err != nil || records == nil) != (filepath.Base(name) == "data") {
			t.Errorf("%s: %d records, %v", path, len(records), err)
		}
		if filepath.Base(name) == "schemaless_simple_record" {
			if _, err := read(path, name+"_extra_field.avsc"); err == nil {
				t.Error("a record that lacks a field was read")
			}
		}
	}
}

func FuzzReader(f *testing.F) {
	for codec := range codecNames {
		in, _ := recordtest.WriteAll(recordtest.Writer(f, RecordSetWriter, "Compression Format", codec), parsed(f, everyType), sample(f))
		f.Add(in.Content)
	}
	in, _ := recordtest.WriteAll(bareWriter(f), parsed(f, everyType), sample(f))
	f.Add(in.Content)
	embedded, bare, writer := recordtest.Reader(f, Reader), bareReader(f), recordtest.Writer(f, RecordSetWriter)
	f.Fuzz(func(t *testing.T, data []byte) {
		reader := bare
		if strings.HasPrefix(string(data), avrofile.Magic) {
			reader = embedded
		}
		s, records, err := recordtest.ReadAll(reader, recordtest.NewInput(data, "avro.schema", everyType), record.ReadOptions{})
		if err != nil {
			return
		}
		// A decimal may be read that is larger than its type, and is then not written.
		if in, err := recordtest.WriteAll(writer, s, records); err == nil {
			if _, again, err := recordtest.ReadAll(embedded, in, record.ReadOptions{}); err != nil || recordtest.Lines(again) != recordtest.Lines(records) {
				t.Errorf("%s came back as %s: %v", recordtest.Lines(records), recordtest.Lines(again), err)
			}
		}
	})
}
