package engine

import (
	"context"
	"errors"
	"math"
	"time"

	"runnel.example/runnel/expression"
	"runnel.example/runnel/internal/engine/session"
	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/flowfile"
)

const (
	// tapPause is the least time between two looks at what a tap has caught.
	tapPause = 100 * time.Millisecond
	// tapCandidates is how many FlowFiles of one pause a filter is tried on.
	tapCandidates = 2048
	// A filter gets filterTime for one look, and then rests filterRest times as long
	// as it took. That keeps it to a twentieth of a core.
	filterTime = time.Second
	filterRest = 19
)

// ErrConnectionRemoved ends a tap.
var ErrConnectionRemoved = errors.New("the connection was removed")

var errSlowFilter = errors.New("the filter takes too long")

// TapOptions say which FlowFiles a tap samples.
type TapOptions struct {
	// Rate is the most samples a second, of which one second's worth may come at once.
	Rate float64
	// Filter, unless it is empty, is a boolean expression that a sample must meet.
	Filter      string
	Expressions expression.Options
}

// TapCounts accounts for every FlowFile that has entered a tapped connection.
type TapCounts struct {
	Sampled int64
	// PassedOver came faster than the rate, the filter or the reader allowed.
	PassedOver int64
	// Unmatched did not meet the filter, and for Failed it had no value.
	Unmatched, Failed int64
	// LastFailure is why the last of those failed.
	LastFailure string
}

// Tap samples the FlowFiles that enter a connection. All its work is done by the one
// goroutine that calls Next, so the flow never waits for it.
type Tap struct {
	TapCounts

	engine *Engine
	id     string
	caught *store.Tap
	// spare is the buffer that the store is not filling.
	spare []flowfile.FlowFile

	rate, allowance float64
	lastLook        time.Time

	filter *expression.Expr
	viewer session.Viewer
	// deadline ends the filter's time in this look, and rested its rest after it.
	deadline, rested time.Time
}

// Tap opens a tap, which must be closed. An error is the filter's.
func (e *Engine) Tap(connectionID string, opts TapOptions) (t *Tap, err error) {
	t = &Tap{engine: e, id: connectionID, rate: opts.Rate, lastLook: time.Now()}
	if opts.Filter != "" {
		opts.Expressions.Trial = &expression.Trial{Check: t.checkTime}
		if t.filter, err = expression.Compile(opts.Filter, opts.Expressions); err != nil {
			return nil, err
		}
		if !t.filter.IsBoolean() {
			return nil, errors.New("it must be one expression that is true or false, such as ${fileSize:gt(0)}")
		}
	}
	t.allowance, t.spare = t.burst(), make([]flowfile.FlowFile, 0, t.room())
	t.caught = e.store.Tap(e.store.Queue(connectionID), t.room())
	return t, nil
}

// Close ends the tap.
func (t *Tap) Close() { t.caught.Close() }

func (t *Tap) burst() float64 { return math.Ceil(t.rate) }

// room is how many FlowFiles are worth catching before the next look.
func (t *Tap) room() int {
	if t.filter != nil {
		return tapCandidates
	}
	return int(t.burst())
}

func (t *Tap) checkTime() error {
	if time.Now().After(t.deadline) {
		return errSlowFilter
	}
	return nil
}

// Next waits a moment, and returns the samples since the last call, which may be
// none. They are valid until the next call, and their content may be gone already.
func (t *Tap) Next(ctx context.Context) ([]flowfile.FlowFile, error) {
	clear(t.spare) // so that no attributes are kept alive
	select {
	case <-time.After(tapPause):
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	now, removed := time.Now(), t.engine.Plan().Connections.Get(t.id) == nil
	if now.Before(t.rested) && !removed {
		return nil, nil
	}
	files, missed := t.caught.Collect(t.spare)
	if removed && len(files) == 0 {
		return nil, ErrConnectionRemoved
	}
	t.allowance = min(t.burst(), t.allowance+t.rate*now.Sub(t.lastLook).Seconds())
	t.spare, t.lastLook, t.deadline = files, now, now.Add(filterTime)
	t.PassedOver += missed

	samples := files[:0]
	for i := range files {
		if t.admits(&files[i]) {
			samples = append(samples, files[i])
		}
	}
	t.rested = time.Now().Add(filterRest * time.Since(now))
	return samples, nil
}

// admits counts a FlowFile, and reports whether it is a sample.
func (t *Tap) admits(f *flowfile.FlowFile) bool {
	if t.allowance < 1 || t.checkTime() != nil {
		t.PassedOver++
		return false
	}
	if t.filter != nil {
		switch matches, err := t.filter.Test(t.viewer.Of(f)); {
		case err != nil:
			t.Failed, t.LastFailure = t.Failed+1, err.Error()
			return false
		case !matches:
			t.Unmatched++
			return false
		}
	}
	t.allowance--
	t.Sampled++
	return true
}
