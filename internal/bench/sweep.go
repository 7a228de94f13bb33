package main

import (
	"bufio"
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"go.yaml.in/yaml/v3"

	"runnel.example/runnel/catalog"
	"runnel.example/runnel/component"
)

//go:embed sweep/*.yaml
var sweepFiles embed.FS

// A step is a processor with its properties.
type step struct {
	Processor  string
	Properties properties
	// To is the relationship of its result. The default is success.
	To string
}

// A sweepCase times one content processor.
type sweepCase struct {
	step     `yaml:",inline"`
	Input    string
	Services map[string]flowService
	// Prepare, once, turns the input into what the processor takes.
	Prepare *step
	// Files, by name, are written to the directory that $DIR stands for in the properties.
	Files map[string]string
}

// mostUsed are the ten that most owners of public flows use.
var mostUsed = []string{
	"ExecuteStreamCommand", "RouteOnContent", "IdentifyMimeType", "RouteText", "SplitContent",
	"UnpackContent", "AttributesToCSV", "ModifyBytes", "CountText", "FlattenJson",
}

var sweepCases = sync.OnceValue(func() (all []sweepCase) {
	names, _ := fs.Glob(sweepFiles, "sweep/*.yaml") // the pattern is well formed
	for _, name := range names {
		var cases []sweepCase
		text, err := sweepFiles.ReadFile(name)
		if err := cmp.Or(err, yaml.Unmarshal(text, &cases)); err != nil {
			panic(fmt.Errorf("%s: %w", name, err))
		}
		all = append(all, cases...)
	}
	return all
})

// A sweepSize is how large each FlowFile is, and how many copies are made and may wait.
type sweepSize struct {
	name          string
	bytes, copies int
}

var sweepSizes = []sweepSize{{"small", 1024, 1000}, {"large", 4 * megabyte, 4}}

func sweepLine(o *options) line {
	l := line{
		row: "sweep", name: "sweep", sides: []string{sideRunnel, sideNiFi}, nifi: "tasks=2,archive=false", once: true,
		method: "For each content processor, with FlowFiles of 1 KB and of 4 MB, for a tenth of the run and of the warm-up: " +
			"DuplicateFlowFile and RouteOnAttribute send it copies of one FlowFile, and UpdateCounter counts its results. It has two tasks on both sides. Anything on failure fails the line. " +
			"With small FlowFiles, those three are much of each side's cost.",
	}
	var parts []part
	for i, c := range sweepCases() {
		if !slices.Contains(o.types, c.Processor) {
			continue
		}
		times := 1.0
		if slices.Contains(mostUsed, c.Processor) {
			times = 2
		}
		for _, size := range sweepSizes {
			l.figures = append(l.figures, figure{"sweep, " + c.Processor + ", " + size.name, "results/s", []target{faster(sideNiFi, times)}})
			parts = append(parts, part{fmt.Sprint(c.Processor, "-", size.name, "-", i), c.Processor,
				func(ctx context.Context, t trial) (sample, error) { return c.measure(ctx, t, size) }})
		}
	}
	l.measure = measureParts(parts, 0.1)
	return l
}

func (c sweepCase) measure(ctx context.Context, t trial, size sweepSize) (sample, error) {
	write, known := sweepInputs[c.Input]
	if !known {
		return sample{}, fmt.Errorf("there is no input of the kind %q", c.Input)
	}
	f, err := c.flow(filepath.Join(t.dir, "in"), size)
	if err := errors.Join(err, os.Mkdir(f.In, 0o755)); err != nil {
		return sample{}, err
	}
	for name, content := range c.Files {
		// A processor would wait for a new file to stop changing.
		path, old := filepath.Join(t.dir, name), time.Now().Add(-time.Hour)
		if err := errors.Join(os.WriteFile(path, []byte(content), 0o644), os.Chtimes(path, old, old)); err != nil {
			return sample{}, err
		}
	}
	var failed error
	if err := writeFile(f.In, 0, func(w *bufio.Writer) { failed = write(w, t.shape, size.bytes) }); err != nil || failed != nil {
		return sample{}, errors.Join(err, failed)
	}
	o, err := t.engine.(generator).generate(ctx, t.dir, f, t.duration)
	if err != nil {
		return sample{}, err
	}
	// A processor may keep counters of its own.
	maps.DeleteFunc(o.counters, func(name string, _ int64) bool { return name != "results" && name != "failures" })
	results, err := o.counted("results")
	return rate(float64(results), o), err
}

func (c sweepCase) flow(in string, size sweepSize) (flow, error) {
	f := flow{Template: "sweep", In: in, Copies: size.copies, Given: map[string]properties{"Timed": c.Properties}}
	for name, service := range c.Services {
		f.Given[name] = service.Properties
	}
	if len(c.Services) > 0 {
		f.Services = asJSON(c.Services)
	}
	var err error
	if c.Prepare != nil {
		f.Given["Prepare"] = c.Prepare.Properties
		if f.Prepare, err = c.Prepare.node("Copy"); err != nil {
			return f, err
		}
	}
	f.Timed, err = c.node("Count")
	f.Timed = strings.ReplaceAll(f.Timed, "$DIR", filepath.Dir(in))
	return f, err
}

// CanFail reports whether a step of the sweep leads to the counter of failures, which is not valid without input.
func (f flow) CanFail() bool { return strings.Contains(f.Prepare+f.Timed, `:"Failed"`) }

// node returns the step as a flow file has it. Its result goes on, its failures are counted, and the rest ends.
func (s step) node(next string) (string, error) {
	at := slices.IndexFunc(catalog.All, func(t *component.Type) bool { return t.Name() == s.Processor })
	if at < 0 {
		return "", fmt.Errorf("there is no processor %s", s.Processor)
	}
	instance, _ := catalog.All[at].Configure(component.Config{Properties: s.Properties}) // relationships are known despite problems
	to, ended := map[string]string{cmp.Or(s.To, "success"): next}, []string{}
	for _, r := range instance.Relationships {
		switch {
		case r == instance.Failure:
			to[r.Name] = "Failed"
		case to[r.Name] == "":
			ended = append(ended, r.Name)
		}
	}
	return asJSON(map[string]any{"type": s.Processor, "properties": s.Properties, "concurrentTasks": 2, "to": to, "terminate": ended}), nil
}

// asJSON is for maps and slices of text, which always have a JSON form.
func asJSON(v any) string {
	text, _ := json.Marshal(v)
	return string(text)
}
