package cef

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression/javatime"
	"runnel.example/runnel/record"
)

// Locale is the names of the months in a language.
type Locale struct{ months []string }

// months has the full names. Three letters or more of one stand for it, unless another starts alike.
var months = map[string]string{
	"en": "january february march april may june july august september october november december",
	"de": "januar februar märz april mai juni juli august september oktober november dezember",
	"es": "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
	"fr": "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
	"it": "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
	"pt": "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
}

// LocaleKind is the kind of a property that holds a language tag.
var LocaleKind = component.NewKind("language tag", ParseLocale)

// ParseLocale reads a tag such as en-US.
func ParseLocale(tag string) (*Locale, error) {
	language, _, _ := strings.Cut(strings.ToLower(tag), "-")
	if names, known := months[language]; known {
		return &Locale{strings.Fields(names)}, nil
	}
	if len(language) < 2 || len(language) > 3 || strings.Trim(language, "abcdefghijklmnopqrstuvwxyz") != "" {
		return nil, errors.New("must be a language tag such as en-US")
	}
	return nil, component.NotSupported("months are known only in the languages de, en, es, fr, it and pt")
}

func (l *Locale) month(name string) time.Month {
	name = strings.TrimSuffix(name, ".")
	startsSo := func(full string) bool {
		return len(name) >= 3 && len(name) <= len(full) && strings.EqualFold(full[:len(name)], name)
	}
	i := slices.IndexFunc(l.months, startsSo)
	if i < 0 || slices.ContainsFunc(l.months[i+1:], startsSo) {
		return 0
	}
	return time.Month(i + 1)
}

var zoneName = javatime.MustCompile("yyyy-MM-dd HH:mm:ss z")

// time reads milliseconds, RFC 3339, or "month day [year] time [zone]". It returns null for anything else.
func (l *Locale) time(text string) record.Value {
	name, rest, spelled := strings.Cut(text, " ")
	if !spelled {
		if millis, err := strconv.ParseUint(text, 10, 47); err == nil {
			return record.Timestamp(time.UnixMilli(int64(millis)))
		}
		if t, err := time.Parse(time.RFC3339Nano, text); err == nil {
			return record.Timestamp(t)
		}
		return record.Null()
	}
	dayText, rest, _ := strings.Cut(strings.TrimLeft(rest, " "), " ")
	var year int
	var yearErr error
	if len(rest) > 4 && rest[4] == ' ' {
		year, yearErr = strconv.Atoi(rest[:4])
		rest = rest[5:]
	} else {
		year = time.Now().Year()
	}
	clockText, zone, zoned := strings.Cut(rest, " ")
	month := l.month(name)
	day, dayErr := strconv.Atoi(dayText)
	clock, clockErr := time.Parse(time.TimeOnly, clockText)
	wall := time.Date(year, month, day, clock.Hour(), clock.Minute(), clock.Second(), clock.Nanosecond(), time.UTC)
	switch {
	case yearErr != nil || dayErr != nil || clockErr != nil || month == 0 || wall.Day() != day:
		return record.Null()
	case !zoned:
		return record.LocalTimestamp(wall)
	case zone == "UTC" || zone == "GMT":
		return record.Timestamp(wall)
	}
	if t, _, ok := zoneName.Match(wall.Format(time.DateTime) + " " + zone); ok {
		return record.Timestamp(t.Add(time.Duration(wall.Nanosecond())))
	}
	if place, err := javatime.Zone(zone); err == nil {
		return record.Timestamp(javatime.OnClock(wall, place))
	}
	return record.Null()
}
