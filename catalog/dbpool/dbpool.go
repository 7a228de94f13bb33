// Package dbpool has the pools of connections to SQL databases, with their drivers.
package dbpool

import (
	"runnel.example/runnel/catalog/internal/sqldialect"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
)

// All is the family's components.
var All = []*component.Type{DBCPConnectionPool, DBCPConnectionPoolLookup, HikariCPConnectionPool, StandardDatabaseDialectService}

const bundle = "nifi-dbcp-service-nar"

// StandardDatabaseDialectService chooses plain SQL.
var StandardDatabaseDialectService = component.Service("org.apache.nifi.database.dialect.service.StandardDatabaseDialectService",
	"Has processors write plain SQL, with LIMIT and OFFSET for pages and no upserts.",
	func(s *component.Spec) service.Dialect {
		s.Provides(service.DatabaseDialectAPI)
		s.Tags("database", "SQL", "JDBC", "dialect")
		s.Details("A processor uses it when its Database Type is `Database Dialect Service`.")
		return standardDialect{}
	}).In("nifi-database-dialect-service-nar")

type standardDialect struct{}

func (standardDialect) DatabaseType() string { return string(sqldialect.Standard) }
