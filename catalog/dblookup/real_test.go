//go:build unix && (integration || compat)

package dblookup_test

import (
	"slices"
	"testing"

	"runnel.example/runnel/catalog/dblookup"
	"runnel.example/runnel/catalog/dbpool"
	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/catalog/lookup"
	"runnel.example/runnel/catalog/records"
	"runnel.example/runnel/internal/compat"
	"runnel.example/runnel/internal/peer/mariadb"
	"runnel.example/runnel/internal/peer/postgres"
)

func TestRealPostgreSQL(t *testing.T) {
	server := postgres.ForTest(t)
	compat.RunOn(t, server, "testdata/*.server.yaml", slices.Concat(dblookup.All, dbpool.All, lookup.All, jsonrecord.All, records.All)...)
	playAll(newRig(t, server))
}

func TestRealMariaDB(t *testing.T) { playAll(newRig(t, mariadb.ForTest(t))) }
