package parquet

import (
	"slices"
	"testing"

	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/catalog/records"
	"runnel.example/runnel/internal/compat"
)

func TestFlows(t *testing.T) {
	compat.Run(t, "testdata", append(slices.Clip(All), records.ConvertRecord, jsonrecord.JsonTreeReader, jsonrecord.JsonRecordSetWriter)...)
}
