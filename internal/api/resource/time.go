package resource

import (
	"time"

	"runnel.example/runnel/expression/javatime"
	"runnel.example/runnel/internal/refusal"
)

var nifiTime = javatime.MustCompile("MM/dd/yyyy HH:mm:ss[.SSS][ z]")

// ParseTime reads a time in a request, in NiFi's form or RFC 3339's. With no zone it is in UTC.
func ParseTime(name, text string) (time.Time, error) {
	t, err := time.Parse(time.RFC3339, text)
	if err != nil {
		if t, err = nifiTime.Parse(text, time.UTC); err != nil {
			return t, refusal.Invalid.Errorf("%s must be like 01/31/2027 14:05:09 UTC or 2027-01-31T14:05:09Z, not %.100q", name, text)
		}
	}
	return t, nil
}

// OptionalTime is ParseTime, but gives the zero time for an empty text.
func OptionalTime(name, text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	return ParseTime(name, text)
}
