package recordio

import (
	"context"

	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
)

// Convert replaces a FlowFile's content with its records as a writer writes them, and returns their count.
func Convert(ctx context.Context, f component.FlowFile, reader record.ReaderFactory, writer record.WriterFactory) (count int64, err error) {
	in, err := reader.NewReader(ctx, f, record.ReadOptions{})
	if err != nil {
		return 0, err
	}
	defer in.Close()
	out, err := NewOutput(ctx, writer, f, in.Schema())
	if err != nil {
		return 0, err
	}
	if err := out.Copy(ctx, in); err != nil {
		return 0, err
	}
	return out.Finish()
}
