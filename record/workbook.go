package record

import "context"

// Workbook is a [ReaderFactory] whose files have several named tables.
type Workbook interface {
	// Sheets returns their names, in order.
	Sheets(ctx context.Context, in Input) ([]string, error)
}
