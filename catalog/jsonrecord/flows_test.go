package jsonrecord

import (
	"slices"
	"testing"

	"runnel.example/runnel/catalog/packing"
	"runnel.example/runnel/catalog/records"
	"runnel.example/runnel/internal/compat"
)

func TestFlows(t *testing.T) {
	compat.Run(t, "testdata", slices.Concat(All, records.All, packing.All)...)
}
