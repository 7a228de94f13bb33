package records

import (
	"slices"
	"testing"

	"runnel.example/runnel/catalog/avro"
	"runnel.example/runnel/catalog/csv"
	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/catalog/schemas"
	"runnel.example/runnel/internal/compat"
)

func TestFlows(t *testing.T) {
	compat.Run(t, "testdata", slices.Concat(All, avro.All, csv.All, jsonrecord.All, schemas.All)...)
}
