package service

import (
	"context"
	"database/sql"
	"errors"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
)

// DatabaseAPI is NiFi's name for a [ConnectionPool].
const DatabaseAPI = "org.apache.nifi.dbcp.DBCPService"

// Database is the kind of a property that refers to a [ConnectionPool].
var Database = component.ServiceOf[ConnectionPool](DatabaseAPI)

// ConnectionPool lends connections to a SQL database. It is safe for concurrent use.
type ConnectionPool interface {
	// Connect lends a connection, which the caller closes. attributes, which may be nil,
	// let a pool choose among several databases. Any error but [ErrNoDatabase] may pass.
	Connect(ctx context.Context, attributes expression.Attributes) (Connection, error)
}

// ErrNoDatabase is wrapped by the error of a pool when the attributes name none of its databases.
var ErrNoDatabase = errors.New("no database is chosen")

// ErrTransient is wrapped by the error of a HikariCPConnectionPool that cannot connect. NiFi's
// processors retry after that one, and fail after the same error of other pools.
var ErrTransient = errors.New("no connection is available")

// Connection is a connection on loan.
type Connection struct {
	*sql.Conn
	Vendor Vendor
	// URI names the database for provenance. It holds no secret.
	URI string
	// Passing reports whether an error of the connection may go away by itself, as a lost
	// connection or a deadlock does. Any other is the database's rejection of a statement.
	Passing func(err error) bool
}

// Vendor says which SQL a database speaks, and which driver is behind a [Connection].
type Vendor string

// The vendors. MariaDB counts as MySQL.
const (
	PostgreSQL Vendor = "PostgreSQL"
	MySQL      Vendor = "MySQL"
	SQLServer  Vendor = "SQL Server"
	Oracle     Vendor = "Oracle"
	SQLite     Vendor = "SQLite"
	ClickHouse Vendor = "ClickHouse"
)

// DatabaseDialectAPI is NiFi's name for a [Dialect].
const DatabaseDialectAPI = "org.apache.nifi.database.dialect.service.api.DatabaseDialectService"

// DatabaseDialect is the kind of a property that refers to a [Dialect].
var DatabaseDialect = component.ServiceOf[Dialect](DatabaseDialectAPI)

// Dialect is a controller service that chooses the SQL that processors write.
type Dialect interface {
	// DatabaseType is a value of the property of that name, or "Standard".
	DatabaseType() string
}
