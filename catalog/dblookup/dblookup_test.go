//go:build unix

package dblookup_test

import (
	"errors"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"runnel.example/runnel/catalog/dblookup"
	"runnel.example/runnel/catalog/dbpool"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/internal/peer/sqldb"
	"runnel.example/runnel/internal/peer/sqlite"
	"runnel.example/runnel/record"
)

const place = "lookups"

// rig is a database with a table of towns, and a pool for it.
type rig struct {
	*testing.T
	server *sqldb.Server
	pool   *component.Instance
}

func newRig(t *testing.T, server *sqldb.Server) *rig {
	if err := server.Create(t.Context(), place); err != nil {
		t.Fatal(err)
	}
	r := &rig{T: t, server: server}
	r.exec(`CREATE TABLE towns (id INTEGER PRIMARY KEY, code VARCHAR(9) NOT NULL DEFAULT 'it''s', area DECIMAL(12, 2) DEFAULT -1.5,
			founded DATE DEFAULT (CURRENT_DATE));
		INSERT INTO towns VALUES (0, 'nil', NULL, NULL), (12, 'ulm', 118.69, '1181-01-01'), (13, '7', 1.25, NULL)`)
	r.pool = r.enable(dbpool.DBCPConnectionPool, "Database Connection URL", server.URL(place), "Database User", sqldb.User, "Password", sqldb.Password)
	return r
}

func (r *rig) exec(script string) {
	r.Helper()
	if err := r.server.Exec(r.Context(), place, script); err != nil {
		r.Fatal(err)
	}
}

func (r *rig) enable(typ *component.Type, pairs ...string) *component.Instance {
	r.Helper()
	properties := map[string]string{}
	if r.pool != nil {
		properties["Database Connection Pooling Service"] = "pool"
	}
	for pair := range slices.Chunk(pairs, 2) {
		properties[pair[0]] = pair[1]
	}
	in, problems := typ.Configure(component.Config{ID: r.Name(), Properties: properties, Log: slog.New(slog.DiscardHandler),
		Services: func(string) (*component.Instance, error) { return r.pool, nil }})
	if problems != nil {
		r.Fatal(problems)
	}
	if err := in.Start(r.Context()); err != nil {
		r.Fatal(err)
	}
	r.Cleanup(func() { _ = in.Stop() })
	return in
}

func (r *rig) simple(key, value string, pairs ...string) service.Finder {
	r.Helper()
	return r.enable(dblookup.SimpleLookup, append([]string{"Table Name", "towns", "Lookup Key Column", key, "Lookup Value Column", value}, pairs...)...).Service.(service.Finder)
}

// want takes "" for nothing, and "!" for an error that does not pass.
func (r *rig) want(f service.Finder, key record.Value, want string, attributes ...string) {
	r.Helper()
	given := expression.Map{}
	for pair := range slices.Chunk(attributes, 2) {
		given[pair[0]] = pair[1]
	}
	found, err := f.Find(r.Context(), service.Coordinates{{Key: "key", Value: key}}, given)
	got := record.Formats{}.Text(found)
	if _, passing := errors.AsType[*component.RetryError](err); err != nil && !passing {
		got = "!"
	}
	if got != want || err != nil && want != "!" {
		r.Errorf("%v gives %q, error %v; want %q", key, got, err, want)
	}
}

func TestOnSQLite(t *testing.T) { playAll(newRig(t, sqlite.ForTest(t))) }

func playAll(r *rig) {
	keysTakeTheColumnsType(r)
	expressionsGiveOnlyNames(r)
	tablesAreSchemas(r)
}

func keysTakeTheColumnsType(r *rig) {
	byID, byCode := r.simple("ID", "code"), r.simple("code", "area")
	r.want(byID, record.Int(12), "ulm")
	r.want(byID, record.String("12"), "ulm")
	for _, nowhere := range []record.Value{record.String("12ab"), record.String("ab"), record.Double(12.4), record.Long(1 << 40), record.Null()} {
		r.want(byID, nowhere, "")
	}
	r.want(byCode, record.Int(7), "1.25")
	r.want(byCode, record.Int(0), "")
	r.want(byCode, record.String("nil"), "")
	r.want(byCode, record.String("x' OR ''='"), "")
	r.want(r.simple("area", "founded"), record.Double(118.69), "1181-01-01")
	r.want(r.simple("upper(code)", "id + 1"), record.String("ULM"), "13")
	r.want(r.simple("id", "missing"), record.Int(12), "!")
}

func expressionsGiveOnlyNames(r *rig) {
	f := r.enable(dblookup.RecordLookup, "Table Name", "${table}", "Lookup Key Column", "id", "Lookup Value Columns", "${columns}", "Cache Size", "9").Service.(service.Finder)
	r.want(f, record.Int(12), `{"code":"ulm","area":118.69}`, "table", "towns", "columns", "code, area")
	r.want(f, record.Int(12), `{"id":12}`, "table", "towns", "columns", "id")
	r.want(f, record.Int(0), `{"id":0,"code":"nil","area":null,"founded":null}`, "table", "towns")
	r.want(f, record.Int(12), "!", "table", "(SELECT 12 AS id) x")
	r.want(f, record.Int(12), "!", "table", "towns", "columns", "(SELECT 1)")
}

func tablesAreSchemas(r *rig) {
	registry := r.enable(dblookup.SchemaRegistry).Service.(record.SchemaRegistry)
	schema, err := registry.Schema(r.Context(), record.SchemaID{Subject: "towns"})
	if err != nil {
		r.Fatal(err)
	}
	var got []string
	for _, f := range schema.Fields[1:] {
		got = append(got, f.Name+" "+f.Type.Kind.String()+map[bool]string{true: "?"}[f.Nullable]+" "+strings.TrimSuffix(record.Formats{}.Text(f.Default), "0"))
	}
	if want := []string{"code string it's", "area decimal? -1.5", "founded date? "}; !slices.Equal(got, want) {
		r.Errorf("the fields are %q, want %q", got, want)
	}
	for _, id := range []record.SchemaID{{Subject: "town_"}, {ID: 1}} {
		if _, err := registry.Schema(r.Context(), id); !errors.Is(err, record.ErrNoSchema) {
			r.Errorf("%+v gives %v", id, err)
		}
	}
}

func TestTheCacheKeepsWhatWasFoundUntilItExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, sqlite.ForTest(t))
		settings := []string{"Cache Size", "2", "Cache Expiration", "1 min", "Clear Cache on Enabled", "false"}
		f := r.simple("id", "code", settings...)
		r.want(f, record.Int(12), "ulm")
		r.want(f, record.Int(1), "")
		r.exec("UPDATE towns SET code = 'new'; INSERT INTO towns (id, code) VALUES (1, 'one')")
		r.want(f, record.Int(1), "one")
		f = r.simple("id", "code", settings...)
		r.want(f, record.Int(12), "ulm")
		time.Sleep(time.Minute)
		r.want(f, record.Int(12), "new")
		r.exec("UPDATE towns SET code = 'newer'")
		r.want(r.simple("id", "code", "Cache Size", "2"), record.Int(12), "newer")
	})
}

func TestADatabaseThatIsAwayKeepsTheFlowFileQueued(t *testing.T) {
	r := &rig{T: t}
	r.pool = r.enable(dbpool.DBCPConnectionPool, "Database Connection URL", "jdbc:sqlite:"+t.TempDir()+"/no/such.db")
	f := r.simple("id", "code")
	r.want(f, record.String(" "), "")
	_, err := f.Find(t.Context(), service.Coordinates{{Key: "key", Value: record.Int(1)}}, nil)
	if _, passing := errors.AsType[*component.RetryError](err); !passing {
		t.Errorf("got %v", err)
	}
}
