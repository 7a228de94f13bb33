package jolt

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"runnel.example/runnel/expression/javatime"
)

var patternOf, zoneOf = cached(javatime.Compile), cached(javatime.Zone)

var utc = text("UTC")

func formatTime(t time.Time, pattern, zone Value) Value {
	p, z := patternOf(pattern.asText()), zoneOf(zone.asText())
	if p == nil || z == nil || !pattern.kind().IsText() {
		return Value{}
	}
	return text(p.Format(t.In(z)))
}

func parseTime(date, pattern, zone Value) (time.Time, bool) {
	p, z := patternOf(pattern.asText()), zoneOf(zone.asText())
	if p == nil || z == nil {
		return time.Time{}, false
	}
	t, err := p.Parse(date.asText(), z)
	return t.In(z), err == nil
}

func now(_ *Workspace, list []Value) Value {
	if !texts(list, 2) {
		return Value{}
	}
	return formatTime(time.Now(), list[0], list[1])
}

func nowEpochMillis(*Workspace, []Value) Value { return long(time.Now().UnixMilli()) }

func fromEpochMilli(_ *Workspace, args []Value) Value {
	list, single := spread(args)
	if single.present() {
		list = []Value{single, text("yyyy-MM-dd'T'HH:mm:ssX"), utc}
	}
	if len(list) != 3 || !list[0].kind().IsNumber() {
		return Value{}
	}
	millis := toLong(list[0])
	if !millis.kind().IsInteger() {
		return Value{}
	}
	return formatTime(time.UnixMilli(millis.scalar.Int()), list[1], list[2])
}

func toEpochMilli(_ *Workspace, list []Value) Value {
	if texts(list, 3) {
		if t, ok := parseTime(list[0], list[1], list[2]); ok {
			return long(t.UnixMilli())
		}
	}
	return Value{}
}

// formatDate takes a date, its pattern and the new one, and then one zone for both or one for each.
func formatDate(_ *Workspace, list []Value) Value {
	if len(list) < 3 || !texts(list, min(len(list), 5)) {
		return Value{}
	}
	from, to := utc, utc
	if len(list) > 3 {
		from, to = list[3], list[len(list)-1]
	}
	if t, ok := parseTime(list[0], list[1], from); ok {
		return formatTime(t, list[2], to)
	}
	return Value{}
}

// period is ISO 8601's, as in P1Y2M3W4DT5H6M7.5S.
var period = regexp.MustCompile(`(?i)^([-+]?)P(?:([-+]?\d{1,9})Y)?(?:([-+]?\d{1,9})M)?(?:([-+]?\d{1,9})W)?(?:([-+]?\d{1,9})D)?` +
	`(?:T(?:([-+]?\d{1,9})H)?(?:([-+]?\d{1,9})M)?(?:([-+]?\d{1,9}(?:[.,]\d{0,9})?)S)?)?$`)

// moveDate adds or subtracts a period on the zone's clock, so that a day is not always 24 hours.
func moveDate(direction int) function {
	return func(_ *Workspace, list []Value) Value {
		if !texts(list, 4) {
			return Value{}
		}
		t, ok := parseTime(list[0], list[1], list[3])
		parts := period.FindStringSubmatch(list[2].asText())
		if !ok || parts == nil || strings.Join(parts[2:], "") == "" {
			return Value{}
		}
		sign := direction
		if parts[1] == "-" {
			sign = -sign
		}
		part := func(i int) int {
			n, _ := strconv.Atoi(parts[i]) // One that is left out is 0.
			return sign * n
		}
		seconds, _ := time.ParseDuration(strings.Replace(parts[8], ",", ".", 1) + "s")
		wall := time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), time.UTC)
		wall = javatime.AddDate(wall, 12*part(2)+part(3), 7*part(4)+part(5))
		wall = time.Unix(wall.Unix()+int64(3600*part(6)+60*part(7)), int64(wall.Nanosecond())).UTC().Add(time.Duration(sign) * seconds)
		return formatTime(javatime.OnClock(wall, t.Location()), list[1], list[3])
	}
}
