// Package dblookup holds the services that find values, records and schemas in SQL databases.
package dblookup

import (
	"context"
	"errors"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
)

// All lists the family's components.
var All = []*component.Type{RecordLookup, SimpleLookup, SchemaRegistry}

const testedWith = `While the database cannot be reached, FlowFiles stay in their queue. Tested against PostgreSQL 15, MariaDB 10.11 and SQLite, but not SQL Server, Oracle or ClickHouse. See [Databases](../databases.md).`

func declarePool(s *component.Spec) *component.Property[service.ConnectionPool] {
	return component.Prop(s, "Database Connection Pooling Service", service.Database, "Lends the connections.")
}

// onConnection does some work on a connection. An error that may pass keeps the FlowFile in its queue.
func onConnection(ctx context.Context, pool service.ConnectionPool, attributes expression.Attributes, work func(service.Connection) error) error {
	conn, err := pool.Connect(ctx, attributes)
	if errors.Is(err, service.ErrNoDatabase) {
		return err
	} else if err != nil {
		return component.Retry(err)
	}
	defer conn.Close()
	if err = work(conn); err != nil && conn.Passing(err) {
		return component.Retry(err)
	}
	return err
}
