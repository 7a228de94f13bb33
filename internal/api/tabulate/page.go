// Package tabulate describes records and their schemas for people to look at. Values
// stay exact, and all that it makes is bounded, whatever it is given.
package tabulate

import (
	"context"

	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/record"
)

// The limits of a page.
const (
	maxColumns = 200
	// maxPageBytes ends a page early, after the row that passes it.
	maxPageBytes = 4 << 20
	maxValue     = 64 << 10
)

// Fill reads a page of records into out. After an error, out has the rows that came before it.
func Fill(ctx context.Context, out *wire.Records, r record.Reader, offset int64, limit int) error {
	p := page{Records: out, places: map[string]int{}}
	for _, f := range r.Schema().Fields {
		p.add(f)
	}
	// Records may have fields that the reader's schema lacks.
	defer func() { out.Schema = Schema(record.Define(r.Schema().Identity, p.allFields)) }()
	var count int64
	for batch, err := range record.Batches(r) {
		if err == nil {
			err = context.Cause(ctx)
		}
		if err != nil {
			return err
		}
		for i := min(max(offset-count, 0), int64(len(batch))); i < int64(len(batch)); i++ {
			if len(out.Rows) == limit || p.bytes >= maxPageBytes {
				return nil
			}
			p.addRow(batch[i])
		}
		count += int64(len(batch))
	}
	out.Total = &count
	return nil
}

type page struct {
	*wire.Records
	fields []record.Field
	places map[string]int
	bytes  int
}

func (p *page) allFields(*record.Schema) []record.Field { return p.fields }

// add returns the column of a field, which it makes if there is none.
func (p *page) add(f record.Field) int {
	place, known := p.places[f.Name]
	if !known {
		place = len(p.fields)
		p.places[f.Name], p.fields, p.Width = place, append(p.fields, f), place+1
		if place < maxColumns {
			p.Columns = append(p.Columns, f.Name)
		}
	}
	return place
}

func (p *page) addRow(r record.Record) {
	row := []wire.RecordValue{}
	for i, v := range r.Values {
		place := p.add(r.Schema.Fields[i])
		if place >= maxColumns {
			continue
		}
		for len(row) <= place {
			row = append(row, wire.RecordValue{Kind: record.KindMissing.String()})
		}
		row[place] = Value(v, maxValue)
		p.bytes += len(row[place].Text) + len(`{"kind":"string","text":""},`)
	}
	p.Rows = append(p.Rows, row)
}
