// Package sqldialect writes SQL as each kind of database wants it.
package sqldialect

import (
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
)

// Dialect is a way to spell statements.
type Dialect string

// The values of Database Type.
const (
	Generic    Dialect = "Generic"
	Oracle     Dialect = "Oracle"
	Oracle12   Dialect = "Oracle 12+"
	MSSQL      Dialect = "MS SQL 2012+"
	MSSQL2008  Dialect = "MS SQL 2008"
	MySQL      Dialect = "MySQL"
	PostgreSQL Dialect = "PostgreSQL"
	Phoenix    Dialect = "Phoenix"
)

// The dialects that Database Type does not offer.
const (
	// Standard is that of StandardDatabaseDialectService.
	Standard   Dialect = "Standard"
	SQLite     Dialect = "SQLite"
	ClickHouse Dialect = "ClickHouse"
)

const byService = "Database Dialect Service"

// Of returns the dialect of a vendor's current releases.
func Of(vendor service.Vendor) Dialect {
	switch vendor {
	case service.Oracle:
		return Oracle12
	case service.SQLServer:
		return MSSQL
	}
	return Dialect(vendor)
}

// Choice is the pair of properties that choose a dialect.
type Choice struct {
	Type    *component.Property[string]
	Service *component.Property[service.Dialect]
}

// Declare declares Database Type, which had the former names, and Database Dialect Service.
func Declare(s *component.Spec, formerly ...string) Choice {
	kind := component.OneOf(byService, string(Generic), string(Oracle), string(Oracle12), string(MSSQL), string(MSSQL2008),
		string(MySQL), string(PostgreSQL), string(Phoenix))
	typ := component.Prop(s, "Database Type", kind, "The SQL to write. Generic is that of the database which the pool connects to.").
		Default(string(Generic)).Formerly(formerly...)
	return Choice{typ, component.Prop(s, byService, service.DatabaseDialect, "The service that chooses the SQL to write.").When(typ, byService)}
}

// Chosen returns the dialect that the user chose.
func (c Choice) Chosen() Dialect {
	if c.Service.IsSet() {
		return Dialect(c.Service.Get().DatabaseType())
	}
	return Dialect(c.Type.Get())
}

// For returns the dialect to use on a connection.
func (c Choice) For(vendor service.Vendor) Dialect {
	if chosen := c.Chosen(); chosen != Generic {
		return chosen
	}
	return Of(vendor)
}
