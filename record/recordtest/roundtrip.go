package recordtest

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"runnel.example/runnel/record"
)

// RoundTrip checks a writer and a reader against each other, with random schemas and
// records: what is written is read back equal, however it is cut into batches, and the
// writer counts the records and leaves them unchanged. pair is called for each schema.
func RoundTrip(t *testing.T, shape Shape, pair func(s *record.Schema) (record.WriterFactory, record.ReaderFactory)) {
	t.Helper()
	rapid.Check(t, func(t *rapid.T) {
		schema := shape.Schema(t)
		want := shape.Records(t, schema)
		if len(want) > 0 && rapid.IntRange(0, 19).Draw(t, "size") == 7 {
			want = slices.Repeat(want, record.BatchSize+1)
		}
		given := make([]record.Record, len(want))
		for i, r := range want {
			given[i] = r.Clone()
		}
		writer, reader := pair(schema)
		cut := rapid.IntRange(0, len(given)).Draw(t, "cut")
		in, written, err := write(writer, schema, given[:cut], given[cut:])
		switch {
		case err != nil:
			t.Fatalf("writing: %v", err)
		case written.Count != int64(len(want)) || written.MIMEType == "":
			t.Fatalf("%d records were written as %+v", len(want), written)
		case !slices.EqualFunc(given, want, record.Record.Equal):
			t.Fatal("the writer changed its records")
		}
		_, got, err := ReadAll(reader, in, record.ReadOptions{})
		if err != nil || len(got) != len(want) {
			t.Fatalf("read %d of %d records, %v, from %.2000q", len(got), len(want), err, in.Content)
		}
		for i := range got {
			if !got[i].Equal(want[i]) {
				t.Fatalf("record %d is\n%swant\n%sfrom %.2000q", i+1, Lines(got[i:i+1]), Lines(want[i:i+1]), in.Content)
			}
		}
	})
}
