package control

import (
	"maps"
	"strings"
	"testing"

	"runnel.example/runnel/component/componenttest"
)

func TestGaugeKeepsTheLastNumber(t *testing.T) {
	run := componenttest.New(t, UpdateGauge, "Gauge Name", "${name}", "Gauge Value", "${v}")
	inputs := [][2]string{{"a", "1"}, {"b", " -2.5 "}, {"a", "3e2"}, {"a", "deep"}, {"b", "NaN"}, {"", "1"}, {strings.Repeat("n", 1001), "1"}}
	for _, input := range inputs {
		run.Enqueue("", "name", input[0], "v", input[1])
	}
	run.Drain()
	if got := run.Gauges(); !maps.Equal(got, map[string]float64{"a": 300, "b": -2.5}) {
		t.Errorf("the gauges are %v", got)
	}
	if passed := len(run.All("success")); passed != len(inputs) || !strings.Contains(strings.Join(run.Logs(), "\n"), `"deep" is not a number`) {
		t.Errorf("%d passed, and the log is %q", passed, run.Logs())
	}
}

func TestGaugesAreLimited(t *testing.T) {
	names := &gaugeNames{known: map[string]string{}}
	for i, name := range append(series("g", maxGauges+1), "g0") {
		if _, err := names.admit(name); (err != nil) != (i == maxGauges) {
			t.Fatalf("%s: %v", name, err)
		}
	}
}
