package control

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"runnel.example/runnel/component"
)

// UpdateGauge sets a gauge for each FlowFile.
var UpdateGauge = component.Transform(standard+"UpdateGauge", "Sets a gauge to a value from each FlowFile.", declareGauge)

const maxGauges, maxGaugeName = 10_000, 1000

func declareGauge(s *component.Spec) component.TransformFunc {
	s.Tags("gauge", "metrics", "instrumentation", "prometheus")
	s.Details("A gauge keeps its last committed value until the node stops. It is the [metric](../monitoring.md#gauges) `runnel_processor_gauge`, " +
		"and is in the final table and the summary of `runnel run`.\n\nEvery FlowFile goes on. A value that is no finite number leaves the gauge as it was, " +
		"with a warning. So does a name that is empty or longer than 1,000 bytes, or a new one after 10,000." + testedWith)
	s.FreeOfEffects()
	name := component.Expr(s, "Gauge Name", component.NonEmpty, "The gauge to set.")
	value := component.Expr(s, "Gauge Value", number, "Its new value.")
	success := s.Relationship("success", "All FlowFiles, unchanged.")
	names := &gaugeNames{known: map[string]string{}}
	set := func(f component.FlowFile) error {
		reading, err := value.Eval(f)
		if err != nil {
			return err
		}
		gauge, err := name.Eval(f)
		if err != nil {
			return err
		}
		if gauge, err = names.admit(gauge); err == nil {
			f.Session().Gauge(gauge, reading)
		}
		return err
	}
	return func(_ context.Context, f component.FlowFile) (*component.Relationship, error) {
		if err := set(f); err != nil {
			s.Log().Warn("No gauge is set.", "error", err, "uuid", f.UUID())
		}
		return success, nil
	}
}

// gaugeNames keeps names that come from the data from filling memory and every scrape.
type gaugeNames struct {
	mu    sync.Mutex
	known map[string]string
}

// admit returns a copy of the name that keeps no FlowFile's attributes alive.
func (g *gaugeNames) admit(name string) (string, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch kept, ok := g.known[name]; {
	case ok:
		return kept, nil
	case len(name) > maxGaugeName:
		return "", fmt.Errorf("the name is longer than the limit of %d bytes", maxGaugeName)
	case len(g.known) >= maxGauges:
		return "", fmt.Errorf("%q would pass the limit of %d gauges", name, maxGauges)
	}
	name = strings.Clone(name)
	g.known[name] = name
	return name, nil
}
