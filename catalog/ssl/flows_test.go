package ssl

import (
	"testing"

	"runnel.example/runnel/catalog/web"
	"runnel.example/runnel/internal/compat"
)

func TestFlows(t *testing.T) { compat.Run(t, "testdata", append(All, web.InvokeHTTP)...) }
