package grid

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/record"
)

func TestFormatCodes(t *testing.T) {
	for want, codes := range map[Format][]string{
		Plain:   {"General", "0.00", "@", `#,##0 "days"`, `0.0\m`, "[Red]0", "0.00E+00", `[$USD-409] #,##0`, "0 m", `"d"`, `_-* #,##0_-`},
		Moment:  {"yyyy-mm-dd", "DD.MM.YY", "[$-F800]dddd, mmmm dd", "h:mm AM/PM", "mm:ss.000", `yyyy"年"m"月";@`, "[Magenta]d/m"},
		Elapsed: {"[h]:mm", "[mm]:ss.0"},
	} {
		for _, code := range codes {
			if got := formatOf(code); got != want {
				t.Errorf("%s: got %d, want %d", code, got, want)
			}
		}
	}
}

func TestDays(t *testing.T) {
	s := Styles{formats: []Format{Moment}}
	for _, c := range []struct {
		from1904 bool
		number   float64
		want     string
	}{
		{false, 1, "date 1900-01-01 00:00:00"},
		{false, 59, "date 1900-02-28 00:00:00"},
		{false, 60, "long 60"},
		{false, 61, "date 1900-03-01 00:00:00"},
		{false, 0, "time 1970-01-01 00:00:00"},
		{false, 46418.99999999999, "date 2027-02-01 00:00:00"},
		{false, 46418.4375, "timestamp 2027-01-31 10:30:00"},
		{false, -1, "long -1"},
		{false, 20270131, "long 20270131"},
		{true, 60, "date 1904-03-01 00:00:00"},
	} {
		s.From1904 = c.from1904
		v := s.Value(c.number, 0)
		got := fmt.Sprint(v.Kind(), " ", v.Time(time.UTC).Format(time.DateTime))
		if v.Kind() == record.KindLong {
			got = fmt.Sprint("long ", v)
		}
		if got != c.want {
			t.Errorf("%v: got %s, want %s", c.number, got, c.want)
		}
	}
}

func TestStringsBeyondMemory(t *testing.T) {
	const count = 5000
	s := Strings{Dir: t.TempDir(), bytes: stringsInMemory - 1000}
	text := func(i int) string {
		if i%500 == 499 {
			return strings.Repeat("long", 20_000+i)
		}
		return strings.Repeat(fmt.Sprint(i), i%4)
	}
	for i := range count {
		if err := s.Add(text(i)); err != nil {
			t.Fatal(err)
		}
	}
	for step := range 2 * count {
		i := step * 1237 % count
		if got, err := s.Get(i); got != text(i) || err != nil {
			t.Fatalf("string %d is %.50q, %v", i, got, err)
		}
	}
	if _, err := s.Get(count); err == nil || len(s.held) > 100 {
		t.Errorf("%d strings are in memory, and the one after the last gave %v", len(s.held), err)
	}
	dir := s.Dir
	s.Close()
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
