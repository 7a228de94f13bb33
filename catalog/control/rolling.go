package control

import (
	"context"
	"math"
	"slices"
	"strconv"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression/javanum"
)

// AttributeRollingWindow tells each FlowFile the statistics of a value over the recent past.
var AttributeRollingWindow = component.Transform("org.apache.nifi.processors.stateful.analysis.AttributeRollingWindow",
	"Gives each FlowFile the count, sum, mean and spread of a value over the recent past.", declareRolling).In("nifi-stateful-analysis-nar")

const maxSubwindows = 100_000

const rollingDetails = `The figures include the FlowFile's own value. Time is when the processor sees a FlowFile. The window is committed with the FlowFiles, so it outlives a restart and counts none twice after a crash.

Values are kept in subwindows, each of which leaves the window as a whole when its first value does. A subwindow is at least a millisecond, and at least 1/100,000 of the window. The time for a FlowFile does not grow with the window.` + testedWith

type roller struct {
	// span and grain are the lengths of the window and of a subwindow, in milliseconds.
	span, grain int64
	// window is a copy of the state, and nil when that must be read again.
	window *rollingWindow
}

func declareRolling(s *component.Spec) component.TransformFunc {
	s.Tags("state", "statistics", "rolling", "window", "average")
	s.Details(rollingDetails)
	s.FreeOfEffects()
	s.Serial()
	s.Stateful("For each subwindow, by its start in milliseconds since 1970: the count, the sum and the squared deviations of its values.", component.Local)
	value := component.Expr(s, "Value to Track", number, "The FlowFile's value.").Formerly("Value to track")
	span := component.Prop(s, "Time Window", component.Duration, "How far back the figures reach.").Formerly("Time window")
	grain := component.Prop(s, "Subwindow Length", component.Duration, "Values this close in time are kept as one, which takes less room and is less exact.").Optional().Formerly("Sub-window length")
	sum := s.Writes("rolling_window_value", "The sum of the values in the window.")
	count := s.Writes("rolling_window_count", "How many there are.")
	mean := s.Writes("rolling_window_mean", "Their mean.")
	variance := s.Writes("rolling_window_variance", "Their sample variance, or 0 for one value.")
	deviation := s.Writes("rolling_window_stddev", "The square root of that.")
	success := s.Relationship("success", "FlowFiles with the figures.")
	s.Relationship("set state fail", "Nothing goes here: state is stored with the FlowFile, which stays queued if that fails.")
	s.Failure("failure", "FlowFiles whose value is no finite number. They are not counted.")

	r := &roller{}
	s.Validate(func() error {
		r.span = span.Get().Milliseconds()
		r.grain = max(grain.Get().Milliseconds(), r.span/maxSubwindows)
		return nil
	})
	discard := func() { r.window = nil }
	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		x, err := value.Eval(f)
		if err != nil {
			return nil, err
		}
		f.Session().OnRollback(discard)
		all := r.add(f.Session().State(component.Local), time.Now().UnixMilli(), x)
		f.Set(sum, javanum.FormatDouble(all.sum))
		f.Set(count, decimal(all.count))
		f.Set(mean, javanum.FormatDouble(all.mean()))
		f.Set(variance, javanum.FormatDouble(all.variance()))
		f.Set(deviation, javanum.FormatDouble(math.Sqrt(all.variance())))
		return success, nil
	}
}

// add returns the figures of the window with one more value.
func (r *roller) add(state component.State, now int64, x float64) moments {
	if r.window == nil {
		r.window = loadRollingWindow(state)
	}
	w := r.window
	for start, ok := w.oldestStart(); ok && now-start > r.span; start, ok = w.oldestStart() {
		w.dropOldest()
		state.Delete(decimal(start))
	}
	if w.open.count == 0 || now-w.open.start > r.grain {
		w.begin(now)
	}
	w.open.moments = w.open.merge(moments{count: 1, sum: x})
	state.Set(decimal(w.open.start), w.open.String())
	return w.total()
}

func loadRollingWindow(state component.State) *rollingWindow {
	var starts []int64
	for key := range state.All() {
		if start, err := strconv.ParseInt(key, 10, 64); err == nil {
			starts = append(starts, start)
		}
	}
	slices.Sort(starts)
	w := &rollingWindow{}
	for _, start := range starts {
		text, _ := state.Get(decimal(start))
		if m, ok := parseMoments(text); ok {
			w.begin(start)
			w.open.moments = m
		}
	}
	return w
}
