package parquet

import (
	"fmt"
	"io"
	"testing"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordtest"
)

// eachSize runs a benchmark on a large file, and on one of a single record.
func eachSize(b *testing.B, run func(b *testing.B, records []record.Record)) {
	for _, count := range []int{100_000, 1} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			b.ReportAllocs()
			run(b, orders(b, count))
			b.ReportMetric(float64(b.N*count)/b.Elapsed().Seconds(), "records/s")
		})
	}
}

func BenchmarkRead(b *testing.B) {
	eachSize(b, func(b *testing.B, records []record.Record) {
		in, factory := write(b, records, "Compression Type", "SNAPPY"), recordtest.Reader(b, Reader)
		for b.Loop() {
			r, err := factory.NewReader(b.Context(), in, record.ReadOptions{})
			if err != nil {
				b.Fatal(err)
			}
			for _, err := range record.Batches(r) {
				if err != nil {
					b.Fatal(err)
				}
			}
			r.Close()
		}
	})
}

func BenchmarkWrite(b *testing.B) {
	eachSize(b, func(b *testing.B, records []record.Record) {
		factory, none := recordtest.Writer(b, RecordSetWriter, "Compression Type", "SNAPPY"), new(recordtest.Input)
		for b.Loop() {
			w, err := factory.NewWriter(b.Context(), io.Discard, none, records[0].Schema, record.WriteOptions{})
			if err == nil {
				err = w.Write(records)
			}
			if err == nil {
				_, err = w.Finish()
			}
			if err != nil {
				b.Fatal(err)
			}
		}
	})
}
