package engine_test

import (
	"context"
	"strconv"
	"testing"
	"time"

	"runnel.example/runnel/component"
)

// declareGauge sets a gauge to the number in the content.
func declareGauge(s *component.Spec) component.TransformFunc {
	success := s.Relationship("success", "")
	s.Failure("failure", "")
	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		value, err := strconv.ParseFloat(text(f), 64)
		f.Session().Gauge("level", value)
		return success, err
	}
}

func TestAGaugeRefusesWhatJSONCannotHold(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.run("{funnels: {In: {to: Gauge}, Out: {}, Failed: {}}, processors: {Gauge: {to: {success: Out, failure: Failed}}}}")
		r.feed("Gauge", "2", "NaN", "-Inf")
		wait(time.Second)
		r.got("Out", "2")
		r.got("Failed", "NaN", "-Inf")
		if level := r.engine.Gauges()[r.named("Gauge").Info().ID]["level"]; level != 2 {
			r.Errorf("the gauge is %v", level)
		}
	})
}
