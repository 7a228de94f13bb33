package sqlbind

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"runnel.example/runnel/expression/javatime"
	"runnel.example/runnel/record"
)

// layouts returns Go's layouts for the name of one of Java's predefined formats, or for no
// format. They take any fraction after the seconds.
func layouts(kind record.Kind, format string) []string {
	const zone = "Z07:00"
	switch format {
	case "":
		switch kind {
		case record.KindDate:
			return []string{time.DateOnly}
		case record.KindTime:
			return []string{time.TimeOnly}
		}
		return []string{time.DateTime, time.DateTime + zone}
	case "BASIC_ISO_DATE":
		return []string{"20060102", "20060102Z0700"}
	case "ISO_LOCAL_DATE", "ISO_OFFSET_DATE", "ISO_DATE":
		return []string{time.DateOnly, time.DateOnly + zone}
	case "ISO_LOCAL_TIME", "ISO_OFFSET_TIME", "ISO_TIME":
		return []string{time.TimeOnly, "15:04", time.TimeOnly + zone, "15:04" + zone}
	case "ISO_LOCAL_DATE_TIME", "ISO_OFFSET_DATE_TIME", "ISO_ZONED_DATE_TIME", "ISO_DATE_TIME", "ISO_INSTANT":
		return []string{"2006-01-02T15:04:05", time.RFC3339, "2006-01-02T15:04", "2006-01-02T15:04" + zone}
	case "ISO_ORDINAL_DATE":
		return []string{"2006-002", "2006-002" + zone}
	case "RFC_1123_DATE_TIME":
		return []string{"Mon, 2 Jan 2006 15:04:05 Z0700", "2 Jan 2006 15:04:05 Z0700"}
	}
	return nil
}

func parseTemporal(kind record.Kind, text, format string) (record.Value, error) {
	t, zoned, err := parseTime(kind, text, format)
	switch {
	case kind == record.KindDate:
		return record.DateOf(t), err
	case kind == record.KindTime:
		return record.TimeOf(t), err
	case zoned:
		return record.Timestamp(t), err
	}
	return record.LocalTimestamp(t), err
}

func parseTime(kind record.Kind, text, format string) (t time.Time, zoned bool, err error) {
	if millis, err := strconv.ParseInt(text, 10, 64); err == nil && format == "" {
		return time.UnixMilli(millis), true, nil
	}
	if known := layouts(kind, format); known != nil {
		text, _, _ = strings.Cut(text, "[") // the region after an offset
		text = strings.Replace(text, " GMT", " Z", 1)
		for _, layout := range known {
			if t, err := time.Parse(layout, text); err == nil {
				return t, strings.Contains(layout, "Z07"), nil
			}
		}
	} else if format == "ISO_WEEK_DATE" {
		if t, ok := weekDate(text); ok {
			return t, false, nil
		}
	} else {
		pattern, err := javatime.Compile(format)
		if err != nil {
			return t, false, fmt.Errorf("its format is wrong: %w", err)
		}
		if t, zoned, ok := pattern.Match(text); ok {
			return t, zoned, nil
		}
	}
	if format == "" {
		return t, false, errors.New("it is neither milliseconds nor spelled as in SQL, and has no format")
	}
	return t, false, fmt.Errorf("it does not fit the format %.100q", format)
}

// weekDate reads a date such as 2012-W48-6.
func weekDate(text string) (time.Time, bool) {
	var year, week, day int
	if _, err := fmt.Sscanf(text, "%4d-W%2d-%1d", &year, &week, &day); err != nil {
		return time.Time{}, false
	}
	fourth := time.Date(year, time.January, 4, 0, 0, 0, 0, time.UTC) // it is in week 1
	t := fourth.AddDate(0, 0, 7*(week-1)+day-1-(int(fourth.Weekday())+6)%7)
	inYear, inWeek := t.ISOWeek()
	return t, inYear == year && inWeek == week
}
