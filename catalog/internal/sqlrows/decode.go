package sqlrows

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression/javatime"
	"runnel.example/runnel/record"
)

// Column is a column of a result.
type Column struct {
	Name string
	// Type is its own, whatever the options. It is nil if SQLite has no declaration of it.
	Type *record.Type
	// Zoned is whether its timestamps are instants.
	Zoned bool

	vendor   service.Vendor
	typeName string
}

// cell takes one value from the driver, without the copy that scanning into an any makes.
type cell struct {
	*Column
	value record.Value
}

func (c *cell) Scan(src any) error {
	c.value = c.decode(src, c.Type)
	return nil
}

// decode gives a value of the type if it can. What the type cannot hold, such as the date
// "infinity", stays as the database spells it, for a writer to take or refuse.
func (c *Column) decode(src any, t *record.Type) record.Value {
	if c.vendor == service.SQLite {
		t = nil // its values have their own types, by which it also compares them
	}
	kind := record.KindMissing
	if t != nil {
		kind = t.Kind
	}
	switch v := src.(type) {
	case nil:
		return record.Null()
	case bool:
		return record.Bool(v)
	case int64:
		if kind == record.KindInt && v == int64(int32(v)) {
			return record.Int(int32(v))
		}
		return fit(record.Long(v), t)
	case float32:
		return record.Float(v)
	case float64:
		if kind == record.KindFloat {
			return record.Float(float32(v))
		}
		return fit(record.Double(v), t)
	case time.Time:
		return temporal(kind, v, c.Zoned)
	case string:
		return c.fromText(v, t)
	case []byte:
		return c.fromBytes(v, t)
	}
	return c.reflected(src, t)
}

func (c *Column) fromBytes(data []byte, t *record.Type) record.Value {
	switch {
	case t == nil || t.Kind == record.KindBytes:
		return record.Textual(record.KindBytes, string(data))
	case c.vendor == service.MySQL && c.typeName == "BIT":
		var bits uint64
		for _, b := range data {
			bits = bits<<8 | uint64(b)
		}
		return record.Long(int64(bits))
	case c.typeName == "UNIQUEIDENTIFIER" && len(data) == 16: // its first three groups are little-endian
		return record.String(fmt.Sprintf("%X-%X-%X-%X-%X", []byte{data[3], data[2], data[1], data[0]}, []byte{data[5], data[4]},
			[]byte{data[7], data[6]}, data[8:10], data[10:]))
	}
	return c.fromText(string(data), t)
}

func (c *Column) fromText(text string, t *record.Type) record.Value {
	switch {
	case t == nil || t.Kind == record.KindString:
		return record.String(text)
	case c.vendor == service.MySQL && strings.HasPrefix(text, "0000-00-00"): // MySQL's way to say "no date"
		return record.Null()
	case t.Kind == record.KindArray:
		if array, rest, ok := postgresArray(text, t.Elem); ok && rest == "" {
			return array
		}
		return record.String(text)
	}
	return fit(record.String(text), t)
}

// fit converts a value if nothing is lost, and otherwise leaves it.
func fit(v record.Value, t *record.Type) record.Value {
	switch {
	case t == nil || v.Kind() == t.Kind:
		return v
	case t.Kind.IsTemporal() && v.Kind() == record.KindString:
		return parseTemporal(t.Kind, v.Text())
	}
	if converted, err := (record.Formats{}).Convert(v, t); err == nil && !converted.IsNull() {
		return converted
	}
	return v
}

func temporal(kind record.Kind, t time.Time, zoned bool) record.Value {
	switch {
	case kind == record.KindDate:
		return record.DateOf(t)
	case kind == record.KindTime:
		return record.TimeOf(t)
	case zoned:
		return record.Timestamp(t)
	}
	return record.LocalTimestamp(t)
}

// Parse reads the text of a value of a type: what [Text] wrote, or the database's own spelling.
// What does not fit the type stays text.
func Parse(text string, t *record.Type) record.Value { return fit(record.String(text), t) }

func parseTemporal(kind record.Kind, text string) record.Value {
	layouts := []string{time.DateTime, time.DateTime + "Z07:00", time.DateTime + "Z07", time.DateTime + "Z07:00:00", "2006-01-02 15:04", time.DateOnly}
	switch kind {
	case record.KindDate:
		layouts = []string{time.DateOnly}
	case record.KindTime:
		layouts = []string{time.TimeOnly, "15:04"}
	}
	for _, layout := range layouts {
		if t, err := time.Parse(layout, strings.Replace(text, "T", " ", 1)); err == nil {
			return temporal(kind, t, strings.Contains(layout, "Z"))
		}
	}
	return record.String(text)
}

// reflected decodes the Go types that the drivers for ClickHouse and MySQL give beyond the standard ones.
func (c *Column) reflected(src any, t *record.Type) record.Value {
	v := reflect.ValueOf(src)
	if v.Kind() == reflect.Pointer && v.IsNil() {
		return record.Null()
	}
	addressed := reflect.New(v.Type()) // big.Int spells itself only by its address
	addressed.Elem().Set(v)
	switch spelled, spells := addressed.Interface().(fmt.Stringer); {
	case v.Kind() == reflect.Pointer:
		return c.decode(v.Elem().Interface(), t)
	case spells:
		return fit(record.String(spelled.String()), t)
	case v.CanInt():
		return c.decode(v.Int(), t)
	case v.CanUint() && v.Uint() <= math.MaxInt64:
		return c.decode(int64(v.Uint()), t)
	case v.CanUint():
		return record.Textual(record.KindBigInt, strconv.FormatUint(v.Uint(), 10))
	case v.Kind() == reflect.Slice && t != nil && t.Kind == record.KindArray:
		elements := make([]record.Value, v.Len())
		for i := range elements {
			elements[i] = c.decode(v.Index(i).Interface(), t.Elem)
		}
		return record.Array(elements)
	}
	if text, err := json.Marshal(src); err == nil {
		return record.String(string(text))
	}
	return record.String(fmt.Sprint(src))
}

// Text returns a value as text that loses nothing. Dates and times are spelled as JDBC does.
// An instant is on the machine's clock, with its offset only if that clock shows the reading twice.
func Text(v record.Value) string {
	switch v.Kind() {
	case record.KindDate:
		return v.Time(time.UTC).Format(time.DateOnly)
	case record.KindTime:
		return v.Time(time.UTC).Format("15:04:05.999999999")
	case record.KindTimestamp:
		if v.IsLocal() {
			return timestampText(v.Time(time.UTC))
		}
		t := v.Time(time.Local)
		if !javatime.OnClock(record.LocalTimestamp(t).Time(time.UTC), time.Local).Equal(t) {
			return timestampText(t) + t.Format("-07:00")
		}
		return timestampText(t)
	}
	return v.String()
}

func timestampText(t time.Time) string {
	if t.Nanosecond() == 0 {
		return t.Format(time.DateTime + ".0")
	}
	return t.Format(time.DateTime + ".999999999")
}
