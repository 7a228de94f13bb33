package javatime

import "time"

// field is one number that describes a time.
type field uint8

const (
	era field = iota
	year
	yearOfEra
	quarter
	month
	day
	dayOfYear
	julianDay
	weekYear
	weekOfYear
	weekOfMonth
	weekday // from 1 for Sunday
	weekdayInMonth
	halfDay
	dayPeriod
	hour
	clockHour
	hourOfHalf
	clockHourOfHalf
	minute
	second
	nano
	milliOfDay
	nanoOfDay
	offsetSeconds
	fieldCount
)

const (
	secondsPerDay = 24 * 60 * 60
	julianEpoch   = 40587 // the modified Julian day of 1970-01-01
	maxYear       = 292_000_000
	maxOffset     = 18 * 60 * 60
)

var fieldRanges = [fieldCount]struct {
	name     string
	min, max int64
}{
	era:             {"era", 0, 1},
	year:            {"year", -maxYear, maxYear},
	yearOfEra:       {"year", 1, maxYear},
	quarter:         {"quarter", 1, 4},
	month:           {"month", 1, 12},
	day:             {"day of the month", 1, 31},
	dayOfYear:       {"day of the year", 1, 366},
	julianDay:       {"Julian day", -maxYear * 365, maxYear * 365},
	weekYear:        {"week-based year", -maxYear, maxYear},
	weekOfYear:      {"week of the year", 1, 53},
	weekOfMonth:     {"week of the month", 1, 6},
	weekday:         {"day of the week", 1, 7},
	weekdayInMonth:  {"week of the month", 1, 5},
	halfDay:         {"AM or PM marker", 0, 1},
	dayPeriod:       {"period of the day", 0, night},
	hour:            {"hour", 0, 24},
	clockHour:       {"hour", 0, 24},
	hourOfHalf:      {"hour of the 12-hour clock", 0, 11},
	clockHourOfHalf: {"hour of the 12-hour clock", 0, 12},
	minute:          {"minute", 0, 59},
	second:          {"second", 0, 59},
	nano:            {"fraction of a second", 0, 1e9 - 1},
	milliOfDay:      {"millisecond of the day", 0, secondsPerDay*1e3 - 1},
	nanoOfDay:       {"nanosecond of the day", 0, secondsPerDay*1e9 - 1},
	offsetSeconds:   {"offset in seconds", -maxOffset, maxOffset},
}

// The values of dayPeriod.
const (
	midnight = iota
	noon
	morning
	afternoon
	evening
	night
)

// names holds the words for a field's values, from its least value up.
type names struct{ short, full, narrow []string }

var (
	periodNames = []string{"midnight", "noon", "in the morning", "in the afternoon", "in the evening", "at night"}
	fieldNames  = [fieldCount]names{
		era: {[]string{"BC", "AD"}, []string{"Before Christ", "Anno Domini"}, []string{"B", "A"}},
		quarter: {
			[]string{"Q1", "Q2", "Q3", "Q4"},
			[]string{"1st quarter", "2nd quarter", "3rd quarter", "4th quarter"},
			[]string{"1", "2", "3", "4"},
		},
		month:     calendarNames(12, func(i int) string { return time.Month(i + 1).String() }),
		weekday:   calendarNames(7, func(i int) string { return time.Weekday(i).String() }),
		halfDay:   {short: []string{"AM", "PM"}},
		dayPeriod: {periodNames, periodNames, append([]string{"mi", "n"}, periodNames[morning:]...)},
	}
)

func calendarNames(count int, full func(int) string) (n names) {
	for i := range count {
		name := full(i)
		n.short, n.full, n.narrow = append(n.short, name[:3]), append(n.full, name), append(n.narrow, name[:1])
	}
	return n
}

func (e *element) names() []string {
	switch n := &fieldNames[e.field]; e.count {
	case 4:
		return n.full
	case 5:
		return n.narrow
	default:
		return n.short
	}
}

// wallClock returns the time in UTC that reads as t does in its own zone. Its
// fields come without any look-up in the zone's rules.
func wallClock(t time.Time) time.Time {
	return t.UTC().Add(time.Duration(offsetOf(t)) * time.Second)
}

func offsetOf(t time.Time) int {
	_, seconds := t.Zone()
	return seconds
}

// of returns the field's value on a wall clock. Weeks are those of the United
// States: they start on Sunday, and week 1 is the one that has January 1.
func (f field) of(t time.Time) int64 {
	if f >= halfDay {
		return f.ofClock(t)
	}
	saturday := func() time.Time { return t.AddDate(0, 0, int(time.Saturday-t.Weekday())) }
	var n int
	switch f {
	case era:
		n = min(max(t.Year(), 0), 1)
	case year:
		n = t.Year()
	case yearOfEra:
		n = max(t.Year(), 1-t.Year())
	case quarter:
		n = (int(t.Month()) + 2) / 3
	case month:
		n = int(t.Month())
	case day:
		n = t.Day()
	case dayOfYear:
		n = t.YearDay()
	case julianDay:
		return t.Truncate(24*time.Hour).Unix()/secondsPerDay + julianEpoch
	case weekYear:
		n = saturday().Year()
	case weekOfYear:
		n = (saturday().YearDay() + 6) / 7
	case weekOfMonth:
		n = (t.Day() + int(time.Saturday-t.Weekday()) + 6) / 7
	case weekday:
		n = int(t.Weekday()) + 1
	default:
		n = (t.Day() + 6) / 7
	}
	return int64(n)
}

func (f field) ofClock(t time.Time) int64 {
	h, m, s := t.Clock()
	sinceMidnight := int64(h*3600+m*60+s)*1e9 + int64(t.Nanosecond())
	switch f {
	case halfDay:
		return int64(h / 12)
	case dayPeriod:
		return periodAt(h, m)
	case hour:
		return int64(h)
	case clockHour:
		return int64((h+23)%24 + 1)
	case hourOfHalf:
		return int64(h % 12)
	case clockHourOfHalf:
		return int64((h+11)%12 + 1)
	case minute:
		return int64(m)
	case second:
		return int64(s)
	case nano:
		return int64(t.Nanosecond())
	case milliOfDay:
		return sinceMidnight / 1e6
	default:
		return sinceMidnight
	}
}

func periodAt(h, m int) int64 {
	switch {
	case h == 0 && m == 0:
		return midnight
	case h == 12 && m == 0:
		return noon
	case h < 6 || h >= 21:
		return night
	case h < 12:
		return morning
	case h < 18:
		return afternoon
	}
	return evening
}
