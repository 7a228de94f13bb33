package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"runnel.example/runnel/internal/freeport"
)

const (
	connections = 64
	stepLimit   = 20 * time.Minute // for one pass, fill or restart
)

// A trial is one run of one side.
type trial struct {
	engine   engine
	dir      string
	shape    shape
	input    *input // if the row has one
	duration time.Duration
	warmUp   bool // the result is thrown away
}

// A sample is the result of a trial.
type sample struct {
	Value float64 `json:"value"` // in the row's unit
	// Values takes the place of Value on a line that has several figures.
	Values  []float64 `json:"-"`
	Units   float64   `json:"units"` // FlowFiles, records or megabytes
	Seconds float64   `json:"seconds"`
	usage
	Detail string `json:"detail,omitempty"`
	// parts, if there are any, are whole samples for the figures, each of which may have failed alone with err.
	parts []sample
	err   error
}

// errNotRun is wrapped by the err of a part that a side cannot do.
var errNotRun = errors.New("not run")

func (s sample) partlyFailed() bool {
	return slices.ContainsFunc(s.parts, func(part sample) bool { return part.err != nil && !errors.Is(part.err, errNotRun) })
}

func rate(units float64, o outcome) sample {
	return sample{Value: units / o.elapsed.Seconds(), Units: units, Seconds: o.elapsed.Seconds(), usage: o.usage}
}

func measureHops(ctx context.Context, t trial) (sample, error) {
	o, err := t.engine.(generator).generate(ctx, t.dir, flow{shape: t.shape, Template: "hops"}, t.duration)
	if err != nil {
		return sample{}, err
	}
	n, err := o.counted(t.shape.Result())
	return rate(float64(n), o), err
}

func measureIngest(ctx context.Context, t trial) (sample, error) {
	port, err := freeport.Find()
	if err != nil {
		return sample{}, err
	}
	f := flow{shape: t.shape, Template: "ingest", Port: port}
	var accepted int64
	o, err := t.engine.(server).serve(ctx, t.dir, f, func() (_ int64, err error) {
		accepted, err = flood(ctx, f, connections, t.duration)
		return accepted, err
	})
	if err != nil {
		return sample{}, err
	}
	n, err := o.counted(t.shape.Result())
	if err == nil && n+o.queued != accepted {
		err = fmt.Errorf("wrong output: %d requests got a 200, but %d were counted and %d are queued", accepted, n, o.queued)
	}
	return rate(float64(n), o), err
}

// measureFiles passes the input through the flow: once, or again and again
// until the duration is used. Runnel keeps its data folder from pass to pass.
func measureFiles(f flow, repeat bool) func(context.Context, trial) (sample, error) {
	return func(ctx context.Context, t trial) (sample, error) {
		f := f
		f.shape, f.Bin, f.In, f.Out = t.shape, binSize, filepath.Join(t.dir, "in"), filepath.Join(t.dir, "out")
		var sum outcome
		passes := 0
		for ; passes == 0 || repeat && sum.elapsed < t.duration; passes++ {
			o, err := pass(ctx, t, f)
			if err != nil {
				return sample{}, err
			}
			sum.elapsed += o.elapsed
			sum.add(o.usage)
		}
		s := rate(float64(passes)*t.input.units, sum)
		s.Detail = fmt.Sprintf("%d × %s", passes, t.input.about)
		return s, nil
	}
}

func pass(ctx context.Context, t trial, f flow) (outcome, error) {
	if err := errors.Join(os.Mkdir(f.In, 0o755), os.Mkdir(f.Out, 0o755), t.input.link(f.In)); err != nil {
		return outcome{}, err
	}
	syncDisks()
	ctx, cancel := context.WithTimeout(ctx, stepLimit)
	defer cancel()
	o, err := t.engine.(mover).move(ctx, t.dir, f, t.input.files)
	if err != nil {
		return o, err
	}
	return o, errors.Join(t.input.check(f.Out), os.RemoveAll(f.In), os.RemoveAll(f.Out))
}
