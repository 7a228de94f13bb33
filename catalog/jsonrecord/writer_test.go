package jsonrecord

import (
	"bufio"
	"bytes"
	"io"
	"strings"
	"testing"

	"runnel.example/runnel/catalog/internal/codec"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordtest"
)

func TestCompressionWithReusedWriters(t *testing.T) {
	reader := recordtest.Reader(t, JsonTreeReader)
	for _, format := range []string{"gzip", "bzip2", "xz-lzma2", "snappy", "snappy framed", "zstd"} {
		writer := recordtest.Writer(t, JsonRecordSetWriter, "Compression Format", format, "Output Grouping", asLines)
		for _, count := range []int{0, 1, 9000, 0} {
			var out bytes.Buffer
			lines := strings.TrimSpace(strings.Repeat("{\"a\":123}\n", count))
			if err := convert(reader, writer, recordtest.NewInput(lines), &out); err != nil || out.Len() == 0 {
				t.Fatalf("%s gave %d bytes, %v", format, out.Len(), err)
			}
			plain, err := codec.Named(format).Decode(bufio.NewReader(&out), nil)
			if err != nil {
				t.Fatal(err)
			}
			if got, err := io.ReadAll(plain); string(got) != lines || err != nil {
				t.Errorf("%d records in %s gave %d bytes, %v", count, format, len(got), err)
			}
		}
	}
}

func TestOnlyUnchangedRecordsAreCopied(t *testing.T) {
	in := recordtest.NewInput(`{"o":{"x":1},"n":1} {"n":2,"o":{"y":2}} {"n":3,"o":{"y":3}} {"o":{"y":4}}`)
	r, err := recordtest.Reader(t, JsonTreeReader).NewReader(ctx, in, record.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	batch, _ := r.Next()
	batch[1].Set("n", record.Int(0))
	batch[2].Get("o").Record().Set("y", record.Int(0))
	out, err := recordtest.WriteAll(recordtest.Writer(t, JsonRecordSetWriter), r.Schema(), batch)
	if want := `[{"o":{"x":1},"n":1},{"o":{"y":2},"n":0},{"o":{"x":null,"y":0},"n":3},{"o":{"y":4}}]`; err != nil || string(out.Content) != want {
		t.Errorf("got %s, %v", out.Content, err)
	}
}

func TestUnfitValuesAreLocated(t *testing.T) {
	schema := record.NewSchema(record.Field{Name: "s", Type: record.KindString.Type()}, record.Field{Name: "a", Type: record.ArrayOf(record.KindInt.Type())})
	for want, values := range map[string][]record.Value{
		`record 2: field "s": ` + errNotUTF8.Error():                                      {record.String("\xff"), {}},
		`record 2: field "a[0]": the double 1.5 cannot be read as int: it has a fraction`: {{}, record.Array([]record.Value{record.Double(1.5)})},
	} {
		_, err := recordtest.WriteAll(recordtest.Writer(t, JsonRecordSetWriter), schema, []record.Record{record.New(schema), {Schema: schema, Values: values}})
		if err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestBareRecordHasNoBrackets(t *testing.T) {
	var out bytes.Buffer
	schema := record.NewSchema(record.Field{Name: "a", Type: record.KindInt.Type()})
	w, err := recordtest.Writer(t, JsonRecordSetWriter).NewWriter(ctx, &out, nil, schema, record.WriteOptions{Bare: true})
	if err != nil || w.Write([]record.Record{record.New(schema)}) != nil {
		t.Fatal("cannot write", err)
	}
	if _, err := w.Finish(); err != nil || out.String() != `{"a":null}` {
		t.Errorf("got %s, %v", &out, err)
	}
}

func TestOldFlowsKeepTheirExponents(t *testing.T) {
	got := JsonRecordSetWriter.CurrentProperties(map[string]string{"suppress-nulls": alwaysSuppress})
	if got["Allow Scientific Notation"] != "true" || got["Suppress Null Values"] != alwaysSuppress || len(got) != 2 {
		t.Errorf("got %v", got)
	}
}
