package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"runnel.example/runnel/internal/peer/nifi"
)

// topUpTime is how long NiFi fills its queue again between one restart and the next kill.
const topUpTime = 10 * time.Second

// survive keeps one backlog for all runs, since NiFi takes minutes to build it.
func (n *nifiPeer) survive(ctx context.Context, dir string, f flow, w *backlogWatch) (outcome, error) {
	if err := n.fill(ctx, dir, f, w); err != nil {
		return outcome{}, err
	}
	before, err := n.Status(ctx, n.backlog)
	if err != nil {
		return outcome{}, err
	}
	filling, err := usageSoFar(n.PID())
	if err := errors.Join(err, n.Kill()); err != nil {
		return outcome{}, err
	}
	w.killedHolding(backlogLength(before))
	// Saved states let NiFi resume by itself, without waiting for its API.
	if err := n.saveStates(map[string]string{"Generate": "ENABLED", "Consume": "RUNNING"}); err != nil {
		return outcome{}, err
	}
	began := time.Now()
	if err := n.Restart(ctx); err != nil {
		return outcome{}, err
	}
	elapsed, err := w.flowingSince(ctx, began)
	if err := errors.Join(err, n.StopGroup(ctx, n.backlog)); err != nil {
		return outcome{}, err
	}
	after, err := n.Status(ctx, n.backlog)
	if err != nil {
		return outcome{}, err
	}
	o, err := n.reading(ctx)
	o.elapsed, o.queued, o.PeakBytes = elapsed, backlogLength(after), max(o.PeakBytes, filling.PeakBytes)
	return o, err
}

func (n *nifiPeer) fill(ctx context.Context, dir string, f flow, w *backlogWatch) (err error) {
	if n.backlog != "" {
		return n.topUp(ctx)
	}
	if n.backlog, err = n.deploy(ctx, dir, f); err != nil {
		return err
	}
	began := time.Now()
	return await(ctx, "the queue to fill", w.patience+stepLimit, func() (bool, error) {
		const saved = 3 * time.Second // NiFi writes a changed flow late
		spent := time.Since(began)
		return spent > saved && (w.full() || spent > w.patience), nil
	})
}

func (n *nifiPeer) topUp(ctx context.Context) error {
	processors, err := n.Processors(ctx, n.backlog)
	if err != nil {
		return err
	}
	for _, p := range processors {
		if p.Name == "Consume" {
			if _, err := n.Update(ctx, "/processors/"+p.ID, nifi.Object{"state": "DISABLED"}); err != nil {
				return err
			}
		}
	}
	if err := n.StartGroup(ctx, n.backlog); err != nil {
		return err
	}
	return sleep(ctx, topUpTime)
}

func backlogLength(s nifi.Status) int64 {
	for _, c := range s.Connections {
		if c.DestinationName == "Consume" {
			return int64(c.FlowFiles)
		}
	}
	return 0
}

// saveStates sets processors' states, by name, in the flow that a stopped NiFi has saved.
func (n *nifiPeer) saveStates(states map[string]string) error {
	path := filepath.Join(n.Dir, "conf", "flow.json.gz")
	packed, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return err
	}
	text, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	text, err = editEach(text, "processors", func(p nifi.Object) {
		if name, _ := p["name"].(string); states[name] != "" {
			p["scheduledState"] = states[name]
		}
	})
	if err != nil {
		return err
	}
	var repacked bytes.Buffer
	w := gzip.NewWriter(&repacked)
	_, err = w.Write(text)
	if err := errors.Join(err, w.Close()); err != nil {
		return err
	}
	return os.WriteFile(path, repacked.Bytes(), 0o600)
}
