// Package listrecords writes a listing as records.
package listrecords

import (
	"context"

	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
)

// Max is the most records in one FlowFile. A longer listing makes several.
const Max = 100_000

// DeclareWriter declares Record Writer.
func DeclareWriter(s *component.Spec) *component.Property[record.WriterFactory] {
	return recordio.DeclareWriter(s, "Record Writer").Optional().Formerly("record-writer")
}

// Write makes a record of each item the content of a FlowFile.
func Write[T any](ctx context.Context, f component.FlowFile, writer record.WriterFactory, schema *record.Schema, items []T, values func(T) []record.Value) error {
	out, err := recordio.NewOutput(ctx, writer, f, schema)
	for i := 0; err == nil && i < len(items); i++ {
		err = out.Write([]record.Record{{Schema: schema, Values: values(items[i])}})
	}
	if err == nil {
		_, err = out.Finish()
	}
	return err
}
