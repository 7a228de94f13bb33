package types

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"runnel.example/runnel/record"
)

// Wall returns what the clock and the calendar show for a date, a time or a timestamp, as a
// time in UTC. SQL calculates on that, so daylight saving changes no result.
func Wall(v record.Value) time.Time {
	if v.Kind() == record.KindTimestamp && !v.IsLocal() {
		v = record.LocalTimestamp(v.Time(time.Local))
	}
	return v.Time(time.UTC)
}

// FromWall is the reverse of [Wall].
func FromWall(k record.Kind, wall time.Time) record.Value {
	switch k {
	case record.KindDate:
		return record.DateOf(wall)
	case record.KindTime:
		return record.TimeOf(wall)
	}
	return record.LocalTimestamp(wall)
}

var layouts = map[record.Kind][]string{
	record.KindDate:      {"2006-1-2"},
	record.KindTime:      {"15:4:5", "15:4"},
	record.KindTimestamp: {"2006-1-2 15:4:5", "2006-1-2", "2006-1-2 15:4", "2006-1-2T15:4:5", time.RFC3339},
}

var spellings = map[record.Kind]string{record.KindDate: "yyyy-MM-dd", record.KindTime: "HH:mm:ss", record.KindTimestamp: "yyyy-MM-dd HH:mm:ss"}

func parseTemporal(text string, k record.Kind) (record.Value, error) {
	for _, layout := range layouts[k] {
		switch t, err := time.Parse(layout, strings.TrimSpace(text)); {
		case err != nil:
		case layout == time.RFC3339:
			return record.Timestamp(t), nil
		default:
			return FromWall(k, t), nil
		}
	}
	return record.Value{}, fmt.Errorf("it is not a valid %s", spellings[k])
}

func toTemporal(v record.Value, to Type, cut bool) (_ record.Value, err error) {
	switch k := v.Kind(); {
	case k.IsText():
		v, err = parseTemporal(v.Text(), to.Kind)
	case k.IsNumber() && to.Kind == record.KindTimestamp:
		v, err = toNumber(v, BigInt, true)
		v = record.Timestamp(time.UnixMilli(v.Int()))
	case !k.IsTemporal():
		err = errors.New("it is not a date or a time")
	case k != to.Kind:
		v = FromWall(to.Kind, Wall(v))
	}
	if err != nil || !cut || to.Kind == record.KindDate {
		return v, err
	}
	t := v.Time(time.UTC).Truncate(time.Duration(math.Pow10(9 - to.Precision)))
	if to.Kind == record.KindTimestamp && !v.IsLocal() {
		return record.Timestamp(t), nil
	}
	return FromWall(to.Kind, t), nil
}

// Unit is a length of time.
type Unit struct {
	// Kind is KindMonths or KindMicros, and Size is how many of those.
	Kind record.Kind
	Size int64
}

// Units has the lengths of time by name.
var Units = map[string]Unit{
	"MILLENNIUM": {KindMonths, 12000}, "CENTURY": {KindMonths, 1200}, "DECADE": {KindMonths, 120},
	"YEAR": {KindMonths, 12}, "QUARTER": {KindMonths, 3}, "MONTH": {KindMonths, 1},
	"WEEK": {KindMicros, 7 * 86400e6}, "DAY": {KindMicros, 86400e6}, "HOUR": {KindMicros, 3600e6}, "MINUTE": {KindMicros, 60e6},
	"SECOND": {KindMicros, 1e6}, "MILLISECOND": {KindMicros, 1e3}, "MICROSECOND": {KindMicros, 1},
}

// intervalFields are the units that a literal may have several of.
var intervalFields = []string{"YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"}

// Interval returns the type of intervals from one unit to another. Its Precision is how many fields it has.
func Interval(from, to string) (Type, error) {
	t := Type{Kind: Units[to].Kind, Unit: to, Precision: 1}
	if first, last := slices.Index(intervalFields, from), slices.Index(intervalFields, to); from != to {
		if first < 0 || last < first || Units[from].Kind != t.Kind {
			return t, fmt.Errorf("there is no INTERVAL %s TO %s", from, to)
		}
		t.Precision = last - first + 1
	}
	return t, nil
}

// Fields returns the units that an interval is written in.
func (t Type) Fields() []string {
	if last := slices.Index(intervalFields, t.Unit) + 1; t.Precision > 1 && t.Precision <= last {
		return intervalFields[last-t.Precision : last]
	}
	return []string{t.Unit}
}

var (
	intervalText      = regexp.MustCompile(`^\s*([+-]?)(\d+(?:[-: ]\d+)*)(\.\d+)?\s*$`)
	intervalSeparator = map[string]string{"MONTH": "-", "HOUR": " ", "MINUTE": ":", "SECOND": ":"}
)

func toInterval(v record.Value, from, to Type) (record.Value, error) {
	var total Decimal
	switch {
	case from.IsInterval():
		return v, nil
	case v.Kind().IsText():
		match, fields := intervalText.FindStringSubmatch(v.Text()), to.Fields()
		var parts []string
		if match != nil {
			parts = strings.FieldsFunc(match[2]+match[3], func(r rune) bool { return strings.ContainsRune("-: ", r) })
		}
		if len(parts) != len(fields) || match[3] != "" && to.Unit != "SECOND" {
			return v, fmt.Errorf("it does not have the form of %s", strings.Join(fields, ", "))
		}
		for i, part := range parts {
			n, err := record.ParseDecimal(match[1] + part)
			if err != nil {
				return v, err
			}
			total = total.Add(DecimalFrom(n).Mul(Whole(Units[fields[i]].Size)))
		}
	default:
		n, err := toNumber(v, Exact, false)
		if err != nil {
			return v, err
		}
		total = DecimalFrom(n).Mul(Whole(Units[to.Unit].Size))
	}
	n, ok := total.Int()
	if !ok {
		return v, errRange
	}
	return record.Long(n), nil
}

func formatInterval(n int64, t Type) string {
	text := "+"
	if n < 0 {
		text, n = "-", -n
	}
	for i, field := range t.Fields() {
		size := Units[field].Size
		if i == 0 {
			text += strconv.FormatInt(n/size, 10)
		} else {
			text += fmt.Sprintf("%s%02d", intervalSeparator[field], n/size)
		}
		if n %= size; field == "SECOND" {
			text += fmt.Sprintf(".%06d", n)
		}
	}
	return text
}
