package main

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"
)

const (
	markEvery   = 10_000
	backlogSize = 16 // bytes of content
)

// A backlogWatch follows a backlog by the calls that its flow makes.
type backlogWatch struct {
	url      string
	target   int64
	patience time.Duration // how long a slow engine may take to fill it
	marks    atomic.Int64
	flowing  atomic.Pointer[time.Time] // the first call from behind the queue, since the kill
	atKill   int64                     // how many were queued then, at least
}

func (w *backlogWatch) handle(r *http.Request) {
	if r.URL.Path == "/filling" {
		w.marks.Add(1)
		return
	}
	now := time.Now()
	w.flowing.CompareAndSwap(nil, &now)
}

// queued counts the FlowFiles between the marks that have been reported.
func (w *backlogWatch) queued() int64 { return (w.marks.Load() - 1) * (markEvery - 1) }

func (w *backlogWatch) full() bool { return w.queued() >= w.target }

func (w *backlogWatch) killed() { w.killedHolding(w.queued()) }

func (w *backlogWatch) killedHolding(queued int64) {
	w.atKill = queued
	w.flowing.Store(nil)
}

func (w *backlogWatch) flowingSince(ctx context.Context, began time.Time) (time.Duration, error) {
	if err := await(ctx, "FlowFiles to flow again", stepLimit, func() (bool, error) { return w.flowing.Load() != nil, nil }); err != nil {
		return 0, err
	}
	return w.flowing.Load().Sub(began), nil
}

// measureBacklog also returns what ends its listener, which outlasts a run
// because NiFi's flow does.
func measureBacklog(target int64, patience time.Duration) (measure func(context.Context, trial) (sample, error), done func()) {
	w, stop := &backlogWatch{target: target, patience: patience}, func() {}
	measure = func(ctx context.Context, t trial) (_ sample, err error) {
		if w.url == "" {
			url, end, err := listenForCalls(w.handle)
			if err != nil {
				return sample{}, err
			}
			w.url, stop = url, end
		}
		w.marks.Store(0)
		f := flow{shape: t.shape, Template: "backlog", Callback: w.url, MarkEvery: markEvery}
		f.Size = t.shape.vary(backlogSize)
		o, err := t.engine.(survivor).survive(ctx, t.dir, f, w)
		if err != nil {
			return sample{}, err
		}
		consumed, err := o.counted("consumed")
		found := consumed + o.queued
		if err == nil && found < w.atKill {
			err = fmt.Errorf("wrong output: at least %d FlowFiles were queued at the kill, and %d came back", w.atKill, found)
		}
		return sample{
			Value: o.elapsed.Seconds(), Units: float64(found), Seconds: o.elapsed.Seconds(), usage: o.usage,
			Detail: number(float64(found)) + " queued",
		}, err
	}
	return measure, func() { stop() }
}
