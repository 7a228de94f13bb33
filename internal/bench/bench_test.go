package main

import (
	"bufio"
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/catalog"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow/flowio"
)

func TestFlowsLoad(t *testing.T) {
	types := plan.NewCatalog(catalog.All...)
	for seed := range uint64(4) {
		for _, name := range []string{"hops", "ingest", "latency", "round-trip", "json", "split-merge", "bulk", "csv-to-json", "to-database", "logs", "jolt", "backlog", "wide", "numbered", "grid"} {
			odd := seed%2 == 1
			text, err := flow{shape: newShape(seed), Template: name, In: "a: b", Out: "#c", Defragment: odd, Infer: odd, Grok: odd, Resume: odd, Hundreds: 2, Grid: grid{2, 3, 1, 1}}.render()
			if err == nil {
				_, err = flowio.Read(name, text, types)
			}
			if err != nil {
				t.Errorf("%s, seed %d: %v", name, seed, err)
			}
		}
	}
}

func TestCheckFindsWrongOutput(t *testing.T) {
	for _, defragment := range []bool{false, true} {
		in, err := linesInput(t.TempDir(), newShape(2), 1000, defragment)
		if err != nil {
			t.Fatal(err)
		}
		text, err := os.ReadFile(filepath.Join(in.dir, "input-000000"))
		if err != nil {
			t.Fatal(err)
		}
		lines := slices.Collect(bytes.Lines(text))
		for name, c := range map[string]struct {
			content []byte
			right   bool
		}{
			"the same":  {text, true},
			"reordered": {append(bytes.Join(lines[1:], nil), lines[0]...), !defragment},
			"lost":      {bytes.Join(lines[1:], nil), false},
			"repeated":  {append(bytes.Join(lines[1:], nil), lines[1]...), false},
			"changed":   {bytes.Replace(text, []byte("="), []byte(":"), 1), false},
		} {
			out := t.TempDir()
			if err := os.WriteFile(filepath.Join(out, "merged"), c.content, 0o600); err != nil {
				t.Fatal(err)
			}
			if err := in.check(out); (err == nil) != c.right {
				t.Errorf("%s, defragment %v: got %v", name, defragment, err)
			}
		}
	}
}

func TestReadReply(t *testing.T) {
	for reply, want := range map[string][3]bool{ // accepted, reusable, failed
		"HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok":                    {true, true, false},
		"HTTP/1.1 200 OK\r\nContent-Length: 0\r\nConnection: close\r\n\r\n": {true, false, false},
		"HTTP/1.1 503 Busy\r\nTransfer-Encoding: chunked\r\n\r\n":           {false, false, false},
		"HTTP/1.1 404 Not Found\r\n\r\n":                                    {false, false, true},
		"HTTP/1.1 200 OK\r\nContent-":                                       {false, false, true},
	} {
		accepted, reusable, err := readReply(bufio.NewReader(strings.NewReader(reply)))
		if got := [3]bool{accepted, reusable, err != nil}; got != want {
			t.Errorf("%q: got %v, want %v", reply, got, want)
		}
	}
}

func TestReportJudgesMedians(t *testing.T) {
	runs := func(side string, values ...float64) *series {
		s := &series{Side: side}
		for _, v := range values {
			s.Runs = append(s.Runs, sample{Value: v})
		}
		return s
	}
	r, targets := &report{}, []target{faster(sideNiFi, 10), faster(sideBento, 2)}
	r.add(&result{Name: "rate", Unit: "/s", Series: []*series{
		runs(sideRunnel, 9000, 1, 5000), runs(sideNiFi, 1000), {Side: sideBento, Error: "wrong output"},
	}}, targets)
	r.add(&result{Name: "time", Unit: "s", IsTime: true, Series: []*series{runs(sideRunnel, 0.5), runs(sideNiFi, 10)}}, targets)
	var out strings.Builder
	r.writeMarkdown(&out)
	for _, want := range []string{
		"| rate | /s | 5,000 | 1,000 (5x) | 10x NiFi: **missed** (5.00x) |",
		"| time | s | 0.5 | 10 (20x) | 10x NiFi: met (20.00x) |",
		"**failed**: wrong output",
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("%q is not in:\n%s", want, &out)
		}
	}
}

func TestAFrameRateMeetsItsTargetByRatioOrAtTheDisplaysLimit(t *testing.T) {
	for rates, want := range map[[2]float64]bool{{40, 20}: true, {40, 21}: false, {58, 60}: true, {50, 60}: false} {
		all := &result{Series: []*series{
			{Side: sideRunnel, Runs: []sample{{Values: rates[:1]}}}, {Side: sideNiFi, Runs: []sample{{Values: rates[1:]}}},
		}}
		if got := smooth(all.figure(0, figure{unit: "frames/s"}), nil); got.Met != want {
			t.Errorf("%v: %+v", rates, got)
		}
	}
}

func TestWrongUsage(t *testing.T) {
	for _, args := range []string{"-only hop", "-sides nify", "-nifi heat=1g", "-bento batch", "-runs 0", "hops"} {
		if _, err := parseOptions(strings.Fields(args)); err == nil {
			t.Errorf("%s was accepted", args)
		}
	}
}

func TestSweepFlowsLoad(t *testing.T) {
	types := plan.NewCatalog(catalog.All...)
	for _, c := range sweepCases() {
		var text []byte
		f, err := c.flow("in", sweepSizes[0])
		if err == nil {
			text, err = f.render()
		}
		if err == nil {
			_, err = flowio.Read("sweep", text, types)
		}
		if err != nil || sweepInputs[c.Input] == nil {
			t.Errorf("%s, on %s: %v", c.Processor, c.Input, err)
		}
	}
}
