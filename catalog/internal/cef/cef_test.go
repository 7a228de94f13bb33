package cef

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	_ "runnel.example/runnel/internal/rapidseed"
)

func TestWhatIsWrittenIsRead(t *testing.T) {
	var e Event
	inHeader, inValue := strings.NewReplacer(`\`, `\\`, "|", `\|`), strings.NewReplacer(`\`, `\\`, "=", `\=`, "\n", `\n`)
	rapid.Check(t, func(t *rapid.T) {
		header := rapid.SliceOfN(rapid.StringMatching(`[\\|= né]{0,4}`), 6, 6).Draw(t, "header")
		line := "<13>a|b CEF:1|"
		for _, field := range header {
			line += inHeader.Replace(field) + "|"
		}
		var want []Extension
		for _, value := range rapid.SliceOfN(rapid.StringMatching(`[\\|= \nné]{0,6}`), 0, 4).Draw(t, "values") {
			want, line = append(want, Extension{"k.1", value}), line+" k.1="+inValue.Replace(value)
		}
		if err := e.Parse(line); err != nil || e.Version != 1 || !slices.Equal(e.Header[:], header) || !slices.Equal(e.Extensions, want) {
			t.Fatalf("%s gives %+v, %v", line, e, err)
		}
	})
}

func TestMistakes(t *testing.T) {
	for line, want := range map[string]string{
		"CEF:0|a|b|c|d|e|5": "6 of its 7", "CEF:0|||||||junk a=b": "key=value", "CEF:0|||||||" + strings.Repeat("a=b ", 1001): "more than 1000",
	} {
		if err := new(Event).Parse(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s gives %v", line, err)
		}
	}
}

func TestTimes(t *testing.T) {
	for _, c := range [][3]string{
		{"en", "Jan  2 2027 15:04:05.25 GMT+02:00", "2027-01-02T13:04:05.25Z"}, {"en", "Jan 02 2027 15:04:05 CET", "2027-01-02T14:04:05Z"},
		{"en", "2027-01-02T15:04:05+01:00", "2027-01-02T14:04:05Z"}, {"de-DE", "März 02 2027 15:04:05", "2027-03-02T15:04:05Z"},
		{"fr", "juil. 02 2027 15:04:05", "2027-07-02T15:04:05Z"}, {"fr", "jui 02 2027 15:04:05", ""},
		{"en", "Feb 30 2027 15:04:05", ""}, {"en", "Jan 02 2027 15:04:05 Nowhere", ""},
	} {
		locale, err := ParseLocale(c[0])
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		if v, err := Time.Value(c[1], locale); err == nil {
			got = v.Time(time.UTC).UTC().Format(time.RFC3339Nano)
		}
		if got != c[2] {
			t.Errorf("%s gives %q", c[1], got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`CEF:0|a\||b|c|d|e|5|msg=a\=b c rt=Jan 02 2027 15:04:05 CET src=::1 smac=00-0d-60-af-1b-61 cfp1=1.5`)
	locale, _ := ParseLocale("en")
	f.Fuzz(func(t *testing.T, line string) {
		var e Event
		if e.Parse(line) != nil {
			return
		}
		for _, x := range e.Extensions {
			if v, err := FormOf(x.Key).Value(x.Value, locale); x.Key == "" || v.IsNull() != (err != nil) {
				t.Fatalf("%q gives %v, %v", x, v, err)
			}
		}
	})
}
