package main

import (
	"context"
	"time"

	"runnel.example/runnel/internal/peer/bento"
)

// bentoPeer starts Bento afresh for each run. Only a run over files has its start-up in the time.
type bentoPeer struct{ tuning tuning }

func (b bentoPeer) launch(ctx context.Context, dir string, f flow) (*process, error) {
	f.Template, f.Tuning = "bento "+f.Template, b.tuning
	stream, err := f.render()
	if err != nil {
		return nil, err
	}
	cmd, err := bento.Command(ctx, dir, stream, b.tuning["gogc"])
	if err != nil {
		return nil, err
	}
	return launch(ctx, cmd)
}

// move is timed from start to end, as Runnel's is. Bento stops when its files are read.
func (b bentoPeer) move(ctx context.Context, dir string, f flow, _ int) (outcome, error) {
	p, err := b.launch(ctx, dir, f)
	if err != nil {
		return outcome{}, err
	}
	return p.wait()
}

// run times work, which begins once ready has returned.
func (b bentoPeer) run(ctx context.Context, dir string, f flow, ready, work func(*process) error) (outcome, error) {
	p, err := b.launch(ctx, dir, f)
	if err != nil {
		return outcome{}, err
	}
	defer p.kill()
	if err := ready(p); err != nil {
		return outcome{}, err
	}
	began := time.Now()
	if err := work(p); err != nil {
		return outcome{}, err
	}
	elapsed := time.Since(began)
	o, err := p.terminate()
	o.elapsed, o.counters = elapsed, map[string]int64{f.Result(): bento.Count(p.output())}
	return o, err
}

func awaitBento(p *process, count int64) error {
	return await(p.alive, "Bento to count its messages", time.Minute, func() (bool, error) {
		return bento.Count(p.output()) >= count, nil
	})
}

func (b bentoPeer) generate(ctx context.Context, dir string, f flow, d time.Duration) (outcome, error) {
	return b.run(ctx, dir, f,
		func(p *process) error { return awaitBento(p, 1) },
		func(p *process) error { return sleep(p.alive, d) })
}

func (b bentoPeer) serve(ctx context.Context, dir string, f flow, load func() (int64, error)) (outcome, error) {
	return b.run(ctx, dir, f,
		func(p *process) error { return awaitListener(p.alive, f.Port) },
		func(p *process) error {
			owed, err := load()
			if err != nil {
				return err
			}
			return awaitBento(p, owed)
		})
}
