package excel

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"runnel.example/runnel/catalog/excel/internal/grid"
	"runnel.example/runnel/catalog/internal/infer"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/record"
)

// column is a field, with what is known beforehand about its values.
type column struct {
	field *record.Field
	// holds has the kinds of its type, and asIs those of cells that need no conversion.
	holds, asIs kinds
	skipped     bool
}

func newColumn(field *record.Field) column {
	c := column{field: field}
	for _, t := range field.Type.Alternatives() {
		c.holds |= 1 << t.Kind
	}
	if c.asIs = c.holds; c.holds&temporal != 0 { // text may spell a date
		c.asIs &^= 1 << record.KindString
	}
	return c
}

const (
	temporal kinds = 1<<record.KindTimestamp | 1<<record.KindDate | 1<<record.KindTime
	textual  kinds = 1<<record.KindString | 1<<record.KindEnum | 1<<record.KindChar
)

// converter makes the values of cells fit their fields.
type converter struct {
	recordio.Fit
	// inferred says that nobody chose the types, so no value may change to fit one.
	inferred bool
}

func (f *converter) convert(v record.Value, c *column) (record.Value, error) {
	var problem error
	switch k := v.Kind(); {
	case k == record.KindMissing:
		return v, record.InField(c.field.Name, grid.ErrUncalculated)
	case k == record.KindLong && c.holds.has(record.KindDouble) && !isInexact(v):
		return record.Double(float64(v.Int())), nil
	case k == record.KindDate && c.holds.has(record.KindTimestamp):
		return record.LocalTimestamp(v.Time(time.UTC)), nil
	case k != record.KindString && c.holds&textual != 0 && (f.inferred || c.holds&^textual == 0) && !f.Options.Uncoerced:
		v = record.String(asText(v, f.Formats))
	case f.inferred:
		problem = f.checkInferred(v, c)
	case k.IsNumber() && c.holds&^temporal == 0 && math.Abs(v.Float()+float64(v.Int())) <= grid.LastDay:
		problem = fmt.Errorf("the number %s is not formatted as a date or a time; give the cell such a format", asText(v, f.Formats))
	}
	switch {
	case problem == nil:
		return f.Field(v, c.field)
	case f.Options.KeepUnfit:
		return v, nil
	}
	return v, record.InField(c.field.Name, problem)
}

// checkInferred is for a value whose kind was not in the rows that its type was inferred from.
func (f *converter) checkInferred(v record.Value, c *column) error {
	if v.Kind() == record.KindString {
		t := infer.TypeOf(v.Text(), f.Formats)
		if c.holds.has(record.KindString) || t == nil || c.holds.has(t.Kind) || isPlainNumber(t.Kind, c.holds) ||
			t.Kind == record.KindDate && c.holds.has(record.KindTimestamp) {
			return nil
		}
	}
	return errors.New(strconv.Quote(fmt.Sprintf("%.100s", asText(v, f.Formats))) + " does not fit the type " + c.field.Type.String() +
		", which was inferred from the first 10 rows; set Row Evaluation Strategy to All Rows")
}

// isPlainNumber reports whether text that spells a kind of number keeps its value in a column.
func isPlainNumber(k record.Kind, holds kinds) bool {
	return k.IsInteger() && holds.has(record.KindLong) || (k == record.KindInt || k == record.KindFloat) && holds.has(record.KindDouble)
}

var isoLayouts = map[record.Kind]string{record.KindDate: time.DateOnly, record.KindTime: "15:04:05.999", record.KindTimestamp: "2006-01-02T15:04:05.999"}

// asText spells a number in plain digits, and a date that has no pattern as ISO 8601 does.
func asText(v record.Value, formats record.Formats) string {
	switch k, size := v.Kind(), math.Abs(v.Float()); {
	case k == record.KindDouble && size > 1e-20 && size < 1e21:
		return strconv.FormatFloat(v.Float(), 'f', -1, 64)
	case k.IsTemporal() && formats.Pattern(k) == nil:
		return v.Time(time.UTC).Format(isoLayouts[k])
	}
	return formats.Text(v)
}
