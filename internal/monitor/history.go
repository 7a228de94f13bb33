package monitor

import (
	"fmt"
	"path/filepath"
	"time"

	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/monitor/logbook"
	"runnel.example/runnel/internal/store"
)

const (
	historyPause = time.Minute
	historyAge   = 24 * time.Hour
	// Components are spread over some books, so that one's history is found by reading a
	// small part of all, with no index.
	shelves    = 16
	shelfBytes = 32 << 20
)

// history is one point a minute. It is only on disk.
type history struct {
	// node has a record for every minute, and so gives the times at which the node was up.
	node  *logbook.Book
	books [shelves]*logbook.Book
	// blank is set if the last point had no figures.
	blank bool
}

func (h *history) open(dir string) {
	book := func(name string) *logbook.Book {
		return &logbook.Book{Dir: filepath.Join(dir, name), Keep: historyAge, MaxBytes: shelfBytes, Span: 2 * time.Hour}
	}
	h.node = book("node")
	for i := range h.books {
		h.books[i] = book(fmt.Sprintf("%x", i))
	}
}

// Point is what a component had done in the five minutes up to a time, and what it held then.
type Point struct {
	Time   time.Time
	Recent engine.Figures
	Queued store.Size
}

// pointRow is a point as stored: the queued count and bytes, and then the figures.
type pointRow [2 + len(engine.Figures{})]int64

func (m *Monitor) recordPoint() {
	h, now, p := &m.history, time.Now(), m.opts.Control.Snapshot().Plan
	var rows [shelves][]byte
	var active int
	if still := m.window.update(now); !still || !h.blank {
		h.blank = true
		active = m.Walk(p, p.Document.Root(), func(r *Reading) {
			if kind := r.Component.Kind(); kind == flow.KindProcessor || kind == flow.KindConnection || kind == flow.KindGroup {
				row, k := pointRow{r.Queued.Count, r.Queued.Bytes}, keyOf(r.Component.Info().ID)
				copy(row[2:], r.Recent[:])
				rows[k%shelves], h.blank = appendRow(rows[k%shelves], k, row[:]), h.blank && row == pointRow{}
			}
		}).Active
		m.window.forget(p.Document)
	}
	var err error
	for i, book := range h.books {
		if rows[i] != nil && err == nil {
			err = book.Append(logbook.Record{Micros: now.UnixMicro(), Body: rows[i]})
		}
	}
	// Without the node's record, a point that could not be written is a gap and not a zero.
	if err == nil {
		vitals := m.System().Vitals
		vitals[ActiveTasks] = int64(active)
		err = h.node.Append(logbook.Record{Micros: now.UnixMicro(), Body: appendRow(nil, 0, vitals[:])})
	}
	m.wrote(err)
}

// History returns the points of a processor, a connection or a group, oldest first.
func (m *Monitor) History(id string) (points []Point) {
	since, wanted := time.Now().Add(-historyAge).UnixMicro(), keyOf(id)
	place := map[int64]int{}
	for r := range m.history.node.Since(since) {
		place[r.Micros], points = len(points), append(points, Point{Time: time.UnixMicro(r.Micros)})
	}
	var row pointRow
	for r := range m.history.books[wanted%shelves].Since(since) {
		if i, ok := place[r.Micros]; ok {
			eachRow(r.Body, row[:], func(k key) {
				if k == wanted {
					points[i].Queued, points[i].Recent = store.Size{Count: row[0], Bytes: row[1]}, engine.Figures(row[2:])
				}
			})
		}
	}
	return points
}

// NodePoint is the state of the process and the machine at one time.
type NodePoint struct {
	Time time.Time
	Vitals
}

// NodeHistory returns the node's points, oldest first.
func (m *Monitor) NodeHistory() (points []NodePoint) {
	for r := range m.history.node.Since(time.Now().Add(-historyAge).UnixMicro()) {
		p := NodePoint{Time: time.UnixMicro(r.Micros)}
		eachRow(r.Body, p.Vitals[:], func(key) { points = append(points, p) })
	}
	return points
}
