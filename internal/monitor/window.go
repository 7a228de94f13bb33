package monitor

import (
	"bytes"
	"sync"
	"time"

	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/monitor/logbook"
)

// Window is how far back recent figures reach.
const Window = 5 * time.Minute

// slicePause is how long a slice stays open. That is also how much longer than five
// minutes a figure can count, and what a crash can lose. It grows with the number of
// components that move, which bounds the memory and the writing that slices take.
func slicePause(moving int) time.Duration {
	const rowsPerSecond = 200
	return min(max(time.Duration(moving)*time.Second/rowsPerSecond, time.Second), 10*time.Second)
}

// window has each component's sums, and the slices of time that they are made of. A
// slice is added as it happens, and subtracted five minutes after its end.
type window struct {
	engine *engine.Engine
	book   *logbook.Book

	mu       sync.RWMutex
	accounts map[key]*account
	total    engine.Figures
	slices   []slice // oldest first
	// current is the slice that is still open.
	current map[key]*engine.Figures
}

type account struct {
	// id is empty until it has done something in this process.
	id            string
	recent, total engine.Figures
}

type slice struct {
	end  time.Time
	rows []byte
}

func (w *window) open(dir string, e *engine.Engine, now time.Time) {
	w.engine, w.accounts, w.current = e, map[key]*account{}, map[key]*engine.Figures{}
	w.book = &logbook.Book{Dir: dir, Keep: Window, MaxBytes: 256 << 20, Span: time.Minute}
	var f engine.Figures
	for r := range w.book.Since(now.Add(-Window).UnixMicro()) {
		// By way of now, so that it expires by the clock that is never set.
		age := max(0, now.Sub(time.UnixMicro(r.Micros)))
		w.slices = append(w.slices, slice{now.Add(-age), bytes.Clone(r.Body)})
		eachRow(r.Body, f[:], func(k key) { w.account(k).recent.Add(&f) })
	}
}

func (w *window) account(k key) *account {
	if w.accounts[k] == nil {
		w.accounts[k] = &account{}
	}
	return w.accounts[k]
}

// update brings the sums up to this instant, and reports whether all recent ones are zero.
func (w *window) update(now time.Time) (still bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.engine.Gather(w.take)
	for len(w.slices) > 0 && now.Sub(w.slices[0].end) >= Window {
		var f engine.Figures
		eachRow(w.slices[0].rows, f[:], func(k key) { w.account(k).recent.Subtract(&f) })
		w.slices[0], w.slices = slice{}, w.slices[1:]
	}
	return len(w.slices) == 0 && len(w.current) == 0
}

func (w *window) take(id string, f *engine.Figures) {
	k := keyOf(id)
	a := w.account(k)
	if a.id = id; w.current[k] == nil {
		w.current[k] = &engine.Figures{}
	}
	for _, sum := range [...]*engine.Figures{&a.recent, &a.total, &w.total, w.current[k]} {
		sum.Add(f)
	}
}

// cut ends the open slice, and returns it with the number of components in it.
func (w *window) cut(now time.Time) (record logbook.Record, moved int) {
	w.update(now)
	w.mu.Lock()
	defer w.mu.Unlock()
	var rows []byte
	for k, f := range w.current {
		rows = appendRow(rows, k, f[:])
	}
	if moved = len(w.current); moved > 0 {
		w.slices, w.current = append(w.slices, slice{now, bytes.Clone(rows)}), map[key]*engine.Figures{}
	}
	return logbook.Record{Micros: now.UnixMicro(), Body: rows}, moved
}

func (w *window) read(id string, r *Reading) {
	w.mu.RLock()
	defer w.mu.RUnlock()
	if a := w.accounts[keyOf(id)]; a != nil {
		r.Recent, r.Total = a.recent, a.total
	}
}

// forget drops the accounts that nobody can ask for.
func (w *window) forget(doc *flow.Document) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for k, a := range w.accounts {
		if a.recent == (engine.Figures{}) && doc.Get(a.id) == nil {
			delete(w.accounts, k)
		}
	}
}

// Totals returns what all components have read, written, received and sent since the
// node started, deleted ones too. Its other figures mean nothing.
func (m *Monitor) Totals() engine.Figures {
	m.window.update(time.Now())
	m.window.mu.RLock()
	defer m.window.mu.RUnlock()
	return m.window.total
}
