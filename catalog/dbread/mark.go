package dbread

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"runnel.example/runnel/catalog/internal/sqldialect"
	"runnel.example/runnel/catalog/internal/sqlrows"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
)

// mark is one of Maximum-value Columns.
type mark struct {
	// sql is the column as the user wrote it, and key its place in the state.
	sql, key string
	column   sqlrows.Column
	vendor   service.Vendor
	// max is the highest value that has been read. It is null before any.
	max record.Value
}

// stateName is what the state and attributes know a table or a column by, as in NiFi.
func stateName(sql string) string {
	return strings.NewReplacer(`"`, "", "`", "", "[", "", "]", "").Replace(strings.ToLower(sql))
}

func (m *mark) setColumn(column sqlrows.Column) error {
	if t := column.Type; t != nil && !t.Kind.IsNumber() && !t.Kind.IsTemporal() && t.Kind != record.KindString {
		return fmt.Errorf("the column %s holds %s values, which have no maximum", m.sql, t)
	}
	m.column = column
	return nil
}

func (m *mark) isText() bool { return m.column.Type != nil && m.column.Type.Kind == record.KindString }

// parse reads what storedText or NiFi wrote, or a user's initial value.
func (m *mark) parse(text string) record.Value {
	switch t := m.column.Type; {
	case m.isText():
		return record.String(text)
	case m.vendor == service.SQLite:
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return record.Long(n)
		} else if f, err := strconv.ParseFloat(text, 64); err == nil {
			return record.Double(f)
		}
		return record.String(text)
	case t.Kind == record.KindTimestamp && m.column.Zoned:
		if v := sqlrows.Parse(text, t); v.Kind() == record.KindTimestamp {
			return record.Timestamp(v.Time(time.Local))
		}
	}
	return sqlrows.Parse(text, m.column.Type)
}

// isOdd reports whether a value, such as NaN or the date "infinity", must not become the maximum, since nothing could follow it.
func (m *mark) isOdd(v record.Value) bool {
	return v.Kind() == record.KindString && !m.isText() && m.vendor != service.SQLite || math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0)
}

// storedText spells a value so that it means the same in any time zone.
func storedText(v record.Value) string {
	if v.Kind() == record.KindTimestamp && !v.IsLocal() {
		return sqlrows.Text(record.LocalTimestamp(v.Time(time.UTC))) + "+00:00"
	}
	return sqlrows.Text(v)
}

// is returns the condition that the column stands to a value as an operator says.
func (m *mark) is(operator string, v record.Value) string {
	return m.sql + " " + operator + " " + m.literal(v)
}

func (m *mark) literal(v record.Value) string {
	text, kind := storedText(v), v.Kind()
	switch {
	case kind == record.KindFloat && m.vendor != service.PostgreSQL:
		return strconv.FormatFloat(v.Float(), 'g', -1, 64) // the column is widened for the comparison
	case kind.IsNumber() && kind != record.KindFloat && !m.isOdd(v):
		return text
	case kind == record.KindDate && m.vendor == service.Oracle:
		return "date '" + text + "'"
	case kind == record.KindTimestamp && m.vendor == service.Oracle:
		return "timestamp '" + strings.Replace(text, "+", " +", 1) + "'"
	case kind == record.KindTimestamp && m.vendor == service.SQLServer:
		text = strings.Replace(text, " ", "T", 1) // with a space, the session's language orders day and month
	case kind == record.KindTimestamp && m.vendor == service.ClickHouse:
		return "parseDateTime64BestEffort('" + text + "', 6)"
	}
	return sqldialect.QuoteText(m.vendor, text)
}

// compare orders two values of a column. In SQLite, one column may have numbers and, above them, text.
func compare(a, b record.Value) int {
	switch x, y := a.Kind(), b.Kind(); {
	case x.IsInteger() && y.IsInteger(), x == y && (x == record.KindDate || x == record.KindTime):
		return cmp.Compare(a.Int(), b.Int())
	case x == record.KindTimestamp && y == x:
		return a.Time(time.UTC).Compare(b.Time(time.UTC))
	case x == y && (x == record.KindFloat || x == record.KindDouble):
		return cmp.Compare(a.Float(), b.Float())
	case x.IsNumber() && y.IsNumber():
		p, okA := new(big.Rat).SetString(a.String())
		q, okB := new(big.Rat).SetString(b.String())
		if okA && okB {
			return p.Cmp(q)
		}
	}
	return cmp.Or(cmp.Compare(a.Kind(), b.Kind()), strings.Compare(a.Text(), b.Text()))
}

// raise makes a value the maximum if it is higher.
func (m *mark) raise(v record.Value) {
	if !v.IsNull() && !m.isOdd(v) && (m.max.IsNull() || compare(v, m.max) > 0) {
		m.max = v
	}
}
