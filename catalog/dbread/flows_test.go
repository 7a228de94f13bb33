//go:build unix

package dbread_test

import (
	"slices"
	"testing"

	"runnel.example/runnel/catalog/core"
	"runnel.example/runnel/catalog/dbpool"
	"runnel.example/runnel/catalog/dbread"
	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/internal/compat"
	"runnel.example/runnel/internal/peer/sqlite"
)

var types = slices.Concat(dbread.All, dbpool.All, jsonrecord.All, core.All)

func TestFlows(t *testing.T) {
	server := sqlite.ForTest(t)
	compat.RunOn(t, server, "testdata/any_*.server.yaml", types...)
	compat.RunOn(t, server, "testdata/sqlite_*.server.yaml", types...)
}
