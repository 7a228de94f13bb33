// Package records holds the processors that convert, split, merge and check sets of records.
package records

import (
	"context"

	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
)

// All lists the package's components.
var All = []*component.Type{ConvertRecord, ExtractRecordSchema, MergeRecord, SampleRecord, SplitRecord, ValidateRecord}

// countRecords reads an input to its end, and shows each batch to see.
func countRecords(ctx context.Context, reader record.ReaderFactory, f record.Input, opts record.ReadOptions, see func([]record.Record)) (s *record.Schema, count int64, err error) {
	in, err := reader.NewReader(ctx, f, opts)
	if err != nil {
		return nil, 0, err
	}
	defer in.Close()
	err = record.Each(ctx, in, func(batch []record.Record) error {
		count += int64(len(batch))
		see(batch)
		return nil
	})
	return in.Schema(), count, err
}
