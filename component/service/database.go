package service

import (
	"context"
	"database/sql"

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
	// let a pool choose among several databases.
	Connect(ctx context.Context, attributes expression.Attributes) (Connection, error)
}

// Connection is a connection on loan.
type Connection struct {
	*sql.Conn
	Vendor Vendor
	// URI names the database for provenance. It holds no secret.
	URI string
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
