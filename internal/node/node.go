// Package node puts a server's parts together on one data folder.
package node

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"runnel.example/runnel/internal/asset"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/monitor"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/kv"
	"runnel.example/runnel/internal/store/provenance"
)

// The files that a server adds to a data folder.
const (
	settingsFile = "settings.db"
	keyFile      = "sensitive.key"
	assetsDir    = "assets"
)

// SettingsFile is where a data folder keeps its flow and its accounts.
func SettingsFile(dir string) string { return filepath.Join(dir, settingsFile) }

// Options set up a [Node].
type Options struct {
	Store   store.Options
	Catalog *plan.Catalog
	Log     *slog.Logger
	// KeyFile holds the keys for sensitive values. By default it is in the data
	// folder, and is made if it is missing.
	KeyFile    string
	Authorizer control.Authorizer
	// Version is Runnel's own.
	Version string
}

// Node is a running flow, and all that an API needs to reach it.
type Node struct {
	Options
	Started time.Time
	Data    *store.Store
	// Provenance sees what is durable.
	Provenance *provenance.Reader
	KV         kv.Store
	Engine     *engine.Engine
	Control    *control.Control
	Monitor    *monitor.Monitor
	Assets     *asset.Store

	closers      []func() error
	stopSweeping func() error
}

// Open recovers a data folder, and resumes what was running.
func Open(opts Options) (*Node, error) {
	opts.Log = cmp.Or(opts.Log, slog.New(slog.DiscardHandler))
	n := &Node{Options: opts, Started: time.Now(), Monitor: monitor.New(opts.Log)}
	n.Store.Log = n.Monitor.Log
	if err := n.open(); err != nil {
		return nil, errors.Join(err, n.Close())
	}
	return n, nil
}

func (n *Node) open() (err error) {
	// The store comes first, since it holds the lock on the folder.
	if n.Data, err = store.Open(n.Store); err != nil {
		return err
	}
	n.OnClose(n.Data.Close)
	n.Provenance = n.Data.NewHistory()
	if n.KV, err = kv.Open(SettingsFile(n.Store.Dir)); err != nil {
		return err
	}
	n.OnClose(n.KV.Close)
	if n.Assets, err = asset.Open(filepath.Join(n.Store.Dir, assetsDir)); err != nil {
		return err
	}
	keys, err := n.loadKeys()
	if err != nil {
		return err
	}
	n.OnClose(func() error { n.Monitor.Close(); return nil })
	n.Engine = engine.New(n.Data, engine.Options{Log: n.Log, ScratchDir: n.Store.Dir, Notes: n.Monitor.Board.Note})
	n.OnClose(func() error { n.Engine.Stop(); return nil })
	n.Control, err = control.Open(control.Options{
		KV: n.KV, Keys: keys, Engine: n.Engine, Catalog: n.Catalog, Authorizer: n.Authorizer, Log: n.Monitor.Log, AssetDir: n.Assets.Dir,
	})
	if err != nil {
		return err
	}
	n.OnClose(func() error { n.Control.Close(); return nil })
	n.Monitor.Start(monitor.Options{Storage: n.Store, Store: n.Data, Engine: n.Engine, Control: n.Control})
	n.warnOfMissingKey()
	n.warnOfStandstills()
	n.tend(asset.SweepPause, "unused assets could not be removed", func(_ context.Context, now time.Time) error {
		return n.Assets.Sweep(n.Control.Snapshot().Document, now)
	})
	n.stopSweeping = n.tend(24*time.Hour, "the state of removed components could not be tidied", n.sweepStrayState)
	return nil
}

// tend does a chore in the background, now and after each pause, until the node closes or stop is called.
func (n *Node) tend(pause time.Duration, warning string, chore func(context.Context, time.Time) error) (stop func() error) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		for ctx.Err() == nil {
			if err := chore(ctx, time.Now()); err != nil && ctx.Err() == nil {
				n.Log.Warn(warning, "error", err)
			}
			select {
			case <-ctx.Done():
			case <-time.After(pause):
			}
		}
	})
	stop = func() error { cancel(); running.Wait(); return nil }
	n.OnClose(stop)
	return stop
}

// OnClose adds something to end before all that was added earlier. It is for setting up.
func (n *Node) OnClose(end func() error) { n.closers = append(n.closers, end) }

// Close stops the flow, lets open batches commit, and frees the data folder.
func (n *Node) Close() (err error) {
	for _, end := range slices.Backward(n.closers) {
		err = errors.Join(err, end())
	}
	n.closers = nil
	return err
}
