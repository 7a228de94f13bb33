package dbwrite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/catalog/internal/sqldialect"
	"runnel.example/runnel/catalog/internal/sqltable"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
)

// UpdateDatabaseTable makes a table fit some records.
var UpdateDatabaseTable = component.Transform(standard+"UpdateDatabaseTable",
	"Adds to a table the columns that a FlowFile's records need, or creates it.", declareUpdateDatabaseTable)

const createTable, requireTable = "Create If Not Exists", "Fail If Not Exists"

const updateTableDetails = `It writes no rows, and changes and drops no column. Put it before PutDatabaseRecord, with the same translation of names. While names are translated, a new column lacks what the strategy leaves out: the field ´first_name´ gives the column ´firstname´.

A new column has a type that holds its field's values exactly. Nested records, maps and arrays get a column of text, for JSON. The statements are those of the database that the pool connects to, whatever Database Type says. While that cannot be reached, FlowFiles stay in their queue.`

type tableUpdater struct {
	spec                            *component.Spec
	reader                          *component.Property[record.ReaderFactory]
	pool                            *component.Property[service.ConnectionPool]
	name                            tableName
	strategy                        *component.Property[string]
	keys                            *component.Expression[string]
	translator                      translator
	rename, exactName, exactColumns *component.Property[bool]
	writer                          *component.Property[record.WriterFactory]
	seconds                         *component.Expression[int]

	// changing keeps the tasks from adding the same column at once.
	changing sync.Mutex
}

func declareUpdateDatabaseTable(s *component.Spec) component.TransformFunc {
	const former = "updatedatabasetable-"
	s.Tags("metadata", "jdbc", "database", "table", "update", "alter", "create")
	s.Details(prose.Markdown(updateTableDetails, testedWith))
	u := &tableUpdater{spec: s, reader: recordio.DeclareReader(s, "Record Reader").Formerly("record-reader")}
	u.pool = declarePool(s, "Database Connection Pooling Service", former+"dbcp-service")
	sqldialect.Declare(s, "db-type")
	u.name = declareTableName(s, "Catalog Name", former)
	u.strategy = component.Prop(s, "Create Table Strategy", component.OneOf(createTable, requireTable), "What to do if there is no such table.").
		Default(requireTable).Formerly(former + "create-table")
	u.keys = component.Expr(s, "Primary Key Fields", component.String, "The fields of a new table's primary key, with commas between them.").
		Optional().When(u.strategy, createTable).Formerly(former + "primary-keys")
	u.translator = declareTranslator(s, former+"translate-field-names")
	u.translator.declareStrategy(s)
	u.rename = component.Prop(s, "Update Field Names", component.Bool, "Writes the records again with the names of their columns, if any differs.").
		Default("false").Formerly(former + "update-field-names")
	u.writer = recordio.DeclareWriter(s, "Record Writer").When(u.rename, "true").Formerly(former + "record-writer")
	const folded = "If false, it has the case that the database gives to names without quotes."
	u.exactName = component.Prop(s, "Quote Table Identifiers", component.Bool, "Takes the table's name exactly as it is. "+folded).
		Default("false").Formerly(former + "quoted-table-identifiers").Optional()
	u.exactColumns = component.Prop(s, "Quote Column Identifiers", component.Bool, "Gives a new column's name the case of its field's. "+folded).
		Default("false").Formerly(former + "quoted-column-identifiers").Optional()
	u.seconds = component.Expr(s, "Query Timeout", component.IntBetween(0, 1<<31-1), "How many seconds one statement may take. 0 is no limit.").
		Default("0").Formerly(former + "query-timeout")
	tableAttribute := s.Writes("output.table", "The table's name.")
	success := s.Relationship("success", "FlowFiles whose fields all have a column.")
	s.Failure("failure", "FlowFiles that could not be read, or for which the table could not be changed.")
	s.Verify("Read the table's columns", func(ctx context.Context, attributes expression.Attributes) (string, error) {
		found, err := verifyTable(ctx, u.pool.Get(), u.name, u.exactName.Get(), attributes)
		if errors.Is(err, sqltable.ErrNoTable) && u.strategy.Get() == createTable {
			return "The table is yet to be created.", nil
		}
		return found, err
	})

	return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
		name, err := u.name.eval(f)
		if err != nil {
			return nil, err
		}
		switch err := u.update(ctx, f, name); {
		case isPassing(err):
			return nil, component.Retry(err)
		case err != nil:
			return nil, &component.Failure{Err: err, Attributes: map[string]string{tableAttribute: name.Table}}
		}
		f.Set(tableAttribute, name.Table)
		return success, nil
	}
}

func (u *tableUpdater) update(ctx context.Context, f component.FlowFile, name sqltable.Name) error {
	keys, keysErr := u.keys.Eval(f)
	seconds, err := u.seconds.Eval(f)
	if err = cmp.Or(keysErr, err); err != nil {
		return err
	}
	records, err := u.reader.Get().NewReader(ctx, f, record.ReadOptions{})
	if err != nil {
		return err
	}
	defer records.Close()
	l, err := connect(ctx, u.pool.Get(), f, time.Duration(seconds)*time.Second)
	if err != nil {
		return err
	}
	defer l.close()
	columns, err := u.ensure(ctx, l, name, records.Schema(), splitList(keys))
	if err != nil {
		return err
	}
	f.Report(component.Event{Type: component.RemoteInvocation, URI: l.URI})
	if u.rename.Get() {
		return u.rewrite(ctx, f, records, columns)
	}
	return nil
}

// ensure returns the column of each field, once each has one.
func (u *tableUpdater) ensure(ctx context.Context, l *link, name sqltable.Name, schema *record.Schema, keys []string) ([]*sqltable.Column, error) {
	columns, statements, err := u.compare(ctx, l, name, schema, keys)
	if statements == nil {
		return columns, err
	}
	u.changing.Lock()
	defer u.changing.Unlock()
	// A change that fails is no fault if someone else has just made it, so what counts is the next look.
	var tried []string
	var refusal error
	for {
		if columns, statements, err = u.compare(ctx, l, name, schema, keys); statements == nil {
			return columns, err
		}
		if slices.Contains(tried, statements[0]) {
			return nil, cmp.Or(refusal, fmt.Errorf("%s lacks columns that were made for it; the database may have shortened their names", name))
		}
		u.spec.Log().Info("changing the table", "statement", statements[0])
		if tried, refusal = append(tried, statements[0]), l.exec(ctx, statements[0]); isPassing(refusal) {
			return nil, refusal
		}
	}
}

// compare returns the column of each field, or else the statements that are needed first.
func (u *tableUpdater) compare(ctx context.Context, l *link, name sqltable.Name, schema *record.Schema, keys []string) (columns []*sqltable.Column, statements []string, err error) {
	var described *sqltable.Table
	err = l.call(ctx, func(ctx context.Context) (err error) {
		described, err = sqltable.Describe(ctx, l.runner(), l.Vendor, name, u.exactName.Get())
		return err
	})
	if errors.Is(err, sqltable.ErrNoTable) && u.strategy.Get() == createTable {
		statements, err = u.create(l.Vendor, name, schema, keys)
		return nil, statements, err
	} else if err != nil {
		return nil, nil, err
	}
	t, err := u.translator.index(described)
	if err != nil {
		return nil, nil, err
	}
	if columns, err = t.match(fieldNames(schema)); err != nil {
		return nil, nil, err
	}
	var lacking []sqltable.Wanted
	for i, field := range schema.Fields {
		if columns[i] != nil {
			continue
		}
		wanted, err := u.wanted(l.Vendor, schema, field)
		if err != nil {
			return nil, nil, err
		}
		// With no translation, the field Id has the column id, and matches none.
		if columns[i] = t.Column(wanted.Name); columns[i] == nil {
			lacking = append(lacking, wanted)
		}
	}
	if lacking != nil {
		return nil, t.Add(lacking), nil
	}
	return columns, nil, nil
}

func (u *tableUpdater) wanted(vendor service.Vendor, schema *record.Schema, field record.Field) (sqltable.Wanted, error) {
	name, err := u.translator.strip(field.Name)
	if !u.exactColumns.Get() {
		name = sqldialect.Fold(vendor, name)
	}
	return sqltable.Wanted{Name: name, Type: field.Type, Nullable: field.Nullable, Inferred: schema.Avro == ""}, err
}

func (u *tableUpdater) create(vendor service.Vendor, name sqltable.Name, schema *record.Schema, keys []string) (statements []string, err error) {
	if len(schema.Fields) == 0 {
		return nil, errors.New("the records have no fields to make a table of")
	}
	columns := make([]sqltable.Wanted, len(schema.Fields))
	for i, field := range schema.Fields {
		if columns[i], err = u.wanted(vendor, schema, field); err != nil {
			return nil, err
		}
	}
	for _, key := range keys {
		i := schema.Index(key)
		if i < 0 {
			i = slices.IndexFunc(columns, func(c sqltable.Wanted) bool { return strings.EqualFold(c.Name, key) })
		}
		if i < 0 {
			return nil, fmt.Errorf("%s has %.100q, which is no field", u.keys.Name(), key)
		}
		columns[i].Key = true
	}
	if !u.exactName.Get() {
		name = name.Folded(vendor)
	}
	return []string{sqltable.Create(vendor, name, columns)}, nil
}

// rewrite gives fields the names of their columns.
func (u *tableUpdater) rewrite(ctx context.Context, f component.FlowFile, records record.Reader, columns []*sqltable.Column) error {
	own := records.Schema()
	fields := slices.Clone(own.Fields)
	for i, c := range columns {
		fields[i].Name = c.Name
	}
	renamed := record.NewSchema(fields...)
	if slices.Equal(fieldNames(renamed), fieldNames(own)) {
		return nil
	}
	out, err := recordio.NewOutput(ctx, u.writer.Get(), f, renamed)
	if err != nil {
		return err
	}
	aligner := record.Aligner{Schema: own}
	_, err = eachRecord(ctx, records, func(r *record.Record, _ int64) error {
		return out.Write([]record.Record{{Schema: renamed, Values: aligner.Place(*r)}})
	})
	if err == nil {
		_, err = out.Finish()
	}
	return err
}
