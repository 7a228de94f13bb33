package avro

import (
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/catalog/internal/avrofile"
	"runnel.example/runnel/component/componenttest"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordtest"
)

func TestSplitsKeepTheirCodecAndRecords(t *testing.T) {
	const total, size = 2000, 1500 // so that the file and a split both have more than one block
	records := slices.Repeat(sample(t), total)
	for name, codec := range codecNames {
		run := componenttest.New(t, Split, "Output Size", "1500")
		run.Enqueue(string(must(recordtest.WriteAll(recordtest.Writer(t, RecordSetWriter, "Compression Format", name), records[0].Schema, records)).Content))
		run.Drain()
		for _, count := range []int{size, total - size} {
			content := run.Next("split").Attr("fragment.count", "2").Bytes
			_, got, err := recordtest.ReadAll(recordtest.Reader(t, Reader), recordtest.NewInput(content), record.ReadOptions{})
			if err != nil || !slices.EqualFunc(got, records[:count], record.Record.Equal) || must(avrofile.NewReader(buffered(strings.NewReader(string(content))))).Codec() != codec {
				t.Errorf("%s: %d records of %d: %v", name, len(got), count, err)
			}
		}
	}
}

func TestSplitKeepsZstandard(t *testing.T) {
	h := avrofile.Header{Metadata: map[string]string{avrofile.SchemaKey: ofType(`"int"`), avrofile.CodecKey: avrofile.Zstandard}}
	var file strings.Builder
	file.Write(h.Append(nil))
	if err := h.WriteBlock(&file, []byte{2, 4}, 2); err != nil {
		t.Fatal(err)
	}
	run := componenttest.New(t, Split)
	run.Enqueue(file.String())
	run.Drain()
	for _, want := range []string{"{f=1}\n", "{f=2}\n"} {
		_, got, err := recordtest.ReadAll(recordtest.Reader(t, Reader), recordtest.NewInput(run.Next("split").Bytes), record.ReadOptions{})
		if recordtest.Lines(got) != want {
			t.Errorf("got %q, want %q: %v", recordtest.Lines(got), want, err)
		}
	}
}
