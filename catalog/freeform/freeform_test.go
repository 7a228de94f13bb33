package freeform

import (
	"io"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/catalog/records"
	"runnel.example/runnel/internal/compat"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordtest"
)

func TestFlows(t *testing.T) {
	compat.Run(t, "testdata", RecordSetWriter, records.ConvertRecord, jsonrecord.JsonTreeReader)
}

func person(name record.Value) record.Record {
	r := record.New(record.NewSchema())
	r.Set("name", name)
	r.Set("age", record.Int(42))
	return r
}

func TestLinesOutlastTheBuffers(t *testing.T) {
	r := person(record.String("Ann"))
	out, err := recordtest.WriteAll(recordtest.Writer(t, RecordSetWriter, "Text", "${age}${name}${age}"), r.Schema, slices.Repeat([]record.Record{r}, flushSize/2))
	if err != nil || string(out.Content) != strings.Repeat("42Ann42\n", flushSize/2) {
		t.Errorf("the lines differ: %v", err)
	}
}

func TestBytesMustBeText(t *testing.T) {
	all := []record.Record{person(record.Bytes([]byte("Ann"))), person(record.Bytes([]byte{0xff}))}
	_, err := recordtest.WriteAll(recordtest.Writer(t, RecordSetWriter, "Text", "${name}"), all[0].Schema, all)
	if err == nil || !strings.HasPrefix(err.Error(), `record 2: field "name": its bytes are not UTF-8`) {
		t.Error(err)
	}
}

func BenchmarkWriter(b *testing.B) {
	batch := slices.Repeat([]record.Record{person(record.String("Ann"))}, record.BatchSize)
	w, err := recordtest.Writer(b, RecordSetWriter, "Text", "${name} is ${age}").NewWriter(b.Context(), io.Discard, nil, batch[0].Schema, record.WriteOptions{})
	b.ReportAllocs()
	for err == nil && b.Loop() {
		err = w.Write(batch)
	}
	if err != nil {
		b.Fatal(err)
	}
}
