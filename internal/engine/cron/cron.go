// Package cron reads NiFi's two cron dialects: Quartz in 1.x and Spring's in 2.x.
// Both have the fields second, minute, hour, day of month, month and day of week.
// Quartz may add a year, and numbers Sunday 1 where Spring has 0 and 7.
package cron

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Dialect is a flavour of cron expression.
type Dialect int

// The dialects.
const (
	Spring Dialect = iota
	Quartz
)

const lastYear = 2199

var macros = map[string]string{
	"@YEARLY": "0 0 0 1 1 *", "@ANNUALLY": "0 0 0 1 1 *", "@MONTHLY": "0 0 0 1 * *", "@WEEKLY": "0 0 0 * * 0",
	"@DAILY": "0 0 0 * * *", "@MIDNIGHT": "0 0 0 * * *", "@HOURLY": "0 0 * * * *",
}

// Schedule is a parsed expression.
type Schedule struct {
	seconds, minutes, hours, months, years []int
	daysOfMonth, daysOfWeek                []dayTest
}

// dayTest is one item of a day field. It is given noon of the day.
type dayTest func(day time.Time) bool

// field is the values that one place of an expression takes.
type field struct {
	name      string
	low, high int
	names     []string // from low on
	// every is where * starts, which matters with a step.
	every int
}

var (
	secondField = field{name: "second", high: 59}
	minuteField = field{name: "minute", high: 59}
	hourField   = field{name: "hour", high: 23}
	dayField    = field{name: "day of month", low: 1, high: 31, every: 1}
	monthField  = field{name: "month", low: 1, high: 12, every: 1, names: strings.Fields("JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC")}
	yearField   = field{name: "year", low: 1970, high: lastYear, every: 1970}
	weekdays    = strings.Fields("SUN MON TUE WED THU FRI SAT")
	weekFields  = map[Dialect]field{
		Spring: {name: "day of week", low: 0, high: 7, every: 1, names: weekdays},
		Quartz: {name: "day of week", low: 1, high: 7, every: 1, names: weekdays},
	}
)

// Parse reads an expression.
func Parse(text string, dialect Dialect) (*Schedule, error) {
	upper := strings.ToUpper(strings.TrimSpace(text))
	if expanded, ok := macros[upper]; ok && dialect == Spring {
		upper = expanded
	}
	parts := strings.Fields(upper)
	if len(parts) == 6 {
		parts = append(parts, "*")
	} else if len(parts) != 7 || dialect != Quartz {
		return nil, fmt.Errorf("the cron expression %q has %d fields, and needs 6: second, minute, hour, day of month, month, day of week", text, len(parts))
	}
	s, errs := &Schedule{}, make([]error, 7)
	s.seconds, errs[0] = secondField.list(parts[0])
	s.minutes, errs[1] = minuteField.list(parts[1])
	s.hours, errs[2] = hourField.list(parts[2])
	s.daysOfMonth, errs[3] = dayTests(parts[3], dayOfMonth)
	s.months, errs[4] = monthField.list(parts[4])
	s.daysOfWeek, errs[5] = dayTests(parts[5], weekFields[dialect].dayOfWeek)
	s.years, errs[6] = yearField.list(parts[6])
	for _, err := range errs {
		if err != nil {
			return nil, fmt.Errorf("the cron expression %q: %w", text, err)
		}
	}
	return s, nil
}

func (f field) value(text string) (int, error) {
	if i := slices.Index(f.names, text); i >= 0 {
		return f.low + i, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < f.low || n > f.high {
		return 0, fmt.Errorf("%q is no %s (%d to %d)", text, f.name, f.low, f.high)
	}
	return n, nil
}

func (f field) list(text string) (values []int, err error) {
	for item := range strings.SplitSeq(text, ",") {
		more, err := f.item(item)
		if err != nil {
			return nil, err
		}
		values = append(values, more...)
	}
	slices.Sort(values)
	return slices.Compact(values), nil
}

// item reads a value, a range, which may wrap as in 22-2, or either with a step.
func (f field) item(text string) (values []int, err error) {
	text, stepText, stepped := strings.Cut(text, "/")
	step := 1
	if stepped {
		if step, err = strconv.Atoi(stepText); err != nil || step < 1 || step > lastYear {
			return nil, fmt.Errorf("%q is no step for the %s", stepText, f.name)
		}
	}
	first, last := f.every, f.high
	if text != "*" && text != "?" && (text != "" || !stepped) {
		from, to, ranged := strings.Cut(text, "-")
		if first, err = f.value(from); err == nil && ranged {
			last, err = f.value(to)
		} else if !stepped {
			last = first
		}
	}
	size := f.high - f.low + 1
	for i := 0; err == nil && i <= (last-first+size)%size; i += step {
		values = append(values, f.low+(first-f.low+i)%size)
	}
	return values, err
}

func dayTests(text string, parse func(string) (dayTest, error)) (tests []dayTest, err error) {
	for item := range strings.SplitSeq(text, ",") {
		test, err := parse(item)
		if err != nil {
			return nil, err
		}
		tests = append(tests, test)
	}
	return tests, nil
}

func daysIn(day time.Time) int { return day.AddDate(0, 1, -day.Day()).Day() }

func dayOfMonth(item string) (dayTest, error) {
	switch {
	case item == "L":
		return func(day time.Time) bool { return day.Day() == daysIn(day) }, nil
	case item == "LW":
		return func(day time.Time) bool { return day.Day() == nearestWeekday(day, daysIn(day)) }, nil
	case strings.HasPrefix(item, "L-"):
		before, err := dayField.value(item[2:])
		return func(day time.Time) bool { return day.Day() == daysIn(day)-before }, err
	case strings.HasSuffix(item, "W"):
		target, err := dayField.value(item[:len(item)-1])
		return func(day time.Time) bool { return target <= daysIn(day) && day.Day() == nearestWeekday(day, target) }, err
	}
	days, err := dayField.item(item)
	return func(day time.Time) bool { return slices.Contains(days, day.Day()) }, err
}

// nearestWeekday is the Monday to Friday nearest to a day of the month, within it.
func nearestWeekday(month time.Time, target int) int {
	switch weekday := month.AddDate(0, 0, target-month.Day()).Weekday(); {
	case weekday == time.Saturday && target == 1:
		return 3
	case weekday == time.Saturday:
		return target - 1
	case weekday == time.Sunday && target == daysIn(month):
		return target - 2
	case weekday == time.Sunday:
		return target + 1
	}
	return target
}

func (f field) dayOfWeek(item string) (dayTest, error) {
	is := func(day time.Time, value int) bool { return int(day.Weekday()) == (value-f.low)%7 }
	if item == "L" && f.low == 1 {
		item = "SAT"
	}
	if name, ordinal, ok := strings.Cut(item, "#"); ok {
		value, err := f.value(name)
		week, weekErr := field{name: "week of the month", low: 1, high: 5}.value(ordinal)
		return func(day time.Time) bool { return is(day, value) && (day.Day()+6)/7 == week }, errors.Join(err, weekErr)
	}
	if name, ok := strings.CutSuffix(item, "L"); ok {
		value, err := f.value(name)
		return func(day time.Time) bool { return is(day, value) && day.Day()+7 > daysIn(day) }, err
	}
	values, err := f.item(item)
	return func(day time.Time) bool {
		return slices.ContainsFunc(values, func(value int) bool { return is(day, value) })
	}, err
}

func (s *Schedule) runsOn(day time.Time) bool {
	passes := func(test dayTest) bool { return test(day) }
	return slices.Contains(s.months, int(day.Month())) && slices.Contains(s.years, day.Year()) &&
		slices.ContainsFunc(s.daysOfMonth, passes) && slices.ContainsFunc(s.daysOfWeek, passes)
}

// Next returns the first time after t, in t's zone, or the zero time if there is
// none. A time that the clock skips does not run, and one that it shows twice runs twice.
func (s *Schedule) Next(t time.Time) time.Time {
	for t = t.Truncate(time.Second).Add(time.Second); t.Year() <= lastYear; {
		hour, minute, second := t.Clock()
		toNextHour := time.Duration(3600-60*minute-second) * time.Second
		switch {
		case !s.runsOn(time.Date(t.Year(), t.Month(), t.Day(), 12, 0, 0, 0, time.UTC)):
			// Stop short of midnight, since the day may be an hour shorter than most.
			t = t.Add(toNextHour + time.Duration(max(0, 22-hour))*time.Hour)
		case !slices.Contains(s.hours, hour):
			t = t.Add(toNextHour)
		case !slices.Contains(s.minutes, minute):
			t = t.Add(time.Duration(60-second) * time.Second)
		case !slices.Contains(s.seconds, second):
			t = t.Add(time.Second)
		default:
			return t
		}
	}
	return time.Time{}
}
