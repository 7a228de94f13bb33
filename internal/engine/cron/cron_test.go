package cron

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"
)

func TestNext(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	const layout = "2006-01-02 15:04:05"
	for _, c := range []struct {
		text       string
		dialect    Dialect
		from, want string
	}{
		{"*/20 * * * * *", Spring, "2027-01-02 10:00:40", "2027-01-02 10:01:00"},
		{"0 0 12 * * 1", Spring, "2027-01-02 00:00:00", "2027-01-04 12:00:00"},
		{"0 0 12 ? * 1", Quartz, "2027-01-02 00:00:00", "2027-01-03 12:00:00"},
		{"0 0 12 * * 7", Spring, "2027-01-02 00:00:00", "2027-01-03 12:00:00"},
		{"0 0 12 ? * fri-mon", Quartz, "2027-01-05 00:00:00", "2027-01-08 12:00:00"},
		{"0 0 0 13 * FRI", Spring, "2027-01-02 00:00:00", "2027-08-13 00:00:00"},
		{"0 0 22-2 * * ?", Quartz, "2027-01-02 02:00:00", "2027-01-02 22:00:00"},
		{"0 5/15 * * * ?", Quartz, "2027-01-02 02:50:00", "2027-01-02 03:05:00"},
		{"0 0 0 L * ?", Spring, "2028-02-01 00:00:00", "2028-02-29 00:00:00"},
		{"0 0 0 L-2 * ?", Spring, "2027-02-01 00:00:00", "2027-02-26 00:00:00"},
		{"0 0 0 LW * ?", Quartz, "2027-01-02 00:00:00", "2027-01-29 00:00:00"},
		{"0 0 0 1W MAY ?", Quartz, "2027-01-02 00:00:00", "2027-05-03 00:00:00"},
		{"0 0 0 ? * 6L", Quartz, "2027-01-02 00:00:00", "2027-01-29 00:00:00"},
		{"0 0 0 ? * 5#2", Spring, "2027-01-02 00:00:00", "2027-01-08 00:00:00"},
		{"0 0 0 1 1 ? 2030", Quartz, "2027-01-02 00:00:00", "2030-01-01 00:00:00"},
		{"@monthly", Spring, "2027-01-02 00:00:00", "2027-02-01 00:00:00"},
		{"0 30 2 * * *", Spring, "2027-03-27 03:00:00", "2027-03-29 02:30:00"}, // the clock skips it on the 28th
		{"0 0 0 29 3 *", Spring, "2027-03-27 03:00:00", "2027-03-29 00:00:00"},
		{"0 0 0 30 2 *", Spring, "2027-01-02 00:00:00", "0001-01-01 00:00:00"},
	} {
		s, err := Parse(c.text, c.dialect)
		if err != nil {
			t.Fatal(err)
		}
		from, _ := time.ParseInLocation(layout, c.from, berlin)
		if got := s.Next(from).Format(layout); got != c.want {
			t.Errorf("%q after %s is %s, want %s", c.text, c.from, got, c.want)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"* * * * *": "has 5 fields", "0 0 0 1 1 ? 2030": "has 7 fields", "0 0 24 * * *": `"24" is no hour`,
		"0 */0 * * * *": `"0" is no step`, "0 0 0 * * MON#6": "week of the month", "0 0 0 * JUNE *": `"JUNE" is no month`,
	} {
		if _, err := Parse(text, Spring); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("0 5/15 22-2 L-2,1W JAN-MAR 6L 2030", true)
	f.Fuzz(func(t *testing.T, text string, quartz bool) {
		dialect, from := Spring, time.Date(lastYear-1, 1, 1, 0, 0, 0, 0, time.UTC)
		if quartz {
			dialect = Quartz
		}
		if s, err := Parse(text, dialect); err == nil {
			if next := s.Next(from); !next.IsZero() && !next.After(from) {
				t.Errorf("%v is not after %v", next, from)
			}
		}
	})
}
