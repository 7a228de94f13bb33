package jsonrecord

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"testing"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/avroschema"
	"runnel.example/runnel/record/recordtest"
)

// logLines returns lines of 12 fields and about 250 bytes.
func logLines(count int) *recordtest.Input {
	var out []byte
	for i := range count {
		out = fmt.Appendf(out, `{"id":%d,"time":%d,"level":"INFO","host":"web-%02d.example.org","service":"checkout","user":"user%d","status":%d,`+
			`"bytes":%d,"seconds":%d.%d5,"cached":%t,"path":"/orders/%d/lines","message":"the request was served in time"}`+"\n",
			i, 1_700_000_000_000+i, i%40, i%9973, 200+i%5, i*37%100_000, i%90, i%10, i%3 == 0, i)
	}
	return recordtest.NewInput(out)
}

func readAll(tb testing.TB, from record.ReaderFactory, in record.Input, opts record.ReadOptions) {
	r, err := from.NewReader(ctx, in, opts)
	if err != nil {
		tb.Fatal(err)
	}
	defer r.Close()
	for _, err := range record.Batches(r) {
		if err != nil {
			tb.Fatal(err)
		}
	}
}

func perRecord(b *testing.B, count int, work func()) {
	b.ReportAllocs()
	for b.Loop() {
		work()
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count), "ns/record")
}

func TestNoAllocationForEachRecord(t *testing.T) {
	const count = 5000
	in, reader, out := logLines(count), recordtest.Reader(t, JsonTreeReader), new(bytes.Buffer)
	for _, handling := range []string{copyInput, rewriteInput} {
		writer := recordtest.Writer(t, JsonRecordSetWriter, "Serialized JSON Input Handling", handling)
		if n := testing.AllocsPerRun(2, func() {
			if out.Reset(); convert(reader, writer, in, out) != nil {
				t.Fatal("cannot convert")
			}
		}); n > count/10 {
			t.Errorf("%s: %v allocations", handling, n)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	const count = 20_000
	in, inferring := logLines(count), recordtest.Reader(b, JsonTreeReader)
	schema, _, _ := recordtest.ReadAll(inferring, logLines(1), record.ReadOptions{})
	given := []string{"Schema Access Strategy", "schema-text-property", "Schema Text", avroschema.Text(schema)}
	run := func(name string, from record.ReaderFactory, in record.Input, opts record.ReadOptions) {
		b.Run(name, func(b *testing.B) { perRecord(b, count, func() { readAll(b, from, in, opts) }) })
	}
	run("given", recordtest.Reader(b, JsonTreeReader, given...), in, record.ReadOptions{})
	run("one field", recordtest.Reader(b, JsonTreeReader, given...), in, record.ReadOptions{Only: func(name string) bool { return name == "level" }})
	run("inferred", inferring, in, record.ReadOptions{})
	run("lenient", recordtest.Reader(b, JsonTreeReader, slices.Concat(given, leniently)...), in, record.ReadOptions{})
	run("paths", recordtest.Reader(b, JsonPathReader, append(given, "id", "$.id", "level", "$.level", "path", "$.path")...), in, record.ReadOptions{})
	run("yaml", recordtest.Reader(b, YamlTreeReader, given...), recordtest.NewInput(bytes.ReplaceAll(in.Content, []byte("\n"), []byte("\n---\n"))), record.ReadOptions{})
}

func BenchmarkWrite(b *testing.B) {
	schema, batch, _ := recordtest.ReadAll(recordtest.Reader(b, JsonTreeReader), logLines(record.BatchSize), record.ReadOptions{})
	w, _ := recordtest.Writer(b, JsonRecordSetWriter).NewWriter(ctx, io.Discard, nil, schema, record.WriteOptions{})
	perRecord(b, len(batch), func() {
		if err := w.Write(batch); err != nil {
			b.Fatal(err)
		}
	})
}

func BenchmarkConvert(b *testing.B) {
	for _, count := range []int{1, 20_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			in, from, to, out := logLines(count), recordtest.Reader(b, JsonTreeReader), recordtest.Writer(b, JsonRecordSetWriter), new(bytes.Buffer)
			perRecord(b, count, func() {
				if out.Reset(); convert(from, to, in, out) != nil {
					b.Fatal("cannot convert")
				}
			})
		})
	}
}
