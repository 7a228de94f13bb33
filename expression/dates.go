package expression

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"runnel.example/runnel/expression/javastring"
	"runnel.example/runnel/expression/javatime"
)

var dateFunctions = []*function{
	none.fn("now").gives(date, generator(func() value { return dateValue(time.Now().UnixMilli()) }),
		"The current time."),
	date.fn("format", text.arg("pattern"), text.opt("zone")).gives(text, formatTime,
		"The date written by a pattern, in the given time zone or the default one."),
	instant.fn("formatInstant", text.arg("pattern"), text.arg("zone")).gives(text, formatTime,
		"The instant written by a pattern, to the nanosecond."),
	anything.fn("toDate", text.opt("pattern"), text.opt("zone")).gives(date, toDate,
		"Text read leniently by a pattern, or a number taken as milliseconds since 1970."),
	anything.fn("toInstant", text.opt("pattern"), text.opt("zone")).gives(instant, toInstant,
		"Text read strictly by a pattern and a zone, which go together, or a number taken as milliseconds since 1970."),
	instant.fn("toMicros").gives(whole, sinceEpoch(time.Microsecond),
		"Microseconds since 1970."),
	instant.fn("toNanos").gives(whole, sinceEpoch(time.Nanosecond),
		"Nanoseconds since 1970."),
	date.fn("plusDuration", text.arg("amount"), text.opt("zone")).gives(date, shiftTime(1),
		"The date moved on by an amount such as `3 days`, along the calendar of the zone."),
	date.fn("minusDuration", text.arg("amount"), text.opt("zone")).gives(date, shiftTime(-1),
		"The date moved back by an amount such as `3 days`, along the calendar of the zone."),
	instant.fn("plusInstantDuration", text.arg("amount")).gives(instant, shiftTime(1),
		"The instant moved on by an amount, along the calendar of UTC."),
	instant.fn("minusInstantDuration", text.arg("amount")).gives(instant, shiftTime(-1),
		"The instant moved back by an amount, along the calendar of UTC."),
	text.fn("isValidDate", text.arg("pattern"), text.opt("zone")).gives(boolean, isValidDate,
		"Whether the subject fits the pattern and names a time that exists, in the zone if one is given."),
	text.fn("isValidInstant").gives(boolean, unary(falseValue, isValidInstant),
		"Whether the subject is a time with an offset in ISO 8601 or RFC 1123 form."),
}

var (
	datePrinted = javatime.MustCompile("EEE MMM dd HH:mm:ss zzz yyyy")
	dateSlashed = javatime.MustCompile("yyyy/MM/dd HH:mm:ss[.SSS]")
	rfc1123     = []*javatime.Pattern{
		javatime.MustCompile("[EEE, ]d MMM yyyy HH:mm[:ss] 'GMT'"),
		javatime.MustCompile("[EEE, ]d MMM yyyy HH:mm[:ss] xx"),
	}
)

func printDate(t time.Time) string { return datePrinted.Format(t) }

// readDate converts text to a date where no pattern is given.
func readDate(s string, loc *time.Location) (value, error) {
	if allDigits(s) {
		millis, err := parseWhole(s, 10)
		return dateValue(millis.n), err
	}
	pattern := datePrinted
	if s != "" && isDigit(s[0]) {
		pattern = dateSlashed
	}
	t, err := pattern.Parse(s, loc)
	if err != nil {
		return null, fmt.Errorf("%s is not a date; read it with toDate(pattern) first", excerpt(s))
	}
	return dateValue(t.UnixMilli()), nil
}

// readInstant converts text to an instant where no pattern is given.
func readInstant(s string) (value, error) {
	if allDigits(s) {
		millis, err := parseWhole(s, 10)
		return fromNumber(millis, instant), err
	}
	t, ok := parseStandardInstant(s)
	if !ok {
		return null, fmt.Errorf("%s is not an instant; read it with toInstant(pattern, zone) first", excerpt(s))
	}
	return instantValue(t), nil
}

func parseStandardInstant(s string) (time.Time, bool) {
	// Go takes a one-digit hour and a decimal comma, and Java a leap second.
	if len(s) > len("2006-01-02T15:") && s[len("2006-01-02T15")] == ':' && !strings.Contains(s, ",") {
		iso := strings.Replace(strings.ToUpper(s), "T23:59:60", "T23:59:59", 1)
		for _, layout := range [...]string{time.RFC3339Nano, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05Z07"} {
			if t, err := time.Parse(layout, iso); err == nil {
				return t, true
			}
		}
	}
	for _, pattern := range rfc1123 {
		if t, err := pattern.ParseLenient(s, time.UTC); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

func isValidInstant(s value) (value, error) {
	_, ok := parseStandardInstant(javastring.Trim(s.s))
	return boolValue(ok), nil
}

// timeValue returns t as a value of the kind that the function gives.
func (c *call) timeValue(t time.Time) value {
	if c.function.result == date {
		return dateValue(t.UnixMilli())
	}
	return instantValue(t)
}

// zone returns the time zone that the second argument names. Without one it
// is the fallback, and an error if that is nil.
func (c *call) zone(fallback *time.Location) func(scope) (*time.Location, error) {
	named := prepared(c, 1, javatime.Zone)
	return func(sc scope) (*time.Location, error) {
		loc, err := named(sc)
		switch {
		case loc != nil || err != nil:
			return loc, err
		case fallback == nil:
			return nil, c.missing(1)
		}
		return fallback, nil
	}
}

// withPattern builds a function whose arguments are a date pattern and a zone.
// It gives null if the subject or the pattern is null.
func (c *call) withPattern(fallback *time.Location, f func(value, *javatime.Pattern, *time.Location) (value, error)) node {
	pattern, zone := prepared(c, 0, javatime.Compile), c.zone(fallback)
	return c.apply(null, func(sc scope, s value) (value, error) {
		p, err := pattern(sc)
		if p == nil {
			return null, err
		}
		loc, err := zone(sc)
		if err != nil {
			return null, err
		}
		return f(s, p, loc)
	})
}

func formatTime(c *call) node {
	fallback := c.Location
	if c.function.subject == instant {
		fallback = nil
	}
	return c.withPattern(fallback, func(s value, p *javatime.Pattern, loc *time.Location) (value, error) {
		return textValue(p.Format(s.time().In(loc))), nil
	})
}

func toDate(c *call) node { return c.toTime((*javatime.Pattern).ParseLenient, c.Location) }

func toInstant(c *call) node {
	if c.given(0) && !c.given(1) {
		c.reject(c.offset, errors.New("a pattern needs a time zone after it"))
	}
	return c.toTime((*javatime.Pattern).Parse, nil)
}

func (c *call) toTime(parse func(*javatime.Pattern, string, *time.Location) (time.Time, error), fallback *time.Location) node {
	if !c.given(0) || c.subject.kind != text {
		millis := c.as(whole, c.subject, c.offset, "its subject")
		return c.as(c.function.result, millis, c.offset, "its subject")
	}
	return c.withPattern(fallback, func(s value, p *javatime.Pattern, loc *time.Location) (value, error) {
		t, err := parse(p, s.s, loc)
		return c.timeValue(t), err
	})
}

func isValidDate(c *call) node {
	pattern, zone := prepared(c, 0, javatime.Compile), c.zone(time.UTC)
	return c.apply(falseValue, func(sc scope, s value) (value, error) {
		// A bad pattern or zone in an attribute only makes the date invalid.
		p, patternErr := pattern(sc)
		loc, zoneErr := zone(sc)
		if inner, failed := errors.AsType[*EvalError](errors.Join(patternErr, zoneErr)); failed {
			return null, inner
		}
		return boolValue(p != nil && loc != nil && p.Valid(javastring.Trim(s.s), loc)), nil
	})
}

func sinceEpoch(unit time.Duration) func(*call) node {
	return unary(null, func(s value) (value, error) {
		units, err := multiplyWhole(s.n, int64(time.Second/unit))
		if err == nil {
			units, err = addWhole(units, int64(s.nanos)/int64(unit))
		}
		return wholeValue(units), err
	})
}

// amount is a length of time. Days and months follow the calendar.
type amount struct{ nanos, seconds, days, months int64 }

var (
	amountForm  = regexp.MustCompile(`(?i)^\s*(\d+)\s+([a-z]+?)s?\s*$`)
	amountUnits = map[string]amount{
		"nanosecond": {nanos: 1}, "second": {seconds: 1}, "minute": {seconds: 60}, "hour": {seconds: 3600},
		"day": {days: 1}, "week": {days: 7}, "month": {months: 1}, "year": {months: 12},
	}
)

// farthest keeps a time's milliseconds within 64 bits: it is 285 million years.
const farthest int64 = 9e15

func parseAmount(s string) (*amount, error) {
	var unit amount
	match := amountForm.FindStringSubmatch(s)
	if match != nil {
		unit = amountUnits[strings.ToLower(match[2])]
	}
	if unit == (amount{}) {
		return nil, fmt.Errorf("%s is not an amount such as \"3 days\"; the units are nanoseconds, seconds, minutes, hours, days, weeks, months and years", excerpt(s))
	}
	n, err := strconv.ParseInt(match[1], 10, 64)
	if seconds := unit.seconds + (unit.days+31*unit.months)*86400; err != nil || seconds > 0 && n > farthest/seconds {
		return nil, fmt.Errorf("%s is too long a time", excerpt(s))
	}
	return &amount{n * unit.nanos, n * unit.seconds, n * unit.days, n * unit.months}, nil
}

func (a *amount) addTo(t time.Time, sign int64) time.Time {
	if a.days != 0 || a.months != 0 {
		return javatime.AddDate(t, int(sign*a.months), int(sign*a.days))
	}
	return time.Unix(t.Unix()+sign*a.seconds, int64(t.Nanosecond())).Add(time.Duration(sign * a.nanos))
}

func shiftTime(sign int64) func(*call) node {
	return func(c *call) node {
		length := prepared(c, 0, parseAmount)
		zone := func(scope) (*time.Location, error) { return time.UTC, nil }
		if c.function.result == date {
			zone = c.zone(c.Location)
		}
		return c.apply(null, func(sc scope, s value) (value, error) {
			a, err := length(sc)
			if a == nil {
				return null, c.orMissing(err, 0)
			}
			loc, err := zone(sc)
			if err != nil {
				return null, err
			}
			t := a.addTo(s.time().In(loc), sign)
			if max(t.Unix(), -t.Unix()) > farthest {
				return null, errors.New("the result is out of the range of dates")
			}
			return c.timeValue(t), nil
		})
	}
}
