package dbwrite_test

import (
	"slices"
	"testing"

	"runnel.example/runnel/catalog/csv"
	"runnel.example/runnel/catalog/dbpool"
	"runnel.example/runnel/catalog/dbwrite"
	"runnel.example/runnel/catalog/files"
	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/internal/compat"
)

func TestExample(t *testing.T) {
	compat.Run(t, "../../examples/csv-to-a-database", slices.Concat(dbwrite.All, dbpool.All, csv.All, files.All)...)
}

func TestFlows(t *testing.T) {
	compat.Run(t, "testdata", slices.Concat(dbwrite.All, dbpool.All, jsonrecord.All)...)
}
