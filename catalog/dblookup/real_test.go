//go:build unix && (integration || compat)

package dblookup_test

import (
	"testing"

	"runnel.example/runnel/internal/compat"
	"runnel.example/runnel/internal/peer/mariadb"
	"runnel.example/runnel/internal/peer/postgres"
)

func TestRealPostgreSQL(t *testing.T) {
	server := postgres.ForTest(t)
	compat.RunOn(t, server, "testdata/*.server.yaml", types...)
	playAll(newRig(t, server))
}

func TestRealMariaDB(t *testing.T) { playAll(newRig(t, mariadb.ForTest(t))) }
