// Package monitor knows what a node's flow is doing, and what it did: figures of the
// last five minutes, their history, counters, bulletins and the state of the machine.
//
// The engine counts for each batch, and lists who has counted. The monitor gathers
// only from those, so an idle component costs nothing. What it stores is in files of
// its own that are never synced, and losing them loses only the past.
package monitor

import (
	"context"
	"log/slog"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/monitor/bulletin"
	"runnel.example/runnel/internal/store"
)

// folder is the monitor's part of a data folder.
const folder = "monitor"

// Options say what a [Monitor] watches.
type Options struct {
	// Storage is what Store was opened with.
	Storage store.Options
	Store   *store.Store
	Engine  *engine.Engine
	Control *control.Control
}

// Monitor watches one node. It is safe for concurrent use.
type Monitor struct {
	// Log is for the node's own messages. Its warnings and errors become bulletins.
	Log      *slog.Logger
	Board    *bulletin.Board
	Counters Counters

	opts    Options
	window  window
	history history
	live    live
	survey  survey
	// failing is set while writes fail, so that this is said once.
	failing atomic.Bool

	stop       context.CancelFunc
	background sync.WaitGroup
}

// New returns a monitor that takes bulletins, and does nothing else until it is started.
func New(log *slog.Logger) *Monitor {
	board := bulletin.NewBoard()
	return &Monitor{Log: board.Logger(log), Board: board, stop: func() {}}
}

// Start reads what was stored, as far as it can, and starts watching.
func (m *Monitor) Start(opts Options) {
	dir := filepath.Join(opts.Storage.Dir, folder)
	m.opts, m.Counters.engine = opts, opts.Engine
	m.Board.Open(filepath.Join(dir, "bulletins"), m.wrote)
	m.window.open(filepath.Join(dir, "recent"), opts.Engine, time.Now())
	m.history.open(filepath.Join(dir, "history"))
	ctx, stop := context.WithCancel(context.Background())
	m.stop = stop
	m.background.Go(func() { m.Board.Run(ctx) })
	m.background.Go(func() { m.slide(ctx) })
	m.background.Go(func() { m.record(ctx) })
}

// Close stores the last figures and bulletins. The engine should have stopped.
func (m *Monitor) Close() {
	m.stop()
	m.background.Wait()
}

func (m *Monitor) wrote(err error) {
	if wasFailing := m.failing.Swap(err != nil); err != nil && !wasFailing {
		m.Log.Warn("statistics and bulletins cannot be stored, so their history will have a gap", "error", err)
	}
}

// slide cuts the window into slices while anything moves.
func (m *Monitor) slide(ctx context.Context) {
	defer m.cut()
	for moving := 0; ; moving = m.cut() {
		select {
		case <-m.opts.Engine.Moved():
			sleep(ctx, slicePause(moving))
		case <-ctx.Done():
			return
		}
	}
}

func (m *Monitor) cut() (moved int) {
	record, moved := m.window.cut(time.Now())
	if moved > 0 {
		m.wrote(m.window.book.Append(record))
	}
	return moved
}

func (m *Monitor) record(ctx context.Context) {
	for sleep(ctx, historyPause) {
		m.recordPoint()
	}
}

// sleep reports whether the time passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
