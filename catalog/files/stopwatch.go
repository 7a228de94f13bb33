package files

import (
	"time"

	"runnel.example/runnel/component"
)

// stopwatch tells the operator when ListFile's disk is slow.
type stopwatch struct {
	spec                    *component.Spec
	track                   *component.Property[bool]
	maxTracked              *component.Property[int]
	maxOperation, maxListed *component.Property[time.Duration]

	tracked timings
}

// timings is what Track Performance reports of one listing.
type timings struct {
	count          int
	total, longest time.Duration
	slowest        string
}

func (w *stopwatch) declare(s *component.Spec) {
	w.spec = s
	w.track = component.Prop(s, "Track Performance", component.Bool,
		"Whether each listing logs, at debug level, how long the disk took to describe its files.").
		Default("false").Formerly("track-performance")
	w.maxTracked = component.Prop(s, "Maximum Number of Files to Track", component.PositiveInt,
		"How many files of each listing those figures cover.").Environment().Default("100000").Formerly("max-performance-metrics")
	w.maxOperation = component.Prop(s, "Max Disk Operation Time", component.Duration,
		"A file that takes longer than this to describe gives a warning.").
		Environment().Default("10 secs").Optional().Formerly("max-operation-time")
	w.maxListed = component.Prop(s, "Max Directory Listing Time", component.Duration,
		"A listing that is still running after this long gives a warning.").
		Environment().Default("3 mins").Optional().Formerly("max-listing-time")
}

// startListing returns the function that ends it. The warning comes from a timer,
// because a listing of a dead network volume may never end.
func (w *stopwatch) startListing() (stop func()) {
	w.tracked = timings{}
	started := time.Now()
	overdue := time.AfterFunc(w.maxListed.Get(), func() {
		w.spec.Log().Warn("the listing is taking longer than the "+w.maxListed.Name(), "limit", w.maxListed.Get())
	})
	return func() {
		overdue.Stop()
		if t := w.tracked; w.track.Get() {
			w.spec.Log().Debug("listed the directory", "took", time.Since(started), "files", t.count,
				"mean", t.total/time.Duration(max(t.count, 1)), "longest", t.longest, "slowest", t.slowest)
		}
	}
}

func (w *stopwatch) stat(path string) (info, error) {
	started := time.Now()
	file, err := stat(path)
	took := time.Since(started)
	if took > w.maxOperation.Get() {
		w.spec.Log().Warn("describing a file took longer than the "+w.maxOperation.Name(), "path", path, "took", took)
	}
	if t := &w.tracked; t.count < w.maxTracked.Get() {
		t.count, t.total = t.count+1, t.total+took
		if took >= t.longest {
			t.longest, t.slowest = took, path
		}
	}
	return file, err
}
