package cli

import (
	"fmt"

	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow/flowio"
)

// loadPlan plans a flow file as `runnel run` would start it, so that run and validate
// cannot disagree. It also returns the variables that name none of its parameters.
func loadPlan(file string, values parameters, catalog *plan.Catalog) (_ *plan.Plan, unused []string, err error) {
	doc, err := flowio.Load(file, catalog)
	if err != nil {
		return nil, nil, err
	}
	if doc, unused, err = values.apply(doc); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", file, err)
	}
	return plan.New(engine.Started(doc), catalog), unused, nil
}
