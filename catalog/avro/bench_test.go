package avro

import (
	"fmt"
	"io"
	"testing"
	"time"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordtest"
)

// orders returns flat records of twelve nullable fields.
func orders(count int) []record.Record {
	var records []record.Record
	empty := record.New(record.NewSchema())
	for i := range int64(count) {
		r := empty
		for j, v := range []record.Value{
			record.Long(i), record.String(fmt.Sprint("customer-", i)), record.String("Main Street 17"), record.String("Oslo"),
			record.String(fmt.Sprint("user", i, "@example.com")), record.Int(int32(i % 50)), record.Double(float64(i) / 8), record.Bool(i%2 == 0),
			record.Textual(record.KindDecimal, "1234.56"), record.Timestamp(sampleTime.Add(time.Duration(i) * time.Second)), record.Date(19000), record.Null(),
		} {
			if i == 0 {
				r.Set(fmt.Sprint("f", j), v)
			} else {
				r.Schema, r.Values = records[0].Schema, append(r.Values, v)
			}
		}
		records = append(records, r)
	}
	return records
}

func eachSize(b *testing.B, run func(b *testing.B, records []record.Record, file *recordtest.Input)) {
	for _, count := range []int{1, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			records := orders(count)
			file := must(recordtest.WriteAll(recordtest.Writer(b, RecordSetWriter), records[0].Schema, records))
			b.SetBytes(file.Size())
			b.ReportAllocs()
			run(b, records, file)
			b.ReportMetric(float64(b.N*count)/b.Elapsed().Seconds(), "records/s")
		})
	}
}

func BenchmarkRead(b *testing.B) {
	eachSize(b, func(b *testing.B, _ []record.Record, file *recordtest.Input) {
		factory := recordtest.Reader(b, Reader)
		for b.Loop() {
			r := must(factory.NewReader(b.Context(), file, record.ReadOptions{}))
			for batch, err := range record.Batches(r) {
				must(batch, err)
			}
			r.Close()
		}
	})
}

func BenchmarkWrite(b *testing.B) {
	eachSize(b, func(b *testing.B, records []record.Record, _ *recordtest.Input) {
		factory := recordtest.Writer(b, RecordSetWriter)
		for b.Loop() {
			w := must(factory.NewWriter(b.Context(), io.Discard, nil, records[0].Schema, record.WriteOptions{}))
			must(w, w.Write(records))
			must(w.Finish())
		}
	})
}
