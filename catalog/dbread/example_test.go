//go:build unix

package dbread_test

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"runnel.example/runnel/catalog/avro"
	"runnel.example/runnel/catalog/dbwrite"
	"runnel.example/runnel/internal/compat"
	"runnel.example/runnel/internal/peer/sqldb"
	"runnel.example/runnel/internal/peer/sqlite"
)

// twoServers gives the files in the folder "target" to a second server.
type twoServers struct {
	*sqldb.Server
	target *sqldb.Server
}

func (s twoServers) Words() []string {
	return append(s.Server.Words(), "$TARGET_PREFIX", s.target.Prefix)
}

func (s twoServers) Load(ctx context.Context, place, dir string) error {
	return errors.Join(s.Server.Load(ctx, place, dir), s.target.Load(ctx, place, filepath.Join(dir, "target")))
}

func (s twoServers) Dump(ctx context.Context, place, dir string) error {
	return s.target.Dump(ctx, place, filepath.Join(dir, "target"))
}

func TestExample(t *testing.T) { copyTable(t, sqlite.ForTest(t), sqlite.ForTest(t)) }

func copyTable(t *testing.T, source, target *sqldb.Server) {
	compat.RunOn(t, twoServers{source, target}, "../../examples/incremental-table-copy/*.server.yaml", slices.Concat(types, avro.All, dbwrite.All)...)
}
