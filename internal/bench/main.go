// Bench runs Runnel and its peers in turn on one machine, checks what each
// produced, and prints the tables of docs/performance.md.
//
//	go run ./internal/bench -runnel bin/runnel [-only ROW[,ROW]] [-sides runnel]
//
// NiFi comes from NIFI_HOME or its published artifacts, and Bento from BENTO. A
// peer that is missing is left out. The exit status is 1 if a side failed or
// gave wrong output; a missed target is only reported.
//
// The harness calls only loopback addresses. NiFi's ListenHTTP cannot be told
// where to bind, so in ingest and latency its port is open on every interface.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"runnel.example/runnel/internal/peer/bento"
	"runnel.example/runnel/internal/peer/nifi"
)

func main() {
	log.SetFlags(log.Ltime)
	o, err := parseOptions(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err = run(ctx, o)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o *options) error {
	if err := errors.Join(supported(), o.resolvePaths()); err != nil {
		return err
	}
	r := &report{
		Command:  strings.Join(append([]string{"go run ./internal/bench"}, os.Args[1:]...), " "),
		Date:     time.Now().Format(time.DateOnly),
		Hardware: fmt.Sprintf("%d cores of %s", runtime.NumCPU(), hardware()),
		Seed:     o.seed, Scale: o.scale, Runs: o.runs, Duration: o.duration.String(), WarmUp: o.warmUp.String(),
		Missing: o.dropMissingPeers(ctx),
	}
	var failures []error
	for _, l := range allLines(o) {
		if slices.Contains(o.rows, l.row) && ctx.Err() == nil {
			failures = append(failures, r.runLine(ctx, o, l))
		}
	}
	if !o.tune {
		r.writeMarkdown(os.Stdout)
	}
	if o.json != "" {
		text, err := json.MarshalIndent(r, "", "  ")
		failures = append(failures, err, os.WriteFile(o.json, append(text, '\n'), 0o644))
	}
	return errors.Join(append(failures, context.Cause(ctx))...)
}

// dropMissingPeers returns a sentence for each peer that was asked for and cannot be had.
func (o *options) dropMissingPeers(ctx context.Context) (missing []string) {
	drop := func(title string, is func(side string) bool, find func() error) {
		if !slices.ContainsFunc(o.sides, is) {
			return
		}
		if err := find(); err != nil {
			log.Printf("%s is left out: %v", title, err)
			missing = append(missing, title+" could not be had, and is left out")
			o.sides = slices.DeleteFunc(o.sides, is)
		}
	}
	drop("NiFi", isNiFi, func() error {
		if _, err := nifi.Java(ctx); err != nil {
			return err
		}
		_, err := nifi.Home(ctx)
		return err
	})
	drop("Bento", func(side string) bool { return side == sideBento }, func() error {
		_, err := bento.Binary()
		return err
	})
	return missing
}

// runLine goes on after a side fails, so that one failure does not cost the whole suite.
func (r *report) runLine(ctx context.Context, o *options, l line) error {
	if l.done != nil {
		defer l.done()
	}
	res := &result{Name: l.name, Unit: l.unit, IsTime: l.isTime, Method: l.method}
	var failures []error
	for _, side := range l.sides {
		if !slices.Contains(o.sides, side) || ctx.Err() != nil {
			continue
		}
		s := &series{Side: side}
		work := s.measure
		if o.tune {
			work = func(ctx context.Context, st *stage) error { return tune(ctx, st, os.Stdout) }
		}
		var err error
		if s.Notes, err = onStage(ctx, o, l, side, work); err != nil {
			s.Error = err.Error()
			log.Printf("%s, %s failed: %v", l.name, side, err)
			failures = append(failures, fmt.Errorf("%s failed on %s", side, l.name))
		}
		if slices.ContainsFunc(s.Runs, sample.partlyFailed) {
			failures = append(failures, fmt.Errorf("%s failed on a part of %s", side, l.name))
		}
		res.Series = append(res.Series, s)
	}
	if !o.tune && len(res.Series) > 0 {
		if l.figures == nil {
			r.add(res, l.targets)
		}
		for i, f := range l.figures {
			r.add(res.figure(i, f), f.targets)
		}
	}
	return errors.Join(failures...)
}

func (r *report) add(res *result, targets []target) {
	if res.side(sideRunnel) != nil {
		for _, judge := range targets {
			if v := judge(res, r.Results); v != nil {
				res.Verdicts = append(res.Verdicts, *v)
			}
		}
	}
	r.Results = append(r.Results, res)
}

func (s *series) measure(ctx context.Context, st *stage) (err error) {
	if _, s.Tuning, err = st.options.knobs(st.line, st.side); err != nil {
		return err
	}
	for len(s.Runs) == 0 || len(s.Runs) < st.options.runs && !st.line.once {
		got, err := st.run(ctx, s.Tuning)
		if err != nil {
			return err
		}
		found := number(got.Value) + " " + st.line.unit
		if got.Values != nil {
			found = fmt.Sprintf("%.4g", got.Values)
		}
		log.Printf("%s, %s: %s, %s CPU seconds, %d MB", st.line.name, st.side, found, number(got.CPUSeconds), got.PeakBytes/megabyte)
		s.Runs = append(s.Runs, got)
	}
	return nil
}
