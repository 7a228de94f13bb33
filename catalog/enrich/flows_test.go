package enrich

import (
	"slices"
	"testing"

	"runnel.example/runnel/catalog/csv"
	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/internal/compat"
)

func TestFlows(t *testing.T) {
	compat.Run(t, "testdata", slices.Concat(All, csv.All, jsonrecord.All)...)
}
