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
	o, millis, err := t.engine.(timer).generateTimed(ctx, t.dir, flow{shape: t.shape, Template: "latency"}, t.duration)
	if err != nil {
		return sample{}, err
	}
	n, err := o.counted(t.shape.Result())
	if err != nil {
		return sample{}, err
	}
	if int64(len(millis)) < n/2 {
		return sample{}, fmt.Errorf("wrong output: %d FlowFiles were counted, but provenance has only %d", n, len(millis))
	}
	return slowest(millis, o), nil
}

func (r runnel) generateTimed(ctx context.Context, dir string, f flow, d time.Duration) (o outcome, millis []float64, err error) {
	if o, err = r.generate(ctx, dir, f, d); err != nil {
		return o, nil, err
	}
	history := provenance.NewReader(vfs.OS, store.JournalDir(filepath.Join(dir, "data")))
	events, err := history.Search(ctx, provenance.Query{Type: provenance.Drop, Limit: provenance.MaxLimit})
	for _, e := range events {
		millis = append(millis, e.Time.Sub(e.LineageStart).Seconds()*1000)
	}
	return o, millis, err
}

// generateTimed searches while the flow still runs, since NiFi hides the events of
// a processor that has been deleted. Those of the search's own time are left out.
func (n *nifiPeer) generateTimed(ctx context.Context, dir string, f flow, d time.Duration) (o outcome, millis []float64, err error) {
	o, err = n.run(ctx, dir, f, n.steady(ctx), func(outcome) error {
		search := nifi.Search{Terms: map[string]string{"EventType": "DROP"}, Since: time.Now(), Until: time.Now().Add(d), Limit: 10_000}
		if err := sleep(ctx, d+2*time.Second); err != nil { // it indexes in the background
			return err
		}
		events, err := n.SearchProvenance(ctx, search)
		for _, e := range events {
			millis = append(millis, float64(e.LineageDuration))
		}
		return err
	})
	return o, millis, err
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
