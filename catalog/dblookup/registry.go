package dblookup

import (
	"context"
	"errors"
	"fmt"

	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/catalog/internal/sqltable"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
)

// SchemaRegistry gives the columns of tables as schemas.
var SchemaRegistry = component.Service("org.apache.nifi.db.schemaregistry.DatabaseTableSchemaRegistry",
	"Gives the columns of a table as a schema, by the table's name.", declareRegistry).In("nifi-db-schema-registry-service-nar")

const registryDetails = `A field has its column's name and type, is nullable if that is, and has its default if that is a constant. The table is read each time, so a change shows at once.`

type registry struct {
	pool            *component.Property[service.ConnectionPool]
	catalog, schema *component.Property[string]
}

func declareRegistry(s *component.Spec) record.SchemaRegistry {
	s.Tags("schema", "registry", "database", "table")
	s.Details(prose.Markdown(registryDetails, testedWith))
	s.Provides(service.SchemaRegistryAPI)
	r := &registry{
		pool:    declarePool(s),
		catalog: component.Prop(s, "Catalog Name", component.NonEmpty, "The tables' database or catalog, if it is not the connection's.").Optional().Environment(),
		schema:  component.Prop(s, "Schema Name", component.NonEmpty, "The tables' schema in the database, if it is not the connection's.").Optional().Environment(),
	}
	s.Verify("Connect to the database", func(ctx context.Context, _ expression.Attributes) (string, error) {
		return "The database answers.", onConnection(ctx, r.pool.Get(), nil, func(conn service.Connection) error { return conn.PingContext(ctx) })
	})
	return r
}

func (r *registry) Schema(ctx context.Context, id record.SchemaID) (*record.Schema, error) {
	if id.Subject == "" {
		return nil, fmt.Errorf("%w: a table is found only by its name", record.ErrNoSchema)
	}
	var t *sqltable.Table
	err := onConnection(ctx, r.pool.Get(), nil, func(conn service.Connection) (err error) {
		t, err = sqltable.Describe(ctx, conn, conn.Vendor, sqltable.Name{Catalog: r.catalog.Get(), Schema: r.schema.Get(), Table: id.Subject}, false)
		return err
	})
	if errors.Is(err, sqltable.ErrNoTable) {
		return nil, fmt.Errorf("%w: %w", record.ErrNoSchema, err)
	} else if err != nil {
		return nil, err
	}
	fields := make([]record.Field, len(t.Columns))
	for i, c := range t.Columns {
		fields[i] = c.Field()
	}
	return record.Define(record.Identity{SchemaID: record.SchemaID{Subject: id.Subject}}, func(*record.Schema) []record.Field { return fields }), nil
}
