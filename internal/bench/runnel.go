package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// runnel is the real binary with its defaults. Each run starts it afresh, and
// times it from outside.
type runnel struct {
	binary  string
	profile string // where the latest run's CPU profile goes, if anywhere
}

func writeFlow(dir string, f flow) (string, error) {
	text, err := f.render()
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "flow.yaml")
	return path, os.WriteFile(path, text, 0o600)
}

// definition returns a flow as NiFi's JSON, which is compact.
func (r runnel) definition(ctx context.Context, dir string, f flow) ([]byte, error) {
	path, err := writeFlow(dir, f)
	if err != nil {
		return nil, err
	}
	var complaint strings.Builder
	convert := exec.CommandContext(ctx, r.binary, "convert", path, "--to", "json")
	convert.Stderr = &complaint
	definition, err := convert.Output()
	if err != nil {
		return nil, fmt.Errorf("converting the flow: %w: %s", err, &complaint)
	}
	var compact bytes.Buffer
	err = json.Compact(&compact, definition)
	return compact.Bytes(), err
}

// run starts the flow, calls watch, and reads the summary once the process has ended.
func (r runnel) run(ctx context.Context, dir string, f flow, watch func(*process) (outcome, error), args ...string) (outcome, error) {
	p, err := r.launch(ctx, dir, f, args...)
	if err != nil {
		return outcome{}, err
	}
	defer p.kill()
	o, err := watch(p)
	if err != nil {
		return o, err
	}
	text, err := os.ReadFile(filepath.Join(dir, "summary.json"))
	if err != nil {
		return o, err
	}
	var summary struct {
		Queued   int64
		Counters map[string]int64
	}
	err = json.Unmarshal(text, &summary)
	o.queued, o.counters = summary.Queued, summary.Counters
	return o, err
}

func (r runnel) launch(ctx context.Context, dir string, f flow, args ...string) (*process, error) {
	path, err := writeFlow(dir, f)
	if err != nil {
		return nil, err
	}
	args = append([]string{"run", path, "--data", "data", "--summary", "summary.json"}, args...)
	if r.profile != "" {
		args = append(args, "--cpuprofile", r.profile)
	}
	cmd := exec.CommandContext(ctx, r.binary, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "RUNNEL_LISTEN_ADDRESS="+loopback)
	return launch(ctx, cmd)
}

func (r runnel) generate(ctx context.Context, dir string, f flow, d time.Duration) (outcome, error) {
	return r.run(ctx, dir, f, (*process).wait, "--for", fmt.Sprintf("%dms", d.Milliseconds()))
}

func (r runnel) move(ctx context.Context, dir string, f flow, _ int) (outcome, error) {
	return r.run(ctx, dir, f, (*process).wait, "--until-idle")
}

func (r runnel) serve(ctx context.Context, dir string, f flow, load func() (int64, error)) (outcome, error) {
	return r.run(ctx, dir, f, func(p *process) (outcome, error) {
		if err := awaitListener(p.alive, f.Port); err != nil {
			return outcome{}, err
		}
		began := time.Now()
		if _, err := load(); err != nil {
			return outcome{}, fmt.Errorf("%w\n%s", err, p.output())
		}
		o, err := p.terminate()
		o.elapsed = p.ended.Sub(began)
		return o, err
	})
}

// survive drains the whole queue after the restart, so that it can be counted.
func (r runnel) survive(ctx context.Context, dir string, f flow, w *backlogWatch) (outcome, error) {
	p, err := r.launch(ctx, dir, f)
	if err != nil {
		return outcome{}, err
	}
	err = await(p.alive, "the queue to fill", stepLimit, func() (bool, error) { return w.full(), nil })
	filling := p.kill()
	if err != nil {
		return outcome{}, err
	}
	w.killed()
	f.Resume = true
	return r.run(ctx, dir, f, func(p *process) (outcome, error) {
		o, err := p.wait()
		if err != nil {
			return o, err
		}
		o.PeakBytes = max(o.PeakBytes, filling.PeakBytes)
		o.elapsed, err = w.flowingSince(ctx, p.began)
		return o, err
	}, "--until-idle")
}
