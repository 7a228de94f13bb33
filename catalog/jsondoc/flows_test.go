package jsondoc

import (
	"testing"

	"runnel.example/runnel/catalog/core"
	"runnel.example/runnel/catalog/schemas"
	"runnel.example/runnel/internal/compat"
)

func TestFlows(t *testing.T) {
	compat.Run(t, "testdata", append(All, core.GenerateFlowFile, schemas.JSONRegistry)...)
}
