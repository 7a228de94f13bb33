package wire

import "time"

// NiFi's three ways to write a time. Runnel writes them in UTC, since the short names of other zones are ambiguous.
const (
	clockLayout     = "15:04:05 MST"
	dateTimeLayout  = "01/02/2006 15:04:05 MST"
	timestampLayout = "01/02/2006 15:04:05.000 MST"
)

// Clock is a time of day, as in "14:05:09 UTC".
func Clock(t time.Time) string { return t.UTC().Format(clockLayout) }

// DateTime is a time to the second, as in "01/31/2027 14:05:09 UTC".
func DateTime(t time.Time) string { return t.UTC().Format(dateTimeLayout) }

// ISO is a time to the millisecond, as in "2027-01-31T14:05:09.250Z".
func ISO(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

// Timestamp is a time to the millisecond, as in "01/31/2027 14:05:09.250 UTC".
func Timestamp(t time.Time) string { return t.UTC().Format(timestampLayout) }
