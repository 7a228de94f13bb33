package dbread

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/catalog/internal/sqldialect"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
)

// ListDatabaseTables lists each table once.
var ListDatabaseTables = component.Source(standard+"ListDatabaseTables", "Makes a FlowFile, or a record, for each table of a database that it has not listed yet.", declareList)

type listing struct {
	spec                    *component.Spec
	catalog, types          *component.Property[string]
	schemaLike, tableLike   *component.Property[*regexp.Regexp]
	counts                  *component.Property[bool]
	writer                  *component.Property[record.WriterFactory]
	refresh                 *component.Property[time.Duration]
	success                 *component.Relationship
	attributes, recordNames []string
}

// The places of a table's facts in a row of [tablesQuery], and then in what is listed.
const (
	catalogFact = iota
	schemaFact
	nameFact
	typeFact
	remarksFact
	fullNameFact
	countFact
)

func declareList(s *component.Spec) component.SourceFunc {
	s.Serial()
	s.PrimaryNodeOnly()
	s.DefaultSchedule("1 min")
	s.Tags("table", "list")
	s.Stateful("When each table was listed. Clear it to list them again.", component.Cluster)
	const wildcards = " As in LIKE, % stands for any text and _ for one character."
	pattern := component.Convert(component.String, like)
	pool := declarePool(s).Formerly("list-db-tables-db-connection")
	l := &listing{spec: s}
	l.catalog = component.Prop(s, "Catalog", component.String, "The database to list. Without it, all on MySQL and ClickHouse, and otherwise that of the connection.").Optional().Formerly("list-db-tables-catalog")
	l.schemaLike = component.Prop(s, "Schema Pattern", pattern, "The schemas to list, in databases that have them."+wildcards).Optional().Formerly("list-db-tables-schema-pattern")
	l.tableLike = component.Prop(s, "Table Name Pattern", pattern, "The tables to list."+wildcards).Optional().Formerly("list-db-tables-name-pattern")
	l.types = component.Prop(s, "Table Types", component.String, "The types to list, separated by commas, such as TABLE, VIEW and SYSTEM TABLE. If empty, all.").
		Default("TABLE").Optional().Formerly("list-db-tables-types")
	l.counts = component.Prop(s, "Include Count", component.Bool, "Whether to count each table's rows.").Default("false").Formerly("list-db-include-count")
	l.writer = recordio.DeclareWriter(s, "Record Writer").Optional().Formerly("record-writer")
	l.refresh = component.Prop(s, "Refresh Interval", component.Duration, "How long until a table is listed again. With 0, never.").Default("0 sec").Formerly("list-db-refresh-interval")
	l.success = s.Relationship("success", "A FlowFile for each table or, with Record Writer, one for all.")
	l.attributes = []string{
		s.Writes("db.table.catalog", "The table's database, if there are several."),
		s.Writes("db.table.schema", "Its schema, if it has one."),
		s.Writes("db.table.name", "Its name."),
		s.Writes("db.table.type", "Its type, such as TABLE or VIEW."),
		s.Writes("db.table.remarks", "Its comment."),
		s.Writes("db.table.fullname", "The first three joined by dots, for use in SQL. A name is quoted if its characters need it."),
		s.Writes("db.table.count", "With Include Count: its number of rows."),
	}
	l.recordNames = []string{"catalog", "schemaName", "tableName", "tableType", "remarks", "fullName", "rowCount"}
	s.Details(prose.Markdown("Records have the fields tableName, catalog, schemaName, fullName, tableType, remarks and rowCount. "+
		"A table that cannot be counted is reported, and tried again on the next run.", tested))
	verifyConnection(s, pool)
	return func(ctx context.Context, out component.Emitter) error {
		return out.Do(func(s component.Session) error {
			return using(ctx, pool.Get(), nil, 0, func(d *database) error { return l.list(ctx, s, d) })
		})
	}
}

// like compiles one of JDBC's patterns.
func like(pattern string) (*regexp.Regexp, error) {
	parts := regexp.MustCompile(`(?s)\\.|.`).ReplaceAllStringFunc(pattern, func(part string) string {
		switch part {
		case "%":
			return ".*"
		case "_":
			return "."
		}
		return regexp.QuoteMeta(strings.TrimPrefix(part, `\`))
	})
	if pattern == "" {
		parts = ".*"
	}
	return regexp.Compile(`(?s)^` + parts + `$`)
}

func (l *listing) list(ctx context.Context, s component.Session, d *database) error {
	var found [][]record.Value
	if _, err := d.each(tablesQuery(d.Vendor, l.catalog.Get()), func(row []record.Value) {
		if l.wants(d.Vendor, row) {
			found = append(found, append(slices.Clone(row), record.String(fullName(d.Vendor, row, needsQuotes)), record.Null()))
		}
	}); err != nil {
		return err
	}
	state, now := s.State(component.Cluster), time.Now()
	var due [][]record.Value
	for _, facts := range found {
		name := facts[fullNameFact].Text()
		if text, listed := state.Get(name); listed {
			if millis, _ := strconv.ParseInt(text, 10, 64); l.refresh.Get() == 0 || now.Sub(time.UnixMilli(millis)) < l.refresh.Get() {
				continue
			}
		}
		if l.counts.Get() {
			row, err := d.row("SELECT COUNT(1) FROM " + fullName(d.Vendor, facts, func(service.Vendor, string) bool { return true }))
			if isUnreachable(err) {
				return err
			} else if err != nil {
				l.spec.Log().Error("cannot count a table's rows", "table", name, "error", err)
				continue
			}
			count, _ := whole(row[0]) // a count is one
			facts[countFact] = record.Long(count)
		}
		state.Set(name, strconv.FormatInt(now.UnixMilli(), 10))
		due = append(due, facts)
	}
	if l.writer.IsSet() && len(due) > 0 {
		return l.writeRecords(ctx, s, d.URI, due)
	}
	for _, facts := range due {
		f := s.Create()
		for i, fact := range facts {
			if !fact.IsNull() {
				f.Set(l.attributes[i], fact.String())
			}
		}
		f.Report(component.Event{Type: component.Receive, URI: d.URI})
		if err := s.Transfer(f, l.success); err != nil {
			return err
		}
	}
	return nil
}

func (l *listing) wants(vendor service.Vendor, facts []record.Value) bool {
	matches := func(pattern *regexp.Regexp, name record.Value) bool {
		if pattern == nil || name.IsNull() {
			return true
		}
		if vendor == service.SQLServer || vendor == service.SQLite { // their LIKE ignores case
			pattern = regexp.MustCompile("(?i)" + pattern.String())
		}
		return pattern.MatchString(name.Text())
	}
	wantedType := strings.TrimSpace(l.types.Get()) == ""
	for each := range strings.SplitSeq(l.types.Get(), ",") {
		wantedType = wantedType || strings.EqualFold(strings.TrimSpace(each), facts[typeFact].Text())
	}
	return wantedType && matches(l.schemaLike.Get(), facts[schemaFact]) && matches(l.tableLike.Get(), facts[nameFact])
}

func fullName(vendor service.Vendor, facts []record.Value, quoted func(service.Vendor, string) bool) string {
	var parts []string
	for _, fact := range facts[:nameFact+1] {
		if name := fact.Text(); name != "" && quoted(vendor, name) {
			parts = append(parts, sqldialect.Quote(vendor, name))
		} else if name != "" {
			parts = append(parts, name)
		}
	}
	return strings.Join(parts, ".")
}

// needsQuotes reports whether a name that stood bare would be read as another, or as more SQL.
func needsQuotes(vendor service.Vendor, name string) bool {
	return avroName(name) != name || sqldialect.Fold(vendor, name) != name
}

func (l *listing) writeRecords(ctx context.Context, s component.Session, uri string, tables [][]record.Value) error {
	order := []int{nameFact, catalogFact, schemaFact, fullNameFact, typeFact, remarksFact, countFact}
	fields := make([]record.Field, len(order))
	for i, fact := range order {
		fields[i] = record.Field{Name: l.recordNames[fact], Type: record.KindString.Type(), Nullable: fact != nameFact && fact != fullNameFact && fact != typeFact}
	}
	fields[len(fields)-1].Type = record.KindLong.Type()
	schema, f := record.NewSchema(fields...), s.Create()
	batch := make([]record.Record, len(tables))
	for i, facts := range tables {
		batch[i] = record.New(schema)
		for j, fact := range order {
			batch[i].Values[j] = facts[fact]
		}
	}
	out, err := recordio.NewOutput(ctx, l.writer.Get(), f, schema)
	if err == nil {
		err = out.Write(batch)
	}
	if err == nil {
		_, err = out.Finish()
	}
	if err != nil {
		return err
	}
	f.Report(component.Event{Type: component.Receive, URI: uri})
	return s.Transfer(f, l.success)
}

// tablesQuery lists tables with the facts and the types that a vendor's JDBC driver gives.
func tablesQuery(vendor service.Vendor, catalog string) string {
	named := sqldialect.QuoteText(vendor, catalog)
	switch vendor {
	case service.PostgreSQL:
		return `SELECT current_database(), n.nspname, c.relname,
			CASE WHEN n.nspname ~ '^pg_temp' THEN 'TEMPORARY ' WHEN n.nspname ~ '^pg_' OR n.nspname = 'information_schema' THEN 'SYSTEM ' ELSE '' END ||
			CASE c.relkind WHEN 'r' THEN 'TABLE' WHEN 'p' THEN 'PARTITIONED TABLE' WHEN 'v' THEN 'VIEW' WHEN 'm' THEN 'MATERIALIZED VIEW' WHEN 'f' THEN 'FOREIGN TABLE' ELSE 'SEQUENCE' END,
			obj_description(c.oid, 'pg_class')
			FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
			WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f', 'S') AND ` + named + ` IN ('', current_database()) ORDER BY 4, 2, 3`
	case service.MySQL:
		return `SELECT table_schema, NULL, table_name,
			CASE WHEN table_type NOT IN ('BASE TABLE', 'SYSTEM VERSIONED') THEN table_type
			WHEN table_schema IN ('mysql', 'performance_schema', 'sys') THEN 'SYSTEM TABLE' ELSE 'TABLE' END, table_comment
			FROM information_schema.tables WHERE ` + named + ` IN ('', table_schema) ORDER BY 4, 1, 3`
	case service.SQLServer:
		if catalog != "" {
			catalog = sqldialect.Quote(vendor, catalog) + "."
		}
		return `SELECT TABLE_CATALOG, TABLE_SCHEMA, TABLE_NAME, REPLACE(TABLE_TYPE, 'BASE ', ''), NULL FROM ` + catalog + `INFORMATION_SCHEMA.TABLES ORDER BY 4, 2, 3`
	case service.Oracle:
		return `SELECT NULL, owner, table_name, table_type, comments FROM all_tab_comments WHERE table_name NOT LIKE 'BIN$%' ORDER BY 4, 2, 3`
	case service.ClickHouse:
		return `SELECT NULL, database, name, multiIf(lower(database) IN ('system', 'information_schema'), 'SYSTEM TABLE', engine LIKE '%View', 'VIEW', 'TABLE') AS kind, comment
			FROM system.tables WHERE ` + named + ` IN ('', database) ORDER BY kind, database, name`
	}
	return `SELECT NULL, NULL, name, CASE WHEN name LIKE 'sqlite\_%' ESCAPE '\' THEN 'SYSTEM TABLE' ELSE upper(type) END, NULL
		FROM sqlite_schema WHERE type IN ('table', 'view') ORDER BY 4, 3`
}
