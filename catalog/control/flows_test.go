package control

import (
	"testing"

	"runnel.example/runnel/component/componenttest"
	"runnel.example/runnel/internal/compat"
)

func TestFlows(t *testing.T) { compat.Run(t, "testdata", All...) }

func TestConformance(t *testing.T) { componenttest.Conformance(t, All...) }
