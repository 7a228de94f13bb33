package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"runnel.example/runnel/internal/cli/console"
	"runnel.example/runnel/internal/engine"
)

const (
	redrawEvery = 500 * time.Millisecond
	// redrawShare keeps the display of a huge flow to one part in this many of a core.
	redrawShare = 50
)

// showProgress keeps a running flow's figures on the screen until hide is called.
func showProgress(screen *console.Screen, e *engine.Engine, began time.Time) (hide func()) {
	stop := make(chan struct{})
	var done sync.WaitGroup
	done.Go(func() {
		defer screen.Pin(nil)
		p := progress{began: began, last: began}
		for pause := redrawEvery; ; {
			select {
			case <-stop:
				return
			case <-time.After(pause):
			}
			now := time.Now()
			if columns, rows, ok := console.Size(os.Stderr); ok {
				// A third of the screen is left to the log.
				screen.Pin(p.frame(e.Status(), now, columns-1, rows*2/3))
			}
			pause = max(redrawEvery, redrawShare*time.Since(now))
		}
	})
	return func() {
		close(stop)
		done.Wait()
	}
}

// progress turns one status after another into frames.
type progress struct {
	began, last time.Time
	handled     map[string]int64 // by processor id, at the last frame
}

type progressRow struct {
	*engine.ProcessorStatus
	place     int
	out, rate int64
}

func (p *progress) frame(status engine.Status, now time.Time, columns, height int) []string {
	rows, hidden := p.rows(status, now), 0
	if room := max(height-3, 0); len(rows) > room {
		rows, hidden = busiest(rows, room), len(rows)-room
	}
	table := console.NewTable("PROCESSOR", ">IN", ">OUT", ">PER SECOND", ">ERRORS")
	for _, row := range rows {
		table.Add(console.Clip(console.Line(row.Path), max(columns-48, 12)),
			console.Count(row.In.Count), console.Count(row.out), console.Count(row.rate), console.Count(row.Errors))
	}
	footer := fmt.Sprintf("%v, %s queued", now.Sub(p.began).Truncate(time.Second), describeSize(status.Queued))
	if status.Queued.Count > 0 {
		longest := slices.MaxFunc(status.Connections, func(a, b engine.ConnectionStatus) int { return cmp.Compare(a.Queued.Count, b.Queued.Count) })
		footer += ", most in " + console.Line(longest.Path)
	}
	if hidden > 0 {
		footer = fmt.Sprintf("%s more; %s", console.Count(int64(hidden)), footer)
	}
	lines := slices.Concat([]string{""}, table.Lines(), []string{footer})
	lines = lines[max(len(lines)-height, 0):]
	for i := range lines {
		lines[i] = console.Clip(lines[i], columns)
	}
	return lines
}

func (p *progress) rows(status engine.Status, now time.Time) []progressRow {
	if p.handled == nil {
		p.handled = map[string]int64{}
	}
	rows := make([]progressRow, len(status.Processors))
	for i := range rows {
		row := progressRow{ProcessorStatus: &status.Processors[i], place: i}
		for _, size := range row.Out {
			row.out += size.Count
		}
		handled := max(row.In.Count, row.out)
		row.rate = int64(float64(handled-p.handled[row.ID])/now.Sub(p.last).Seconds() + 0.5)
		rows[i], p.handled[row.ID] = row, handled
	}
	p.last = now
	return rows
}

// busiest picks n rows, those with errors first, and keeps them in order.
func busiest(rows []progressRow, n int) []progressRow {
	slices.SortStableFunc(rows, func(a, b progressRow) int {
		return cmp.Or(cmp.Compare(b.Errors, a.Errors), cmp.Compare(b.rate, a.rate), cmp.Compare(b.out, a.out))
	})
	rows = rows[:n]
	slices.SortFunc(rows, func(a, b progressRow) int { return a.place - b.place })
	return rows
}
