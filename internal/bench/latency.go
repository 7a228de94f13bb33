package main

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"time"

	"runnel.example/runnel/internal/peer/nifi"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/provenance"
	"runnel.example/runnel/internal/store/vfs"
)

func measureLatency(ctx context.Context, t trial) (sample, error) {
	if t.warmUp { // one at a time is too few for the JVM to compile anything
		return measureHops(ctx, t)
	}
	o, err := t.engine.(generator).generate(ctx, t.dir, flow{shape: t.shape, Template: "latency"}, t.duration)
	if err != nil {
		return sample{}, err
	}
	n, err := o.counted(t.shape.Result())
	if err != nil {
		return sample{}, err
	}
	millis, err := t.engine.(historian).agesAtDrop(ctx, t.dir, time.Now().Add(-t.duration))
	if err != nil {
		return sample{}, err
	}
	if int64(len(millis)) < n/2 {
		return sample{}, fmt.Errorf("wrong output: %d FlowFiles were counted, but provenance has only %d", n, len(millis))
	}
	return slowest(millis, o), nil
}

func (runnel) agesAtDrop(ctx context.Context, dir string, since time.Time) (millis []float64, err error) {
	history := provenance.NewReader(vfs.OS, store.JournalDir(filepath.Join(dir, "data")))
	events, err := history.Search(ctx, provenance.Query{Type: provenance.Drop, Since: since, Limit: provenance.MaxLimit})
	for _, e := range events {
		millis = append(millis, e.Time.Sub(e.LineageStart).Seconds()*1000)
	}
	return millis, err
}

func (n *nifiPeer) agesAtDrop(ctx context.Context, _ string, since time.Time) (millis []float64, err error) {
	if err := sleep(ctx, 5*time.Second); err != nil { // it indexes in the background
		return nil, err
	}
	events, err := n.SearchProvenance(ctx, nifi.Search{Terms: map[string]string{"EventType": "DROP"}, Since: since, Limit: 10_000})
	for _, e := range events {
		if e.ComponentType == "UpdateCounter" { // and not the emptying of a queue
			millis = append(millis, float64(e.LineageDuration))
		}
	}
	return millis, err
}

// slowest makes a sample of the 99th percentile.
func slowest(millis []float64, o outcome) sample {
	return sample{
		Value: quantile(millis, 0.99), Units: float64(len(millis)), Seconds: o.elapsed.Seconds(), usage: o.usage,
		Detail: fmt.Sprintf("median %s ms of %s", number(quantile(millis, 0.5)), number(float64(len(millis)))),
	}
}

// quantile is by nearest rank, so it is always a value that was seen.
func quantile(values []float64, q float64) float64 {
	return slices.Sorted(slices.Values(values))[int(math.Ceil(q*float64(len(values))))-1]
}
