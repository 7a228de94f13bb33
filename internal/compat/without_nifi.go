//go:build !compat

package compat

import (
	"testing"

	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flowtest"
)

func prepareNiFi(*testing.T, *plan.Catalog) secondOpinion {
	return func(*testing.T, *flowtest.Case, flowtest.Result) {}
}
