package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"runnel.example/runnel/expression"
	"runnel.example/runnel/internal/api/data"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/tabulate"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/refusal"
	"runnel.example/runnel/record"
)

// The limits of reading records.
const (
	maxReadings = 2
	readingTime = 30 * time.Second
	// inferredWhole is the largest workbook whose types come from all its rows, which each page must then read.
	inferredWhole = 2 << 20
	// maxRecordsRequest has room for the 32 MB that the canvas unpacks of gzip, in base64.
	maxRecordsRequest = 44 << 20
)

var (
	recordsOffset = setting{"offset", 0, 0, 1<<31 - 1}
	recordsLimit  = setting{"limit", 1, 200, 1000}
	headerRow     = setting{"headerRow", 0, 1, 1 << 20}
)

const excel = "excel"

// readers has the types that read the formats which carry their own schema.
var readers = map[string]string{"avro": "AvroReader", "parquet": "ParquetReader", excel: "ExcelReader"}

// reading is one request for a page of records.
type reading struct {
	*wire.RecordsRequest
	offset, limit, headerRow int
	out                      *wire.Records
}

func (h *handlers) records(call *rest.Call, in *wire.RecordsRequest) (*wire.Records, error) {
	v, err := resource.Look(h.node, call)
	if err != nil {
		return nil, err
	}
	r, err := newReading(in)
	if err != nil {
		return nil, err
	}
	s, err := h.findContent(call.Context(), v, in)
	if err != nil {
		return nil, err
	}
	if s.stored != nil {
		if err := data.RecordDownload(call, v, s.stored, fmt.Sprintf("as records, from number %d", r.offset+1)); err != nil {
			return nil, err
		}
	}
	out, err := timed(call.Context(), h.readings, readingTime, func(ctx context.Context) (*wire.Records, error) {
		return r.out, s.withInput(ctx, func(content *input) error {
			return withReader(ctx, v, readers[in.Format], r.properties(content), func(factory record.ReaderFactory) error {
				if err := r.read(ctx, factory, content); err != nil {
					r.out.Failure = cmp.Or(context.Cause(ctx), err).Error()
				}
				return nil
			})
		})
	})
	if _, late := errors.AsType[overtime](err); late {
		out = noRecords()
		out.Failure = err.Error()
		return out, nil
	}
	return out, err
}

func noRecords() *wire.Records {
	return &wire.Records{Schema: wire.RecordSchema{Fields: []wire.RecordField{}}, Columns: []string{}, Rows: [][]wire.RecordValue{}}
}

func newReading(in *wire.RecordsRequest) (*reading, error) {
	if readers[in.Format] == "" {
		return nil, refusal.Invalid.Errorf("format is avro, parquet or excel, not %.40q", in.Format)
	}
	r := &reading{RecordsRequest: in, out: noRecords()}
	var offsetErr, limitErr, headerErr error
	r.offset, offsetErr = recordsOffset.of(in.Offset)
	r.limit, limitErr = recordsLimit.of(in.Limit)
	r.headerRow, headerErr = headerRow.of(in.HeaderRow)
	return r, cmp.Or(offsetErr, limitErr, headerErr)
}

func (h *handlers) findContent(ctx context.Context, v resource.View, in *wire.RecordsRequest) (*specimen, error) {
	if in.Tapped == "" {
		return findSpecimen(ctx, v, in.FlowFile)
	}
	found, kept := h.tapped.Get(in.Tapped)
	if !kept {
		return nil, refusal.NotFound.Errorf("the tap no longer has this sample; choose a newer one")
	}
	return storedSpecimen(found.Sample), v.Allow(control.Data.Read(found.connectionID))
}

// properties leave the sheet to an attribute, since a name in a property could be taken for an expression.
func (r *reading) properties(content *input) map[string]string {
	if r.Format != excel {
		return nil
	}
	properties := map[string]string{"Required Sheets": "${sheet}", "Starting Row": strconv.Itoa(max(r.headerRow, 1)), "Schema Access Strategy": "infer-schema"}
	if r.headerRow > 0 {
		properties["Schema Access Strategy"] = "Use Starting Row"
	}
	if content.size <= inferredWhole {
		properties["Row Evaluation Strategy"] = "ALL"
	}
	const compoundFile = "\xd0\xcf\x11\xe0"
	start := make([]byte, len(compoundFile))
	if _, err := content.ReadAt(start, 0); err == nil && string(start) == compoundFile {
		properties["Input File Type"] = "XLS"
	}
	return properties
}

func (r *reading) read(ctx context.Context, factory record.ReaderFactory, content *input) (err error) {
	if workbook, ok := factory.(record.Workbook); ok {
		if r.out.Sheets, err = workbook.Sheets(ctx, content); err != nil {
			return err
		}
		if r.out.Sheet = r.Sheet; r.Sheet == "" && len(r.out.Sheets) > 0 {
			r.out.Sheet = r.out.Sheets[0]
		}
		if !slices.Contains(r.out.Sheets, r.out.Sheet) {
			return fmt.Errorf("the workbook has no sheet %.100q", r.out.Sheet)
		}
		content.Attributes = expression.Map{"sheet": r.out.Sheet}
	}
	reader, err := factory.NewReader(ctx, content, record.ReadOptions{KeepUnknown: true, KeepUnfit: true})
	if err != nil {
		return err
	}
	defer reader.Close()
	return tabulate.Fill(ctx, r.out, reader, int64(r.offset), r.limit)
}
