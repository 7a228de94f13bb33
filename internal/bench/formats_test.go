package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"runnel.example/runnel/catalog"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow/flowio"
)

func TestEveryConversionHasAFlowAndInput(t *testing.T) {
	s, types := newShape(2), plan.NewCatalog(catalog.All...)
	for _, c := range conversions(s) {
		text, rendering := c.flow().render()
		_, reading := flowio.Read(c.name, text, types)
		in, writing := c.content.input(filepath.Join(t.TempDir(), "in"), s, 10)
		if err := errors.Join(rendering, reading, writing); err != nil || in.units != 10 {
			t.Errorf("%s: %v records, %v", c.name, in.units, err)
		}
	}
}

func TestAFigureThatWasNotRunOrFailedLeavesTheOthers(t *testing.T) {
	all := &result{Series: []*series{
		{Side: sideRunnel, Runs: []sample{{parts: []sample{{Value: 90}, {Value: 90}, {Value: 90}}}}},
		{Side: sideNiFi, Runs: []sample{{parts: []sample{{Value: 30}, {err: fmt.Errorf("%w: no bundle", errNotRun)}, {err: errors.New("wrong output")}}}}},
	}}
	r := &report{}
	for i, name := range []string{"a", "b", "c"} {
		r.add(all.figure(i, figure{name: name, unit: "/s"}), []target{faster(sideNiFi, 2)})
	}
	var out strings.Builder
	r.writeMarkdown(&out)
	for _, want := range []string{"| a | /s | 90 | 30 (3x) | 2x NiFi: met", "| b | /s | 90 | not run |  |", "| not run: no bundle |", "**failed**: wrong output"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("%q is not in:\n%s", want, &out)
		}
	}
}
