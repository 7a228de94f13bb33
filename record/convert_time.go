package record

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// secondsToYear10000 tells units apart, as in NiFi: a count that would pass that year is of a finer one.
// It has a day to spare: 9999-12-31 23:59:59, the usual "no end", is in that year for zones west of Greenwich.
const secondsToYear10000 = 253_402_300_800 + 24*60*60

func (f Formats) toTemporal(v Value, k Kind) (Value, error) {
	var t time.Time
	zoned, counted := true, false
	switch {
	case v.kind.IsTemporal() && (v.kind == KindTimestamp || k == KindTimestamp):
		t, zoned = v.Time(f.Location()), false
	case v.kind.IsText() && f.Pattern(k) != nil:
		var err error
		if t, zoned, err = f.Pattern(k).ParseWall(v.Text()); err != nil {
			// A few digits, or those that miss a pattern of digits, are a bad date and not a count from 1970.
			sample := f.Pattern(k).Format(time.Time{})
			if t, zoned = fromEpoch(v); !zoned || nearEpoch(t) || allDigits(sample) && len(v.Text()) <= len(sample)+1 {
				return v, fmt.Errorf("it does not fit the %s %q: %w", formatProperties[k], f.Pattern(k), err)
			}
			counted = true
		}
	case v.kind.IsText() || v.kind.IsNumber():
		if t, counted = fromEpoch(v); !counted {
			return v, errors.New("it is not a count of milliseconds, and no " + formatProperties[k] + " is set")
		}
		// Any zone's midnight is on a whole or a half minute.
		if k == KindDate && nearEpoch(t) && t.UnixMilli()%30_000 != 0 {
			return v, errors.New("as a count of milliseconds it is no start of a day; read it as text with a Date Format")
		}
	default:
		return v, errUnrelated
	}
	if counted {
		t = t.In(f.Location())
	}
	return temporalOf(k, t, zoned), nil
}

// nearEpoch reports whether a count of milliseconds is so small that it is more likely
// something else: seconds, the day number of a spreadsheet, or 20270131.
func nearEpoch(t time.Time) bool { return max(t.Unix(), -t.Unix()) < 1e7 }

var formatProperties = map[Kind]string{KindDate: "Date Format", KindTime: "Time Format", KindTimestamp: "Timestamp Format"}

// fromEpoch reads a whole number as milliseconds, and one with a point as seconds.
func fromEpoch(v Value) (time.Time, bool) {
	if v.kind.IsInteger() {
		return fromMillis(v.num), true
	}
	if n, scale, ok := plainNumber(v.Text()); ok && scale == 0 {
		return fromMillis(n), true
	}
	decimal, err := ParseDecimal(v.String())
	whole, fraction, pointed := strings.Cut(decimal.Text(), ".")
	n, tooLarge := strconv.ParseInt(whole, 10, 64)
	if err != nil || tooLarge != nil {
		return time.Time{}, false
	}
	if !pointed && v.kind != KindFloat && v.kind != KindDouble {
		return fromMillis(n), true
	}
	part, _ := strconv.ParseFloat("0."+fraction+"0", 64) // it is all digits
	if strings.HasPrefix(whole, "-") {
		part = -part
	}
	if n > secondsToYear10000 {
		return time.UnixMilli(n).Add(time.Duration(math.Round(part * 1e6))), true
	}
	return time.Unix(n, int64(math.Round(part*1e9))), true
}

func fromMillis(n int64) time.Time {
	if n > secondsToYear10000*1000 {
		return time.UnixMicro(n)
	}
	return time.UnixMilli(n)
}

// Recognize returns text as a timestamp, a date or a time, if it follows one of the patterns.
func (f Formats) Recognize(text string) (Value, bool) {
	for k := KindTimestamp; k <= KindTime; k++ {
		if pattern := f.Pattern(k); pattern != nil {
			if t, zoned, ok := pattern.Match(text); ok {
				return temporalOf(k, t, zoned), true
			}
		}
	}
	return Value{}, false
}

func temporalOf(k Kind, t time.Time, zoned bool) Value {
	switch {
	case k == KindDate:
		return DateOf(t)
	case k == KindTime:
		return TimeOf(t)
	case zoned:
		return Timestamp(t)
	}
	return LocalTimestamp(t)
}
