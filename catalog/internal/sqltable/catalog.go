package sqltable

import (
	"strings"

	"runnel.example/runnel/catalog/internal/sqldialect"
	"runnel.example/runnel/component/service"
)

// alwaysGenerated marks a column that INSERT may not give a value, though COPY may.
const alwaysGenerated = 2

// columnsQuery asks for a row for each column, in order: its name, type, precision, scale and
// default, and then as numbers whether it is nullable, whether the database fills it in,
// whether it is part of the primary key, and whether the table is [Table.Plain].
func columnsQuery(vendor service.Vendor, name Name) (query string, args []any) {
	short := name.within(vendor)
	switch vendor {
	case service.PostgreSQL:
		return postgresColumns, []any{name.SQL(vendor), name.Catalog}
	case service.MySQL:
		return mysqlColumns, []any{short.Schema, short.Table, short.Schema, short.Table, short.Schema, short.Table}
	case service.SQLServer:
		views := "sys."
		if name.Catalog != "" {
			views = sqldialect.Quote(vendor, name.Catalog) + ".sys."
		}
		return strings.ReplaceAll(sqlServerColumns, "sys.", views), []any{name.SQL(vendor)}
	case service.Oracle:
		return oracleColumns, []any{short.Schema, short.Table}
	case service.SQLite:
		return sqliteColumns, []any{short.Table, short.Schema}
	}
	return clickHouseColumns, []any{short.Schema, short.Table}
}

// COPY ignores rules and refuses row security. It fires triggers, and checks
// a key that refers to its own table, at other moments than single inserts do.
const postgresColumns = `
SELECT a.attname, t.typname,
	CASE WHEN t.typname IN ('numeric', '_numeric') AND m.typmod >= 4 THEN (m.typmod - 4) >> 16 ELSE 0 END,
	CASE WHEN t.typname IN ('numeric', '_numeric') AND m.typmod >= 4 THEN (((m.typmod - 4) & 2047) # 1024) - 1024 ELSE 0 END,
	COALESCE(pg_get_expr(d.adbin, d.adrelid), own.typdefault), (NOT a.attnotnull)::int,
	CASE a.attidentity WHEN 'a' THEN 2 WHEN 'd' THEN 1 ELSE 0 END,
	EXISTS (SELECT 1 FROM pg_index WHERE indrelid = c.oid AND indisprimary AND a.attnum = ANY (indkey))::int,
	(c.relkind IN ('r', 'p') AND NOT c.relhasrules AND NOT c.relrowsecurity
		AND NOT EXISTS (SELECT 1 FROM pg_constraint WHERE conrelid = c.oid AND confrelid = c.oid)
		AND NOT EXISTS (
			WITH RECURSIVE family AS (SELECT c.oid UNION ALL SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = family.oid)
			SELECT 1 FROM pg_trigger JOIN family ON tgrelid = family.oid WHERE NOT tgisinternal))::int
FROM pg_class c
JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
JOIN pg_type own ON own.oid = a.atttypid
JOIN pg_type t ON t.oid = CASE own.typtype WHEN 'd' THEN own.typbasetype ELSE own.oid END
CROSS JOIN LATERAL (SELECT CASE own.typtype WHEN 'd' THEN own.typtypmod ELSE a.atttypmod END AS typmod) m
LEFT JOIN pg_attrdef d ON d.adrelid = c.oid AND d.adnum = a.attnum
WHERE c.oid = to_regclass(?) AND ?::text IN ('', current_database())
ORDER BY a.attnum`

// MariaDB gives a default as SQL, and MySQL a constant one as its value.
const mysqlColumns = `
SELECT COLUMN_NAME,
	CASE WHEN COLUMN_TYPE LIKE '%int%unsigned%' THEN CONCAT('unsigned ', DATA_TYPE) ELSE DATA_TYPE END,
	COALESCE(NUMERIC_PRECISION, 0), COALESCE(NUMERIC_SCALE, 0),
	IF(VERSION() LIKE '%MariaDB%' OR EXTRA LIKE '%DEFAULT_GENERATED%', COLUMN_DEFAULT, CONCAT('''', REPLACE(COLUMN_DEFAULT, '''', ''''''), '''')),
	IS_NULLABLE = 'YES', EXTRA <> '', COLUMN_KEY = 'PRI',
	EXISTS (SELECT 1 FROM information_schema.TABLES JOIN information_schema.ENGINES USING (ENGINE)
		WHERE TABLE_SCHEMA = COALESCE(NULLIF(?, ''), DATABASE()) AND TABLE_NAME = ? AND TRANSACTIONS = 'YES')
	AND NOT EXISTS (SELECT 1 FROM information_schema.TRIGGERS
		WHERE EVENT_OBJECT_SCHEMA = COALESCE(NULLIF(?, ''), DATABASE()) AND EVENT_OBJECT_TABLE = ?)
FROM information_schema.COLUMNS
WHERE TABLE_SCHEMA = COALESCE(NULLIF(?, ''), DATABASE()) AND TABLE_NAME = ?
ORDER BY ORDINAL_POSITION`

const sqlServerColumns = `
SELECT c.name, COALESCE(TYPE_NAME(c.system_type_id), ''), c.precision, c.scale, d.definition, CAST(c.is_nullable AS int),
	CASE WHEN c.is_identity = 1 OR c.is_computed = 1 OR TYPE_NAME(c.system_type_id) = 'timestamp' THEN 1 ELSE 0 END,
	(SELECT COUNT(*) FROM sys.indexes i JOIN sys.index_columns k ON k.object_id = i.object_id AND k.index_id = i.index_id
		WHERE i.object_id = c.object_id AND i.is_primary_key = 1 AND k.column_id = c.column_id),
	CASE WHEN EXISTS (SELECT 1 FROM sys.triggers WHERE parent_id = c.object_id) THEN 0 ELSE 1 END
FROM sys.columns c LEFT JOIN sys.default_constraints d ON d.object_id = c.default_object_id
WHERE c.object_id = OBJECT_ID(?)
ORDER BY c.column_id`

const oracleColumns = `
SELECT c.column_name, c.data_type, NVL(c.data_precision, 0), NVL(c.data_scale, 0), NULL, DECODE(c.nullable, 'Y', 1, 0), SIGN(NVL(c.default_length, 0)),
	(SELECT COUNT(*) FROM all_constraints p JOIN all_cons_columns k ON k.owner = p.owner AND k.constraint_name = p.constraint_name
		WHERE p.owner = c.owner AND p.table_name = c.table_name AND p.constraint_type = 'P' AND k.column_name = c.column_name),
	1 - SIGN((SELECT COUNT(*) FROM all_triggers WHERE table_owner = c.owner AND table_name = c.table_name))
FROM all_tab_columns c
WHERE c.owner = NVL(?, SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA')) AND c.table_name = ?
ORDER BY c.column_id`

// A primary key that is one INTEGER column is numbered by itself.
const sqliteColumns = `
SELECT name, type, 0, 0, dflt_value, NOT "notnull", hidden <> 0 OR pk = 1 AND max(pk) OVER () = 1 AND upper(type) = 'INTEGER', pk, 1
FROM pragma_table_xinfo(?, NULLIF(?, ''))
ORDER BY cid`

const clickHouseColumns = `
SELECT name, type, toInt64(ifNull(numeric_precision, 0)), toInt64(ifNull(numeric_scale, 0)), nullIf(default_expression, ''),
	toInt64(position(type, 'Nullable(') > 0), toInt64(default_kind != ''), toInt64(is_in_primary_key), toInt64(0)
FROM system.columns
WHERE database = ifNull(nullIf(?, ''), currentDatabase()) AND table = ?
ORDER BY position`
