package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

const (
	// webDir has the script that drives the browser, in bench/.
	webDir = "web"
	// displayRate is the most frames a second that a headless Chromium draws. A rate within
	// nearLimit of it is at that limit, since a frame is lost each time the mouse takes hold anew.
	displayRate, nearLimit = 60, 0.95
)

// A grid is chains of processors side by side. Its steps leave room for each connection's
// label, and a blank strip between the chains by which to drag the canvas.
type grid struct{ Columns, Rows, StepX, StepY int }

var canvasGrid = grid{Columns: 40, Rows: 25, StepX: 480, StepY: 256}

// A cell is one processor of a grid. Next is the row that it feeds, or 0.
type cell struct{ Column, Row, Next, X, Y int }

// Cells lists the processors.
func (g grid) Cells() (cells []cell) {
	for column := range g.Columns {
		for row := range g.Rows {
			cells = append(cells, cell{column, row, (row + 1) % g.Rows, column * g.StepX, row * g.StepY})
		}
	}
	return cells
}

func canvasLine() line {
	open, pan := []target{faster(sideNiFi, 3)}, []target{smooth}
	return line{
		row: "canvas", name: "canvas", sides: []string{sideRunnel, sideNiFi}, nifi: "run=0,bored=1s", measure: measureCanvas,
		method: "One group has 40 chains of 25 running processors, and a FlowFile passes through each chain every 2 s. Headless Chromium shows it at 1920x1080, " +
			"without a GPU, on the same cores, with the page's files in its cache. Runnel is signed in; NiFi runs without a login. " +
			"Opening lasts until all processors and connections are drawn and painted, from loading the page or from a double click on the group, and is the median of 3. " +
			"Panning is by mouse drags of a second each, and counts the frames in which the view moved. " +
			"Runnel's figures arrive every second, and NiFi's every 30 s. NiFi zooms out no further than 20%, so its fitted view has only a part of the group.",
		figures: []figure{
			{"canvas, load the page", "s", open}, {"canvas, enter the group", "s", open},
			{"canvas, pan fitted", "frames/s", pan}, {"canvas, pan at 100%", "frames/s", pan},
		},
	}
}

// smooth wants twice NiFi's frame rate, or else all that the display can show.
func smooth(r *result, earlier []*result) *verdict {
	rate := r.side(sideRunnel).median().Value
	v := &verdict{Target: "2x NiFi, or the display's limit", Found: fmt.Sprintf("%.0f of %d", rate, displayRate), Met: rate >= nearLimit*displayRate}
	if against := faster(sideNiFi, 2)(r, earlier); against != nil {
		v.Found, v.Met = against.Found+", "+v.Found, v.Met || against.Met
	} else if !v.Met {
		return nil
	}
	return v
}

// A canvasJob tells the script what to measure, and a canvasReport is its answer.
type canvasJob struct {
	Side, URL, Group, Report string
	Login                    map[string]string
	Grid                     grid
	PanMillis                int64
}

type canvasReport struct{ LoadMillis, EnterMillis, FittedRate, ActualRate, FittedZoom float64 }

func measureCanvas(ctx context.Context, t trial) (sample, error) {
	var report canvasReport
	got, err := hosted(ctx, t, false, func(s *service) ([]float64, error) {
		definition, err := s.definition(flow{shape: t.shape, Template: "grid", Grid: canvasGrid})
		if err != nil {
			return nil, err
		}
		job := canvasJob{Side: sideNiFi, URL: s.URL, Login: s.login, Report: filepath.Join(t.dir, "canvas.json"), Grid: canvasGrid, PanMillis: t.duration.Milliseconds()}
		if _, ours := t.engine.(runnel); ours {
			job.Side = sideRunnel
		}
		if job.Group, err = s.launch(ctx, definition, canvasGrid.Columns*canvasGrid.Rows); err != nil {
			return nil, err
		}
		if err := awaitPassage(ctx, s); err != nil {
			return nil, err
		}
		report, err = job.run(ctx)
		return []float64{report.LoadMillis / 1000, report.EnterMillis / 1000, report.FittedRate, report.ActualRate}, errors.Join(err, s.DeleteGroup(ctx, job.Group))
	})
	got.Detail = fmt.Sprintf("fitted at %.0f%%", 100*report.FittedZoom)
	return got, err
}

// awaitPassage returns once FlowFiles come out of the chains, so that every processor has figures.
func awaitPassage(ctx context.Context, s *service) error {
	first := int64(-1)
	return await(ctx, "FlowFiles to pass", stepLimit, func() (bool, error) {
		counters, err := s.Counters(ctx)
		if err != nil {
			return false, err
		}
		var passed int64
		for _, c := range counters {
			if c.Context == "All UpdateCounter's" {
				passed += c.Value
			}
		}
		if first < 0 {
			first = passed // a warm NiFi has counted before
		}
		return passed-first >= int64(canvasGrid.Columns), sleep(ctx, 500*time.Millisecond)
	})
}

func (job canvasJob) run(ctx context.Context) (report canvasReport, err error) {
	text, err := json.Marshal(job)
	if err != nil {
		return report, err
	}
	cmd := exec.CommandContext(ctx, "node_modules/.bin/playwright", "test", "--config", "bench")
	cmd.Dir, cmd.Env = webDir, append(os.Environ(), "CANVAS_JOB="+string(text))
	// An interrupt lets it close its browser.
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, 10*time.Second
	if output, err := cmd.CombinedOutput(); err != nil {
		return report, fmt.Errorf("the browser's script, which needs `make build` and the repository as the current folder, failed: %w\n%s", err, output)
	}
	if text, err = os.ReadFile(job.Report); err != nil {
		return report, err
	}
	return report, json.Unmarshal(text, &report)
}
