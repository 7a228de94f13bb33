package jsondoc

import (
	"testing"

	"runnel.example/runnel/catalog/core"
	"runnel.example/runnel/internal/compat"
)

func TestFlows(t *testing.T) { compat.Run(t, "testdata", append(All, core.GenerateFlowFile)...) }
