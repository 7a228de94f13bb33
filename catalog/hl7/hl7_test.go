package hl7

import (
	"maps"
	"os"
	"strings"
	"testing"

	"runnel.example/runnel/catalog/hl7/internal/message"
	"runnel.example/runnel/catalog/hl7/internal/model"
	"runnel.example/runnel/catalog/hl7/internal/query"
	"runnel.example/runnel/component/componenttest"
)

func result(t testing.TB) string {
	data, err := os.ReadFile("testdata/result.hl7")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func extracting(t testing.TB, content string, properties ...string) *componenttest.Run {
	run := componenttest.New(t, ExtractAttributes, properties...)
	run.Enqueue(content, "filename", "a")
	run.Drain()
	return run
}

func TestMessagesAsPeopleSaveThem(t *testing.T) {
	clean := result(t)
	want := extracting(t, clean).Next("success").Attributes
	for _, saved := range []string{
		"\ufeff" + clean, "\v" + clean + "\x1c\r", strings.TrimSpace(clean), clean + "\n", strings.Replace(clean, "\rOBR", "\nOBR", 1),
		strings.ReplaceAll(clean, "\r", "\r\n"), strings.ReplaceAll(clean, "\r", "\n\n"),
	} {
		got := extracting(t, saved).Next("success").Attributes
		if got["uuid"] = want["uuid"]; !maps.Equal(got, want) {
			t.Errorf("%q gave %v", saved, got)
		}
	}
}

func TestReasons(t *testing.T) {
	for content, reason := range map[string]string{
		"": "does not start with an MSH", result(t) + result(t): "segment 8 starts a second message", result(t) + "stray text": "segment 8 does not start",
		result(t) + "ZZZ|\xfc": "Character Encoding", "MSH|^^\\&|a": "five different delimiters",
	} {
		extracting(t, content).Next("failure").Content(content).Reason(reason)
	}
	extracting(t, strings.Replace(result(t), "9.1", "high", 1), "Skip Validation", "false").Next("failure").Reason("OBX.5, in segment 4")
}

func TestNothingThatTheVersionLacksIsDropped(t *testing.T) {
	content := "MSH#$%!*#######ADT$A01#1#P#2.3\rPID#1#a$b$c$d$e$f$g#C:!dir!S!#####F%M"
	extracting(t, content, "Parse Segment Fields", "true").Next("success").
		Attr("PID.2.CX.7", "g").Attr("PID.8", "F").Attr("PID.8_2", "M").Attr("PID.3_1.CX.1", "C:!dir!S!").Attr("MSH.9.CM.2", "A01")
	extracting(t, result(t)+"ZTX|two\nlines").Next("success").Attr("ZTX_1.1_1", "two\nlines")
	extracting(t, strings.Replace(result(t), "2.5", "2.7", 1)).Next("success").Attr("PID.8_1", "F").Attr("OBX-1.5_1", "9.1")
}

func TestConditions(t *testing.T) {
	m, err := message.Parse(result(t) + "ZNM|-2.5|1e3")
	if err != nil {
		t.Fatal(err)
	}
	for where, want := range map[string]bool{
		"PID.5 = 'Doe^Jane'": true, "(PID.8) = ('F')": true, "((PID.8 != 'F'))": false, "PID.1=01": true, "PID.6 != 'x'": false,
		"PID.5.3 IS NULL": true, "PID.5.3 = ''": true, "PID.5.2 IS NOT NULL": true, "(PV1 IS NULL)": true, "NOT NOT OBX NOT NULL": true,
		"9 < OBX.5": true, "10 < OBX.5": false, "OBX.5 <= 4.2": true, "OBX.5 >= 9.2": false, "ZNM.1 < -2": true, "ZNM.2 > 0": false,
		"PID.1 = OBX.1": true, `NTE.3 = 'Fasting \T\ rested'`: true, "MSH.9.2 = 'R01' # a comment": true, "ZXT.1.2 = 'b'": true,
		"visit IS NULL AND a.5 > b.5": true, "visit.1 = 1": false,
	} {
		q, err := query.Compile("DECLARE visit AS OPTIONAL PV1, a AS REQUIRED OBX, b AS REQUIRED OBX SELECT MESSAGE WHERE " + where)
		if err != nil {
			t.Errorf("%s: %v", where, err)
		} else if got, err := q.Matches(m); got != want || err != nil {
			t.Errorf("%s is %v, %v", where, got, err)
		}
	}
}

func TestQueryProblems(t *testing.T) {
	for where, want := range map[string]string{
		"PID.8 = F": `column 30: "F" is neither`, "PID.0 = 1": "a number from 1", "PID.8 = 'F": "closing quote", "PID.8": "but the query ends",
		"PID.8 LIKE 'F'": "a comparison", "(PID.8 = 1": "expected )", strings.Repeat("(", 1000): "nest",
	} {
		if _, err := query.Compile("SELECT MESSAGE WHERE " + where); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30s gave %v, want %q", where, err, want)
		}
	}
}

func TestWorkIsLimited(t *testing.T) {
	run := componenttest.New(t, Route, "slow", "DECLARE a AS REQUIRED OBX, b AS REQUIRED PV1 SELECT MESSAGE")
	run.Enqueue(result(t) + strings.Repeat("OBX|1\r", 8000))
	run.Drain()
	run.Next("failure").Reason("steps")
}

func FuzzMessageAndQuery(f *testing.F) {
	f.Add(result(f), "DECLARE r AS OPTIONAL OBX SELECT MESSAGE WHERE NOT (r.3.1 = 'K') OR PID.1 > -1.5")
	f.Fuzz(func(t *testing.T, content, source string) {
		q, badQuery := query.Compile(source)
		m, err := message.Parse(content)
		if err != nil {
			return
		}
		if badQuery == nil {
			_, _ = q.Matches(m)
		}
		definitions := model.Of(m.Version)
		_ = validate(m, definitions)
		var cursor model.Cursor
		cursor.Reset(definitions.Structure(m.Structure, m.Named))
		for _, s := range m.Segments {
			cursor.Next(s.Name)
			m.Fields(s, func(n int, text string) {
				if m.Field(s, n) != text || len(m.Unescape(m.Trim(text))) > len(text) {
					t.Errorf("field %d of %s is %q and %q", n, s.Name, text, m.Field(s, n))
				}
			})
		}
	})
}

func BenchmarkExtract(b *testing.B) {
	run, content := componenttest.New(b, ExtractAttributes), result(b)
	for range b.N {
		run.Enqueue(content)
	}
	b.ResetTimer()
	run.Drain()
}
