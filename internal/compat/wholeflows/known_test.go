package wholeflows

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

// difference says exactly what Runnel has in the place of a fact of NiFi's.
type difference struct {
	what     string
	onNiFi   *regexp.Regexp
	onRunnel string // replaces the match; a fact that becomes empty is absent, and a further line is a further fact
}

// known holds, by scenario, the rows of docs/nifi-differences.md that its flow meets.
var known = map[string][]difference{
	"dispatch": {
		{"InvokeHTTP sends no Connection header", regexp.MustCompile(`^request .*: header Connection = \["Keep-Alive"]$`), ""},
	},
	"invoices": {
		{"a tar member keeps its file's time", regexp.MustCompile(`(: member \d+: \S+ \d+) <now> `), "$1 2024-05-06T07:08:09+0000 "},
		{
			"what leaves by a failure port says why", regexp.MustCompile(`^(.*refused/1002\.json\.attributes: )filename = .*$`),
			"$0\n" + `${1}failure.reason = "\"1002.json\" reached a failure port of the stateless group \"Price\""`,
		},
		{
			"and passes on a processor's reason", regexp.MustCompile(`^(.*refused/1004\.json\.attributes: )filename = .*$`),
			"$0\n" + `${1}failure.reason = "\"1004.json\" reached a failure port of the stateless group \"Price\": ` +
				`invalid JSON at line 1, column 1: expected a value, found '<'"`,
		},
	},
}

// expected is what Runnel must leave, given what NiFi left. So a difference that goes away fails the test too.
func expected(t *testing.T, sc scenario, onNiFi outcome) outcome {
	want := slices.Clone(onNiFi)
	for _, d := range known[sc.name] {
		if !slices.ContainsFunc(want, d.onNiFi.MatchString) {
			t.Errorf("NiFi does not show the known difference %q", d.what)
		}
		t.Logf("expected to differ (delete it from known once it does not): %s", d.what)
		for i, fact := range want {
			want[i] = d.onNiFi.ReplaceAllString(fact, d.onRunnel)
		}
	}
	want = strings.Split(strings.Join(want, "\n"), "\n")
	slices.Sort(want)
	return slices.DeleteFunc(want, func(fact string) bool { return fact == "" })
}
