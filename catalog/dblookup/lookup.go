package dblookup

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/catalog/internal/sqlrows"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/lru"
)

const (
	lookupPackage, lookupBundle = "org.apache.nifi.lookup.db.", "nifi-lookup-services-nar"

	former        = "dbrecord-lookup-"
	keyCoordinate = "key"
)

// RecordLookup finds rows.
var RecordLookup = component.Service(lookupPackage+"DatabaseRecordLookupService", "Finds a row of a table by a key, and gives it as a record.",
	func(s *component.Spec) service.RecordFinder {
		s.Provides(service.LookupAPI, service.RecordLookupAPI)
		f := declareFinder(s)
		f.columns = component.Expr(s, "Lookup Value Columns", component.String, "The columns to give, with commas between them. If unset, all.").
			Optional().Formerly(former + "value-columns")
		f.cache = declareCache(s)
		const unsized = " of the type of a decimal column that states none. Its values keep their digits."
		f.precision = component.Expr(s, "Default Decimal Precision", component.NonNegativeInt, "The precision"+unsized).Default("10").Formerly("dbf-default-precision")
		f.scale = component.Expr(s, "Default Decimal Scale", component.NonNegativeInt, "The scale"+unsized).Default("0").Formerly("dbf-default-scale")
		return recordFinder{f}
	}).In(lookupBundle)

// SimpleLookup finds single values.
var SimpleLookup = component.Service(lookupPackage+"SimpleDatabaseLookupService", "Finds a row of a table by a key, and gives one of its values as text.",
	func(s *component.Spec) service.StringFinder {
		s.Provides(service.LookupAPI, service.StringLookupAPI)
		f := declareFinder(s)
		f.columns = component.Expr(s, "Lookup Value Column", component.NonEmpty, "The column to give.").Environment().Formerly("lookup-value-column")
		f.cache = declareCache(s)
		return stringFinder{f}
	}).In(lookupBundle)

const lookupDetails = `It needs the coordinate ´key´, which is converted to the type of the key column and bound. A key that is blank, or that the column cannot hold, finds nothing. Of several rows, it takes the first that the database gives.

The table and the columns are SQL, so quote a name where the database needs that. Where an expression gives them, they can only be names.`

type finder struct {
	pool             *component.Property[service.ConnectionPool]
	table, columns   *component.Expression[string]
	keyColumn        *component.Property[string]
	precision, scale *component.Expression[int] // nil for a finder of strings
	cache            *cache
	queries          *lru.Cache[source, *query]
}

// source is what the properties say for one FlowFile.
type source struct {
	database, table, keyColumn, columns string
	precision, scale                    int
}

func declareFinder(s *component.Spec) *finder {
	s.Tags("lookup", "cache", "enrich", "join", "rdbms", "database", "key", "value")
	s.Details(prose.Markdown(lookupDetails, testedWith))
	f := &finder{
		pool:      declarePool(s).Formerly(former + "dbcp-service"),
		table:     component.Expr(s, "Table Name", component.NonEmpty, "The table or view.").Formerly(former + "table-name"),
		keyColumn: component.Prop(s, "Lookup Key Column", component.NonEmpty, "The column that holds the keys.").Environment().Formerly(former + "key-column"),
	}
	s.Verify("Query the table", func(ctx context.Context, attributes expression.Attributes) (string, error) {
		from, err := f.sourceFor(attributes)
		if err != nil {
			return "", err
		}
		return "The table and its columns can be read.", onConnection(ctx, f.pool.Get(), attributes, func(conn service.Connection) error {
			q, err := f.compile(ctx, conn, from)
			if err == nil {
				_, err = q.run(ctx, conn, record.Null())
			}
			return err
		})
	})
	s.OnStart(func(context.Context) error {
		const tables = 100
		f.queries = lru.New[source, *query](tables)
		return nil
	})
	return f
}

func (*finder) RequiredKeys() []string { return []string{keyCoordinate} }

func (f *finder) sourceFor(attributes expression.Attributes) (from source, err error) {
	var errs [4]error
	from.keyColumn = f.keyColumn.Get()
	from.table, errs[0] = f.table.Eval(attributes)
	if f.precision == nil {
		from.columns, errs[1] = f.columns.Eval(nil)
	} else {
		from.columns, errs[1] = f.columns.Eval(attributes)
		from.precision, errs[2] = f.precision.Eval(attributes)
		from.scale, errs[3] = f.scale.Eval(attributes)
	}
	if attributes != nil {
		from.database, _ = attributes.Lookup("database.name")
	}
	return from, cmp.Or(errs[:]...)
}

// row returns a record, or a missing value.
func (f *finder) row(ctx context.Context, at service.Coordinates, attributes expression.Attributes) (row record.Value, err error) {
	key := at.Get(keyCoordinate)
	if key.IsNull() || key.Kind().IsText() && strings.TrimSpace(key.Text()) == "" {
		return row, nil
	}
	from, err := f.sourceFor(attributes)
	if err != nil {
		return row, err
	}
	asked := question{from, string(recordio.AppendKey(nil, key))}
	if row, found := f.cache.get(asked); found {
		return row, nil
	}
	err = onConnection(ctx, f.pool.Get(), attributes, func(conn service.Connection) (err error) {
		q, _ := f.queries.Get(from)
		if q == nil {
			if q, err = f.compile(ctx, conn, from); err != nil {
				return err
			}
			f.queries.Put(from, q, len(q.text))
		}
		if row, err = q.run(ctx, conn, key); err != nil {
			f.queries.Put(from, nil, 0) // the table may have changed
		}
		return err
	})
	if err != nil {
		return record.Value{}, fmt.Errorf("looking in %.200s: %w", from.table, err)
	}
	if !row.IsNull() {
		f.cache.put(asked, row)
	}
	return row, nil
}

type recordFinder struct{ *finder }

func (recordFinder) FindsRecords() {}

func (f recordFinder) Find(ctx context.Context, at service.Coordinates, attributes expression.Attributes) (record.Value, error) {
	return f.row(ctx, at, attributes)
}

type stringFinder struct{ *finder }

func (stringFinder) FindsStrings() {}

func (f stringFinder) Find(ctx context.Context, at service.Coordinates, attributes expression.Attributes) (record.Value, error) {
	row, err := f.row(ctx, at, attributes)
	if row.IsNull() || row.Record().Values[0].IsNull() {
		return record.Value{}, err
	}
	value := row.Record().Values[0]
	if value.Kind() == record.KindBytes {
		return record.Formats{}.Convert(value, record.KindString.Type())
	}
	return record.String(sqlrows.Text(value)), nil
}
