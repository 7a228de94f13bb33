package javatime

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

func zone(tb testing.TB, id string) *time.Location {
	tb.Helper()
	loc, err := Zone(id)
	if err != nil {
		tb.Fatal(err)
	}
	return loc
}

func TestFormat(t *testing.T) {
	moment := time.Date(2023, 12, 31, 15, 4, 5, 67_000_000, zone(t, "America/Los_Angeles"))
	for pattern, want := range map[string]string{
		"y yy yyyyy u G GGGG":        "2023 23 02023 2023 AD Anno Domini",
		"M MM MMM MMMM MMMMM LLL":    "12 12 Dec December D Dec",
		"d D g F Q QQQ QQQQ":         "31 365 60309 5 4 Q4 4th quarter",
		"YYYY ww W e E EEEE":         "2024 01 6 1 Sun Sunday",
		"H k K h hh a B":             "15 15 3 3 03 PM in the afternoon",
		"m ss S SSSSSS n A":          "4 05 0 067000 67000000 54245067",
		"X XX XXX Z ZZZZ O":          "-08 -0800 -08:00 -0800 GMT-08:00 GMT-8",
		"VV z zzzz v vvvv":           "America/Los_Angeles PST Pacific Standard Time PT Pacific Time",
		"'o''clock' '' [h[:mm]]ppph": "o'clock ' 3:04  3",
	} {
		if got := MustCompile(pattern).Format(moment); got != want {
			t.Errorf("%s: got %q, want %q", pattern, got, want)
		}
	}
}

func TestZones(t *testing.T) {
	p, july := MustCompile("VV|z|X|xxx"), time.Date(2024, 7, 1, 0, 0, 0, 0, time.UTC)
	for id, want := range map[string]string{
		"UTC": "UTC|UTC|Z|+00:00", "Z": "Z|Z|Z|+00:00", "+2": "+02:00|+02:00|+02|+02:00",
		"GMT-0330": "GMT-03:30|GMT-03:30|-0330|-03:30", "Europe/Berlin": "Europe/Berlin|CEST|+02|+02:00",
		"Europe/Dublin": "Europe/Dublin|IST|+01|+01:00", "Asia/Singapore": "Asia/Singapore|SGT|+08|+08:00",
		"Asia/Tashkent": "Asia/Tashkent|GMT+05:00|+05|+05:00",
	} {
		if got := p.Format(july.In(zone(t, id))); got != want {
			t.Errorf("%s: got %s, want %s", id, got, want)
		}
	}
	for _, id := range []string{"", "Local", "PST", "utc", "+19:00", "Europe/Nowhere", "../UTC", "UTC "} {
		if _, err := Zone(id); err == nil {
			t.Errorf("%q is taken as a zone", id)
		}
	}
	for _, r := range regions {
		for _, id := range r.zones {
			zone(t, id)
		}
	}
}

func TestBadPatterns(t *testing.T) {
	for _, pattern := range []string{"T", "ddd", "V", "OO", "'open", "]", "#", "p-", strings.Repeat("[", 60)} {
		if _, err := Compile(pattern); err == nil {
			t.Errorf("%q compiles", pattern)
		}
	}
}

func TestParse(t *testing.T) {
	const both, lenientOnly = true, false
	newYork := zone(t, "America/New_York")
	for _, c := range []struct {
		pattern, text, want string
		strict              bool
	}{
		{"yyyyMMddHHmmss", "20240131101112", "2024-01-31T10:11:12-05:00", both},
		{"ddMMyy", "310199", "2099-01-31T00:00:00-05:00", both},
		{"Hmm", "930", "1970-01-01T09:30:00-05:00", both},
		{"yyyy-DDD h a", "2024-060 12 AM", "2024-02-29T00:00:00-05:00", both},
		{"YYYY-ww-e", "2021-01-1", "2020-12-27T00:00:00-05:00", both},
		{"YYYY-MM-dd hh:mm", "2023-12-31 10:30", "2023-12-31T10:30:00-05:00", both},
		{"yyyy-MM-dd[ HH:mm]", "2024-01-31", "2024-01-31T00:00:00-05:00", both},
		{"yyyy-MM-dd HH:mm", "2024-01-31 24:00", "2024-02-01T00:00:00-05:00", both},
		{"yyyy-MM-dd HH:mm", "2024-03-10 02:30", "2024-03-10T03:30:00-04:00", both},
		{"yyyy-MM-dd HH:mm", "2024-11-03 01:30", "2024-11-03T01:30:00-04:00", both},
		{"yyyy-MM-dd HH:mm z", "2024-11-03 01:30 EST", "2024-11-03T01:30:00-05:00", both},
		{"yyyy HH VV", "2024 10 Asia/Tokyo", "2024-01-01T10:00:00+09:00", both},
		{"yyyy HHXXX", "2024 10+05:30", "2024-01-01T10:00:00+05:30", both},
		{"yyyy O", "2024 GMT-3", "2024-01-01T00:00:00-03:00", both},
		{"MMM ppd yyyy", "Jan  5 2024", "2024-01-05T00:00:00-05:00", both},
		{"yyyy-MM-dd", "2024-1-5", "2024-01-05T00:00:00-05:00", lenientOnly},
		{"dd MMM yy", "05 JANUARY 1999", "1999-01-05T00:00:00-05:00", lenientOnly},
		{"ss.SSSZ", "01.5+01", "1970-01-01T00:00:01.5+01:00", lenientOnly},
	} {
		p := MustCompile(c.pattern)
		got, err := p.ParseLenient(c.text, newYork)
		if err != nil || got.Format(time.RFC3339Nano) != c.want {
			t.Errorf("%q as %s: got %v, %v; want %s", c.text, c.pattern, got, err, c.want)
		}
		if exact, err := p.Parse(c.text, newYork); (err == nil) != c.strict || c.strict && !exact.Equal(got) {
			t.Errorf("%q as %s, strictly: got %v, %v", c.text, c.pattern, exact, err)
		}
	}
}

func TestParseErrors(t *testing.T) {
	p := MustCompile("[EEE ]yyyy-MM-dd[ HH:mm]")
	for text, want := range map[string]string{
		"2023-02-29":       "day of the month",
		"2023-13-01":       "the month cannot be 13",
		"2023-01-01 24:01": "only at 24:00",
		"Mon 2023-01-01":   "day of the week",
		"2023/01/01":       "at character 5",
		"2023-01-01x":      "at character 11",
		"2023-01":          "ends too early",
	} {
		if _, err := p.ParseLenient(text, time.UTC); err == nil || !strings.Contains(err.Error(), want) || p.Valid(text, time.UTC) {
			t.Errorf("%q: got error %v, want %q", text, err, want)
		}
	}
}

func TestParseReversesFormat(t *testing.T) {
	random, loc := rand.New(rand.NewPCG(1, 2)), zone(t, "Australia/Lord_Howe")
	for _, pattern := range []string{"uuuu-MM-dd'T'HH:mm:ss.nXXXXX", "EEEE d MMMM y G h:m:s a SSSSSSSSS ZZZZ", "YYYY ww e N xxxx", "g k m s n O"} {
		p := MustCompile(pattern)
		for range 500 {
			want := time.Unix(random.Int64N(4e11)-1e11, random.Int64N(1e9)).In(loc)
			if got, err := p.Parse(p.Format(want), time.UTC); err != nil || !got.Equal(want) {
				t.Fatalf("%s: %v came back as %v, %v", pattern, want, got, err)
			}
		}
	}
}

func FuzzPattern(f *testing.F) {
	f.Add("yyyy-MM-dd'T'HH:mm:ss[.SSS]XXX", "2024-01-31T10:11:12.123+01:00")
	f.Add("EEE MMM ppd h B z YYYY w", "Wed Jan 31 3 at night PST 2024 5")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		p, err := Compile(pattern)
		if err != nil {
			return
		}
		if exact, err := p.Parse(text, time.UTC); err == nil {
			p.Format(exact)
		}
		if _, err := p.ParseLenient(text, time.UTC); err != nil && p.Valid(text, time.UTC) && strings.Contains(err.Error(), "at character") {
			t.Fatalf("%q is valid as %q, yet: %v", text, pattern, err)
		}
	})
}
