package web

import (
	"testing"

	"runnel.example/runnel/internal/compat"
)

func TestFlows(t *testing.T) {
	t.Setenv(listenAddressVariable, "127.0.0.1")
	compat.Run(t, "testdata", All...)
}
