package expression

import (
	"time"
)

func printDate(t time.Time) string { return t.Format(time.UnixDate) }

func readDate(s string, loc *time.Location) (value, error) {
	t, err := time.ParseInLocation("2006/01/02 15:04:05", s, loc)
	return dateValue(t.UnixMilli()), err
}

func readInstant(s string) (value, error) {
	t, err := time.Parse(time.RFC3339Nano, s)
	return instantValue(t), err
}
