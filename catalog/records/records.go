// Package records holds the processors that convert, split, merge and check sets of records.
package records

import (
	"cmp"
	"context"

	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
)

// All lists the package's components.
var All = []*component.Type{ConvertRecord, ExtractRecordSchema, MergeRecord, SampleRecord, SplitRecord, ValidateRecord}

// eachBatch visits all that a reader has left.
func eachBatch(ctx context.Context, in record.Reader, visit func(batch []record.Record) error) error {
	for batch, err := range record.Batches(in) {
		if err = cmp.Or(err, ctx.Err()); err == nil {
			err = visit(batch)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// countRecords reads an input to its end, and shows each batch to see.
func countRecords(ctx context.Context, reader record.ReaderFactory, f record.Input, opts record.ReadOptions, see func([]record.Record)) (s *record.Schema, count int64, err error) {
	in, err := reader.NewReader(ctx, f, opts)
	if err != nil {
		return nil, 0, err
	}
	defer in.Close()
	err = eachBatch(ctx, in, func(batch []record.Record) error {
		count += int64(len(batch))
		see(batch)
		return nil
	})
	return in.Schema(), count, err
}

// renumber has a writer's error name the record by its place in the input, not in the output.
func renumber(err error, place func(written int64) int64) error {
	if fault, ok := err.(*record.Malformed); ok && fault.Record > 0 { //nolint:errorlint // a wrapped one has been put into words already
		return &record.Malformed{Record: place(fault.Record), Err: fault.Err}
	}
	return err
}

// selection gathers some of a batch's records for an output, and remembers their places in the input.
type selection struct {
	records []record.Record
	places  []int64
	written int64
}

func (s *selection) add(r record.Record, place int64) {
	s.records, s.places = append(s.records, r), append(s.places, place)
}

// flush writes and forgets them.
func (s *selection) flush(out *recordio.Output) error {
	if err := out.Write(s.records); err != nil {
		return renumber(err, func(n int64) int64 {
			if i := n - s.written - 1; i >= 0 && i < int64(len(s.places)) {
				return s.places[i]
			}
			return 0
		})
	}
	s.written += int64(len(s.records))
	s.records, s.places = s.records[:0], s.places[:0]
	return nil
}
