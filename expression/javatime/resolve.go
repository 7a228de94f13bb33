package javatime

import (
	"errors"
	"fmt"
	"time"
)

var errTooShort = errors.New("it ends too early")

// resolve builds a wall clock time from the fields that were read, and then
// checks that every one of them is true of it.
func (r *reader) resolve(defaultYear int) (time.Time, error) {
	for f := range fieldCount {
		if v, limits := r.values[f], &fieldRanges[f]; r.has(f) && (v < limits.min || v > limits.max) {
			return time.Time{}, fmt.Errorf("the %s cannot be %d", limits.name, v)
		}
	}
	date, complete := r.date(defaultYear)
	clock := r.clock()
	if clock > 24*time.Hour {
		return time.Time{}, errors.New("the hour can be 24 only at 24:00:00")
	}
	// The end of a day, 24:00, is checked against the date that was written.
	check := date.Add(clock % (24 * time.Hour))
	for f := range offsetSeconds {
		if r.has(f) && !r.agrees(f, check, complete) {
			return time.Time{}, fmt.Errorf("the %s does not fit the rest", fieldRanges[f].name)
		}
	}
	return date.Add(clock), nil
}

func (r *reader) agrees(f field, t time.Time, completeDate bool) bool {
	got, want := r.values[f], f.of(t)
	switch f {
	case month:
		return got == want || r.has(day) && r.values[day] != day.of(t) // then the day is to blame
	case era, quarter, weekOfYear, weekOfMonth, weekday, weekdayInMonth:
		return got == want || !completeDate
	case weekYear:
		return got == want || !r.has(year) && !r.has(yearOfEra)
	case hour, clockHour:
		return got%24 == want%24
	case clockHourOfHalf:
		return got%12 == want%12
	case dayPeriod:
		return true
	default:
		return got == want
	}
}

// get returns the first of the fields that was read, or else the fallback.
func (r *reader) get(fallback int, fields ...field) int {
	for _, f := range fields {
		if r.has(f) {
			return int(r.values[f])
		}
	}
	return fallback
}

// date also reports whether the fields determine the day, with no defaults.
func (r *reader) date(defaultYear int) (date time.Time, complete bool) {
	// People often write YYYY for yyyy, and then it is the only year there is.
	y := r.get(defaultYear, year, yearOfEra, weekYear)
	if r.get(1, era) == 0 && !r.has(year) && r.has(yearOfEra) {
		y = 1 - y
	}
	hasYear := r.has(year) || r.has(yearOfEra) || r.has(weekYear)
	m := r.get(3*r.get(1, quarter)-2, month)
	on := func(month, day int) time.Time { return time.Date(y, time.Month(month), day, 0, 0, 0, 0, time.UTC) }
	inWeek := func(month int, week field) time.Time {
		firstSunday := 1 - int(on(month, 1).Weekday())
		return on(month, firstSunday+7*(r.get(1, week)-1)+r.get(1, weekday)-1)
	}
	switch {
	case r.has(julianDay):
		return time.Unix((r.values[julianDay]-julianEpoch)*secondsPerDay, 0).UTC(), true
	case r.has(dayOfYear):
		return on(1, r.get(1, dayOfYear)), hasYear
	case r.has(day):
		return on(m, r.get(1, day)), hasYear && r.has(month)
	case r.has(weekOfYear) && r.has(weekYear):
		y = r.get(y, weekYear)
		return inWeek(1, weekOfYear), true
	case r.has(weekOfMonth) && r.has(weekday):
		return inWeek(m, weekOfMonth), hasYear && r.has(month)
	case r.has(weekdayInMonth) && r.has(weekday):
		first := (r.get(1, weekday)+6-int(on(m, 1).Weekday()))%7 + 1
		return on(m, first+7*(r.get(1, weekdayInMonth)-1)), hasYear && r.has(month)
	}
	return on(m, 1), false
}

// clock returns the time since midnight.
func (r *reader) clock() time.Duration {
	switch {
	case r.has(nanoOfDay):
		return time.Duration(r.values[nanoOfDay])
	case r.has(milliOfDay):
		return time.Duration(r.values[milliOfDay]) * time.Millisecond
	}
	h := r.get(0, hourOfHalf, clockHourOfHalf) % 12
	period := r.get(morning, dayPeriod)
	if r.get(0, halfDay) == 1 || period == noon || period == afternoon || period == evening || period == night && h >= 6 {
		h += 12
	}
	h = r.get(r.get(h, clockHour)%24, hour)
	return time.Duration(h*3600+r.get(0, minute)*60+r.get(0, second))*time.Second + time.Duration(r.values[nano])
}

// place finds the moment that a wall clock time stands for.
func (r *reader) place(wall time.Time, loc *time.Location) time.Time {
	if r.has(offsetSeconds) {
		seconds := r.get(0, offsetSeconds)
		return withOffset(wall, seconds).In(offsetZone("", seconds))
	}
	if r.zone != nil {
		loc = r.zone
	}
	earlier, later := moments(wall, loc)
	if r.standard {
		return later
	}
	return earlier
}

func withOffset(wall time.Time, seconds int) time.Time {
	return wall.Add(-time.Duration(seconds) * time.Second)
}

// moments returns when the clocks of loc read wall. The two differ in the hour
// that daylight saving repeats. A skipped time moves on by the length of the gap.
func moments(wall time.Time, loc *time.Location) (earlier, later time.Time) {
	const margin = 24 * time.Hour // more than any offset
	before, after := offsetOf(wall.Add(-margin).In(loc)), offsetOf(wall.Add(margin).In(loc))
	earlier, later = withOffset(wall, before).In(loc), withOffset(wall, after).In(loc)
	switch {
	case before == after || offsetOf(later) != after:
		return earlier, earlier
	case offsetOf(earlier) != before:
		return later, later
	}
	return earlier, later
}

// AddDate moves t along the calendar of its zone, as Java's ZonedDateTime
// does. The time of day stays, and a month that is too short gives its last day.
func AddDate(t time.Time, months, days int) time.Time {
	wall := wallClock(t)
	moved := wall.AddDate(0, months, 0)
	if moved.Day() != wall.Day() {
		moved = moved.AddDate(0, 0, -moved.Day())
	}
	earlier, later := moments(moved.AddDate(0, 0, days), t.Location())
	if offsetOf(later) == offsetOf(t) {
		return later
	}
	return earlier
}

// OnClock returns the first time at which the clocks of loc read as wall does in UTC. If
// they skip that reading, it keeps it, in a zone with the offset from before the change.
func OnClock(wall time.Time, loc *time.Location) time.Time {
	if loc == time.UTC {
		return wall
	}
	t, _ := moments(wall, loc)
	if !wallClock(t).Equal(wall) {
		return t.In(time.FixedZone("", int(wall.Sub(t)/time.Second)))
	}
	return t
}
