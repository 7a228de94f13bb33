package syslog

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	_ "runnel.example/runnel/internal/rapidseed"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"<191>Jan 2 15:04:05 h  b":              "{191 7 23  Jan 2 15:04:05 h  b}",
		"<13> Jan 12 15:04:05\th\tb":            "{13 5 1  Jan 12 15:04:05 h b}",
		"<13>1 2027-01-02T15:04:05.5Z ::1 b":    "{13 5 1 1 2027-01-02T15:04:05.5Z ::1 b}",
		"<1234>1 - - b":                         "priority",
		"<13>02.01.2027 h b":                    "timestamp",
		"<13>1 2027-01-02T15:04:05+0100 h b":    "timestamp",
		"<13>Jan 12 15:04:05 cron[7]: no host ": "host name",
	} {
		m, err := Parse(text)
		if got := fmt.Sprint(m); err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %s, %v", text, got, err)
		}
	}
}

func TestWhatRFC5424Forbids(t *testing.T) {
	const header = "<14>1 - h a p m "
	for text, want := range map[string]string{
		"<14>1 - h a p":                         "process ID",
		"<14>1 2027-01-02T15:04:05 h a p m - b": "timestamp",
		header + "hello":                        "structured data",
		header + "-hello":                       "structured data",
		header + `[a x=1]`:                      "not name=",
		header + `[a x="1\"]`:                   "not name=",
		header + `[a x="1"`:                     "closing ]",
		header + strings.Repeat("[a]", 1001):    "more than 1000",
	} {
		if err := new(Message5424).Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gives %v", text, err)
		}
	}
}

func TestWhatIsWrittenIsRead(t *testing.T) {
	var m Message5424
	escaper := strings.NewReplacer(`"`, `\"`, `\`, `\\`, `]`, `\]`)
	rapid.Check(t, func(t *rapid.T) {
		at := time.UnixMicro(rapid.Int64Range(0, 1<<52).Draw(t, "time")).In(time.FixedZone("", 1800*rapid.IntRange(-24, 24).Draw(t, "zone")))
		values, body := rapid.SliceOfN(rapid.StringMatching(`[\\"\] =aé]{0,6}`), 0, 4).Draw(t, "values"), rapid.StringMatching(`[!-~é]+`).Draw(t, "body")
		text := "<14>1 " + at.Format(time.RFC3339Nano) + " h a p m [id"
		for _, value := range values {
			text += ` n="` + escaper.Replace(value) + `"`
		}
		err := m.Parse(text + "] " + body)
		if err != nil || !m.Time.Equal(at) || m.Body != body || !slices.EqualFunc(m.Elements[0].Params, values, func(p Param, v string) bool { return p.Value == v }) {
			t.Fatalf("got %+v, %v", m, err)
		}
	})
}

// Both parsers find the same header in a message of RFC 5424.
func FuzzParse(f *testing.F) {
	f.Add(`<14>1 2027-01-02T15:04:05.5+01:00 h a p m [a x="\]"][b] c`)
	f.Add("<34>Jan  2 15:04:05 h b")
	f.Fuzz(func(t *testing.T, text string) {
		var strict Message5424
		loose, err := Parse(text)
		if strict.Parse(text) == nil && err == nil && len(strict.Version) == 1 && (loose.Priority != strict.Priority || loose.Timestamp != strict.Timestamp) {
			t.Fatalf("%+v and %+v", loose, strict)
		}
	})
}
