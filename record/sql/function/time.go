package function

import (
	"errors"
	"fmt"
	"time"

	"runnel.example/runnel/expression/javatime"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql/syntax"
	"runnel.example/runnel/record/sql/types"
)

var timeFunctions = map[string]scalar{
	"EXTRACT": {2, 2, func(args []Arg) (Call, error) { return extract(args[0].Constant.Text(), args) }},
	"YEAR":    part("YEAR"), "QUARTER": part("QUARTER"), "MONTH": part("MONTH"), "WEEK": part("WEEK"),
	"DAYOFYEAR": part("DOY"), "DAYOFMONTH": part("DAY"), "DAYOFWEEK": part("DOW"),
	"HOUR": part("HOUR"), "MINUTE": part("MINUTE"), "SECOND": part("SECOND"),
	"LAST_DAY": fixed(types.Date, 1, params(types.Timestamp), func(v []value) (value, error) {
		year, month, _ := types.Wall(v[0]).Date()
		return record.DateOf(time.Date(year, month+1, 0, 0, 0, 0, 0, time.UTC)), nil
	}),
	"TIMESTAMPADD":  {3, 3, timestampAdd},
	"TIMESTAMPDIFF": {3, 3, timestampDiff},
	// The third argument is any interval of the type that is wanted.
	syntax.Between: {3, 3, func(args []Arg) (Call, error) {
		t := args[2].Type
		return Call{Params: repeated(types.Timestamp, 2), Result: t, Apply: func(v []value) (value, error) {
			return record.Long(between(v[1], v[0], t.Kind)), nil
		}}, nil
	}},
}

const microsPerDay = 86400e6

// temporal returns the type that an argument has as a point in time.
func temporal(t types.Type) (types.Type, error) {
	switch {
	case t.Kind.IsTemporal():
		return t.Computed(), nil
	case t.Kind == record.KindString, t.Kind == types.KindAny, t.Kind == record.KindNull:
		return types.Type{Kind: record.KindTimestamp, Precision: 6}, nil
	}
	return t, fmt.Errorf("it takes a date, a time or a timestamp, not %s", t)
}

var errYear = errors.New("the result is not in the years 0 to 9999")

// shift moves a date, a time or a timestamp by an interval. A date moves only by whole days.
func shift(kind record.Kind, v value, interval record.Kind, n int64) (value, error) {
	const maxMonths = 12 * 10_000
	wall := types.Wall(v)
	switch {
	case interval == types.KindMonths && (n > maxMonths || n < -maxMonths):
		return v, errYear
	case interval == types.KindMonths:
		wall = javatime.AddDate(wall, int(n), 0)
	case kind == record.KindDate:
		wall = wall.AddDate(0, 0, int(n/microsPerDay))
	default:
		wall = wall.AddDate(0, 0, int(n/microsPerDay)).Add(time.Duration(n%microsPerDay) * time.Microsecond)
	}
	if year := wall.Year(); kind != record.KindTime && (year < 0 || year > 9999) {
		return v, errYear
	}
	return types.FromWall(kind, wall), nil
}

// between returns the whole months or microseconds from one point in time to another.
func between(from, to value, interval record.Kind) int64 {
	a, b := types.Wall(from), types.Wall(to)
	switch {
	case interval == types.KindMicros:
		return b.UnixMicro() - a.UnixMicro()
	case b.Before(a):
		return -between(to, from, interval)
	}
	months := (b.Year()-a.Year())*12 + int(b.Month()-a.Month())
	if javatime.AddDate(a, months, 0).After(b) {
		months--
	}
	return int64(months)
}

func unitOf(name string) (types.Unit, error) {
	unit, ok := types.Units[name]
	if !ok {
		return unit, fmt.Errorf("it does not take the unit %s", name)
	}
	return unit, nil
}

func timestampAdd(args []Arg) (Call, error) {
	unit, errUnit := unitOf(args[0].Constant.Text())
	t, err := temporal(args[2].Type)
	if unit.Kind == types.KindMicros && unit.Size < microsPerDay && t.Kind == record.KindDate {
		t = types.Timestamp
	}
	if unit == types.Units["MICROSECOND"] {
		t.Precision = max(t.Precision, 6)
	}
	return Call{Params: params(types.Varchar, types.BigInt, t), Result: t, Apply: func(v []value) (value, error) {
		n, fits := types.MulInts(v[1].Int(), unit.Size)
		if !fits {
			return value{}, errYear
		}
		return shift(t.Kind, v[2], unit.Kind, n)
	}}, errors.Join(errUnit, err)
}

func timestampDiff(args []Arg) (Call, error) {
	unit, err := unitOf(args[0].Constant.Text())
	t := types.Integer
	if unit.Kind == types.KindMicros && unit.Size < 1e6 {
		t = types.BigInt
	}
	return Call{Params: params(types.Varchar, types.Timestamp, types.Timestamp), Result: t, Apply: func(v []value) (value, error) {
		n := between(v[1], v[2], unit.Kind) / unit.Size
		if !types.Fits(t.Kind, n) {
			return value{}, errors.New("the result is too large for INTEGER; count in MILLISECOND, which gives a BIGINT")
		}
		return record.Integer(t.Kind, n), nil
	}}, err
}

func nanosOfMinute(t time.Time) int64 { return int64(t.Second())*1e9 + int64(t.Nanosecond()) }

var timeParts = map[string]func(time.Time) int64{
	"MILLENNIUM":  func(t time.Time) int64 { return int64(t.Year()+999) / 1000 },
	"CENTURY":     func(t time.Time) int64 { return int64(t.Year()+99) / 100 },
	"DECADE":      func(t time.Time) int64 { return int64(t.Year()) / 10 },
	"YEAR":        func(t time.Time) int64 { return int64(t.Year()) },
	"ISOYEAR":     func(t time.Time) int64 { year, _ := t.ISOWeek(); return int64(year) },
	"QUARTER":     func(t time.Time) int64 { return int64(t.Month()+2) / 3 },
	"MONTH":       func(t time.Time) int64 { return int64(t.Month()) },
	"WEEK":        func(t time.Time) int64 { _, week := t.ISOWeek(); return int64(week) },
	"DOY":         func(t time.Time) int64 { return int64(t.YearDay()) },
	"DAY":         func(t time.Time) int64 { return int64(t.Day()) },
	"DOW":         func(t time.Time) int64 { return int64(t.Weekday()) + 1 },
	"ISODOW":      func(t time.Time) int64 { return int64(t.Weekday()+6)%7 + 1 },
	"HOUR":        func(t time.Time) int64 { return int64(t.Hour()) },
	"MINUTE":      func(t time.Time) int64 { return int64(t.Minute()) },
	"SECOND":      func(t time.Time) int64 { return int64(t.Second()) },
	"MILLISECOND": func(t time.Time) int64 { return nanosOfMinute(t) / 1e6 },
	"MICROSECOND": func(t time.Time) int64 { return nanosOfMinute(t) / 1e3 },
	"NANOSECOND":  nanosOfMinute,
	"EPOCH":       time.Time.Unix,
}

// wrapsAt has the unit at which each part of an interval starts again.
var wrapsAt = map[string]string{"MONTH": "YEAR", "HOUR": "DAY", "MINUTE": "HOUR", "SECOND": "MINUTE", "MILLISECOND": "MINUTE", "MICROSECOND": "MINUTE"}

func part(unit string) scalar {
	return scalar{1, 1, func(args []Arg) (Call, error) { return extract(unit, args) }}
}

// extract takes a part of its last argument.
func extract(name string, args []Arg) (Call, error) {
	last := len(args) - 1
	if t := args[last].Type; t.IsInterval() {
		unit, wrap := types.Units[name], types.Units[wrapsAt[name]].Size
		if name == "EPOCH" {
			unit = types.Units["SECOND"]
		}
		if unit.Kind != t.Kind {
			return Call{}, fmt.Errorf("%s has no %s", t, name)
		}
		return Call{Result: types.BigInt, Apply: func(v []value) (value, error) {
			if wrap > 0 {
				return record.Long(v[last].Int() % wrap / unit.Size), nil
			}
			return record.Long(v[last].Int() / unit.Size), nil
		}}, nil
	}
	t, err := temporal(args[last].Type)
	get := timeParts[name]
	return Call{Params: append(repeated(types.Varchar, last), t), Result: types.BigInt, Apply: func(v []value) (value, error) {
		return record.Long(get(types.Wall(v[last]))), nil
	}}, err
}

// toUnit is FLOOR and CEIL of a point in time. A week starts on Sunday.
func toUnit(t types.Type, name string, up bool) (Call, error) {
	unit, errUnit := unitOf(name)
	t, err := temporal(t)
	return Call{Params: params(t), Result: t, Apply: func(v []value) (value, error) {
		wall := types.Wall(v[0])
		var floor time.Time
		switch {
		case name == "WEEK":
			floor = wall.Truncate(24*time.Hour).AddDate(0, 0, -int(wall.Weekday()))
		case unit.Kind == types.KindMicros:
			floor = wall.Truncate(time.Duration(unit.Size) * time.Microsecond)
		default:
			first := 0
			if unit.Size > types.Units["DECADE"].Size {
				first = 1 // A century starts in its year 1.
			}
			months := (wall.Year()-first)*12 + int(wall.Month()) - 1
			floor = time.Date(first, time.Month(months-months%int(unit.Size)+1), 1, 0, 0, 0, 0, time.UTC)
		}
		if up && floor.Before(wall) {
			return shift(t.Kind, types.FromWall(t.Kind, floor), unit.Kind, unit.Size)
		}
		return types.FromWall(t.Kind, floor), nil
	}}, errors.Join(errUnit, err)
}
