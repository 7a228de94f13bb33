package web

import (
	"testing"

	"runnel.example/runnel/catalog/internal/listen"
	"runnel.example/runnel/internal/compat"
)

func TestFlows(t *testing.T) {
	t.Setenv(listen.AddressVariable, "127.0.0.1")
	compat.Run(t, "testdata", All...)
}
