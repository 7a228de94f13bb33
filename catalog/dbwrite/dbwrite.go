// Package dbwrite holds the components that change SQL databases.
package dbwrite

import (
	"errors"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
)

// All lists the family's components.
var All = []*component.Type{PutDatabaseRecord, PutSQL, UpdateDatabaseTable, RecordSink}

const standard = "org.apache.nifi.processors.standard."

const testedWith = `Tested against PostgreSQL 15, MariaDB 10.11 and SQLite. The statements for SQL Server, Oracle and ClickHouse have not been run on a server. See [Databases](../databases.md).`

// databaseAttribute is what a pool that has several databases chooses by.
const databaseAttribute = "database.name"

// passing is an error that says nothing against the data, so that another attempt may succeed.
type passing struct {
	error
	// unreachable is true if there was no connection to begin with.
	unreachable bool
}

func (p passing) Unwrap() error { return p.error }

func isPassing(err error) bool {
	_, is := errors.AsType[passing](err)
	return is
}

func isUnreachable(err error) bool {
	p, _ := errors.AsType[passing](err)
	return p.unreachable
}

func declarePool(s *component.Spec, name string, formerly ...string) *component.Property[service.ConnectionPool] {
	return component.Prop(s, name, service.Database, "Lends the connections.").Formerly(formerly...)
}

func declareRollback(s *component.Spec) *component.Property[bool] {
	return component.Prop(s, "Rollback On Failure", component.Bool,
		"Keeps a FlowFile that fails at the head of its queue, and tries it again after each yield, so that none overtakes it.").
		Default("false").Formerly("rollback-on-failure")
}

// holdBack keeps a FlowFile that failed, and all behind it, in their queue.
func holdBack(failed *component.Parcel, err error, behind []*component.Parcel) {
	failed.Err = &component.Failure{Err: err, To: component.Requeue}
	for _, p := range behind {
		p.Route = component.Requeue
	}
}

// firstConnected returns the first of some relationships that leads somewhere, or nil.
func firstConnected(f component.FlowFile, relationships ...*component.Relationship) *component.Relationship {
	for _, r := range relationships {
		if f.Session().Connected(r) {
			return r
		}
	}
	return nil
}

func pointers(batch []component.Parcel) []*component.Parcel {
	parcels := make([]*component.Parcel, len(batch))
	for i := range batch {
		parcels[i] = &batch[i]
	}
	return parcels
}
