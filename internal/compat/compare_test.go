package compat

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flowtest"
)

// side is a run with its own words, in which FlowFiles of these attribute values came out.
func side(n int, values ...string) flowtest.Result {
	words := flowtest.Words{Dir: fmt.Sprint("/tmp/", n), URL: fmt.Sprint("http://127.0.0.1:4000", n), Port: fmt.Sprint("2000", n)}
	var samples []engine.Sample
	for _, value := range values {
		samples = append(samples, engine.Sample{Attributes: map[string]string{"a": value, "failure.reason": fmt.Sprint(n)}})
	}
	return flowtest.Result{Words: words, Rounds: []*flowtest.Outcome{{Out: map[string][]engine.Sample{"success": samples}}}}
}

func TestDifferences(t *testing.T) {
	now := time.Now()
	for _, test := range []struct {
		c            flowtest.Case
		ours, theirs string // the values, separated by spaces
		want         string
	}{
		{ours: "/tmp/1/x 20001 http://127.0.0.1:40001/", theirs: "/tmp/2/x 20002 http://127.0.0.1:40002/"},
		{ours: "00000000-0000-0000-0000-000000000001.gz", theirs: "00000000-0000-0000-0000-000000000002.gz"},
		{ours: fmt.Sprint(now.UnixMilli()), theirs: fmt.Sprint(now.UnixMilli() - 5000)},
		{ours: now.Format("2006-01-02T15:04:05-0700"), theirs: now.Add(time.Second).Format("2006-01-02T15:04:05-0700")},
		{ours: "2020-01-02T03:04:05+0000", theirs: "2020-01-02T03:04:06+0000", want: "Runnel has"},
		{ours: "n=20001", theirs: "n=20002", want: "Runnel has"},
		{ours: "x y", theirs: "y x", want: `FlowFile 1 at "success": attribute "a": Runnel has "x", NiFi has "y"`},
		{ours: "x y", theirs: "y x", c: flowtest.Case{Unordered: true}},
		{ours: "x", theirs: "y", c: flowtest.Case{Varies: []string{"a"}}},
		{ours: "x", theirs: "x y", want: "only NiFi has it"},
		{ours: "x y", theirs: "x", want: "only Runnel has it"},
	} {
		got := strings.Join(differences(&test.c, side(1, strings.Fields(test.ours)...), side(2, strings.Fields(test.theirs)...)), "\n")
		if (got == "") != (test.want == "") || !strings.Contains(got, test.want) {
			t.Errorf("%q against %q gives %q, want %q", test.ours, test.theirs, got, test.want)
		}
	}
}

func TestIntendedDifferencesAreWellFormed(t *testing.T) {
	if _, err := intendedDifferences(); err != nil {
		t.Error(err)
	}
}
