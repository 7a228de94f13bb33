package sqlbind

import (
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression/javatime"
	"runnel.example/runnel/record"
)

const (
	clockLayout     = "15:04:05.999999999"
	timestampLayout = time.DateOnly + " " + clockLayout
)

// Value returns the driver's argument for a value, with nothing lost. For PostgreSQL it is nil or
// a string in the server's input syntax, which fits a parameter of any type.
//
// A local timestamp keeps its clock, and an instant is read on the machine's. Records and maps
// are JSON, and so are arrays for all but PostgreSQL.
func Value(vendor service.Vendor, v record.Value) (any, error) {
	if v.IsNull() {
		return nil, nil
	}
	if vendor == service.PostgreSQL {
		text, err := AppendPostgres(nil, v)
		return string(text), err
	}
	switch k := v.Kind(); {
	case k == record.KindBoolean && vendor == service.Oracle:
		if v.Bool() {
			return int64(1), nil
		}
		return int64(0), nil
	case k == record.KindBoolean:
		return v.Bool(), nil
	case k.IsInteger():
		return v.Int(), nil
	case k == record.KindFloat, k == record.KindDouble:
		if vendor == service.SQLite && math.IsNaN(v.Float()) {
			return nil, errors.New("SQLite would store NaN as null")
		}
		// The float 0.1 is to be the double 0.1, and not 0.10000000149.
		return strconv.ParseFloat(strconv.FormatFloat(v.Float(), 'g', -1, floatBits(v)), 64)
	case k == record.KindBytes && vendor != service.ClickHouse:
		return []byte(v.Text()), nil
	case k == record.KindTimestamp && (vendor == service.Oracle || vendor == service.SQLServer):
		return onClock(v), nil
	case k == record.KindDate && vendor == service.Oracle:
		return v.Time(time.UTC), nil
	}
	return plainText(v)
}

// onClock returns a timestamp on the machine's clock. A local one keeps its reading, even one that the clock skips.
func onClock(v record.Value) time.Time {
	if v.IsLocal() {
		return javatime.OnClock(v.Time(time.UTC), time.Local)
	}
	return v.Time(time.Local)
}

func floatBits(v record.Value) int {
	if v.Kind() == record.KindFloat {
		return 32
	}
	return 64
}

func plainText(v record.Value) (string, error) {
	switch v.Kind() {
	case record.KindDate:
		return v.Time(time.UTC).Format(time.DateOnly), nil
	case record.KindTime:
		return v.Time(time.UTC).Format(clockLayout), nil
	case record.KindTimestamp:
		return onClock(v).Format(timestampLayout), nil
	case record.KindRecord, record.KindMap, record.KindArray:
		text, valid := record.Formats{}.AppendJSON(nil, v)
		if !valid {
			return "", errors.New("it has text that is not UTF-8")
		}
		return string(text), nil
	}
	return v.Text(), nil
}

// AppendPostgres appends the text that [Value] gives for PostgreSQL. v must not be null.
func AppendPostgres(dst []byte, v record.Value) ([]byte, error) {
	switch k := v.Kind(); {
	case k == record.KindBoolean:
		return strconv.AppendBool(dst, v.Bool()), nil
	case k.IsInteger():
		return strconv.AppendInt(dst, v.Int(), 10), nil
	case k == record.KindFloat, k == record.KindDouble:
		return appendFloat(dst, v), nil
	case k == record.KindBytes:
		return hex.AppendEncode(append(dst, `\x`...), []byte(v.Text())), nil
	case k == record.KindDate:
		return appendWithEra(dst, v.Time(time.UTC), "-01-02"), nil
	case k == record.KindTimestamp:
		// A column without a time zone ignores the offset.
		return appendWithEra(dst, onClock(v), "-01-02 "+clockLayout+"-07:00:00"), nil
	case k == record.KindArray:
		return appendArray(dst, v.Array())
	}
	text, err := plainText(v)
	return append(dst, text...), err
}

func appendFloat(dst []byte, v record.Value) []byte {
	switch f := v.Float(); {
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	case f != 0 && math.Abs(f) < 1e15 && f == math.Trunc(f):
		return strconv.AppendInt(dst, int64(f), 10) // as an integer column takes it too
	}
	return strconv.AppendFloat(dst, v.Float(), 'g', -1, floatBits(v))
}

// appendWithEra appends a time's year, and the rest by a layout. PostgreSQL has no year 0.
func appendWithEra(dst []byte, t time.Time, rest string) []byte {
	if t.Year() > 0 {
		return t.AppendFormat(t.AppendFormat(dst, "2006"), rest)
	}
	return append(t.AppendFormat(fmt.Appendf(dst, "%04d", 1-t.Year()), rest), " BC"...)
}

func appendArray(dst []byte, elements []record.Value) ([]byte, error) {
	dst = append(dst, '{')
	for i, element := range elements {
		if i > 0 {
			dst = append(dst, ',')
		}
		text, err := AppendPostgres(nil, element)
		switch {
		case err != nil:
			return dst, err
		case element.IsNull():
			dst = append(dst, "NULL"...)
		case element.Kind() == record.KindArray:
			dst = append(dst, text...)
		default:
			dst = append(dst, '"')
			for _, c := range text {
				if c == '"' || c == '\\' {
					dst = append(dst, '\\')
				}
				dst = append(dst, c)
			}
			dst = append(dst, '"')
		}
	}
	return append(dst, '}'), nil
}
