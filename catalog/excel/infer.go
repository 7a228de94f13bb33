package excel

import (
	"context"
	"errors"
	"io"
	"math"

	"runnel.example/runnel/record"
)

// kinds is a set of them.
type kinds uint32

func (s kinds) has(k record.Kind) bool { return s>>k&1 != 0 }

// inexact stands for a long that no double holds.
const inexact = record.KindBigInt

func isInexact(v record.Value) bool {
	return v.Kind() == record.KindLong && math.Abs(float64(v.Int())) >= 1<<53
}

// inferFields reads up to so many rows of a table. Beyond a header, values are refused unless lenient.
func inferFields(ctx context.Context, t *table, rows int, formats record.Formats, lenient bool) ([]record.Field, error) {
	defer t.close()
	var columns []kinds
	for count := 1; count <= rows; count++ {
		err := t.next(ctx)
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil && count%record.BatchSize == 0 {
			err = ctx.Err()
		}
		if err != nil {
			return nil, err
		}
		for i := range t.row.Cells {
			c := &t.row.Cells[i]
			place := t.place(c.Column)
			if t.header != nil && place >= t.header.room {
				if lenient {
					continue
				}
				return nil, &record.Malformed{Record: int64(count), Err: t.errBeyondHeader(c.Column)}
			}
			if place >= len(columns) {
				columns = append(columns, make([]kinds, place+1-len(columns))...)
			}
			columns[place] |= 1 << kindOf(c.Value, c.Formula, formats)
		}
	}
	if t.header != nil && len(columns) < len(t.header.names) {
		columns = append(columns, make([]kinds, len(t.header.names)-len(columns))...)
	}
	fields := make([]record.Field, len(columns))
	for i, name := range t.header.fieldNames(len(columns)) {
		fields[i] = record.Field{Name: name, Type: columns[i].typ(), Nullable: true}
	}
	return fields, nil
}

func kindOf(v record.Value, formula bool, formats record.Formats) record.Kind {
	switch k := v.Kind(); {
	case isInexact(v):
		return inexact
	case k == record.KindLong && formula: // that its result is whole here says little about the next row
		return record.KindDouble
	case k == record.KindString && !formula:
		if moment, ok := formats.Recognize(v.Text()); ok {
			return moment.Kind()
		}
	}
	return v.Kind()
}

// typ returns a type for values of all the kinds.
func (s kinds) typ() *record.Type {
	switch {
	case s.has(inexact):
		s = s&^(1<<inexact) | 1<<record.KindLong
	case s.has(record.KindDouble):
		s &^= 1 << record.KindLong
	}
	if s.has(record.KindTimestamp) { // a date is one at midnight
		s &^= 1 << record.KindDate
	}
	var choices []*record.Type
	for k := record.KindBoolean; k <= record.KindString; k++ {
		if s.has(k) {
			choices = append(choices, k.Type())
		}
	}
	if choices == nil {
		return record.KindString.Type()
	}
	return record.ChoiceOf(choices...)
}
