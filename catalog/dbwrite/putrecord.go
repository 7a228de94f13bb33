package dbwrite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/catalog/internal/sqldialect"
	"runnel.example/runnel/catalog/internal/sqltable"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/lru"
	"runnel.example/runnel/record/recordpath"
)

// PutDatabaseRecord writes records to a table.
var PutDatabaseRecord = component.Sink(standard+"PutDatabaseRecord",
	"Inserts, updates or deletes the records of each FlowFile in a table, all or none.", declarePutDatabaseRecord)

const (
	byAttribute, byRecordPath = "Use statement.type Attribute", "Use Record Path"

	typeAttribute  = "statement.type"
	errorAttribute = "putdatabaserecord.error"

	// groupBytes is the most content of FlowFiles that share a transaction.
	groupBytes = 4 << 20
)

const putRecordDetails = `A FlowFile goes to success only after its transaction has committed. After a crash it may be written again, so give the table a key and use UPSERT or INSERT_IGNORE where a row must not come twice.

Values are converted to the type of their column. One that would be changed, such as 7.9 for a column of whole numbers, fails the FlowFile. The statements are those of the database that the pool connects to, whatever Database Type says.

Inserts reach PostgreSQL by COPY, and other databases many rows to a statement. Small FlowFiles that wait together share a transaction; if that fails, each is written in its own. Neither is done where it could give another result, as in a table with triggers. A Maximum Batch Size of 1 turns both off.

While the database cannot be reached, FlowFiles go to failure, or to retry if the pool is a HikariCPConnectionPool. After a deadlock, a timeout or a lost connection they go to retry. If that relationship is terminated they take the other, and if both are, they stay in their queue.`

type recordPutter struct {
	planner
	reader                  *component.Property[record.ReaderFactory]
	kind                    *component.Property[string]
	kindPath, dataPath      *component.Property[*recordpath.Path]
	before, after           *component.Expression[string]
	pool                    *component.Property[service.ConnectionPool]
	name                    tableName
	binary                  *component.Expression[string]
	updateKeys, deleteKeys  *component.Expression[string]
	sqlField                *component.Expression[string]
	multiple                *component.Property[bool]
	limit                   *component.Property[time.Duration]
	rollback, autoCommit    *component.Property[bool]
	batchSize               *component.Expression[int]
	success, retry, failure *component.Relationship

	tables *lru.Cache[tableKey, *table]
}

func declarePutDatabaseRecord(s *component.Spec) component.SinkFunc {
	const former = "put-db-record-"
	s.Tags("sql", "record", "jdbc", "put", "database", "update", "insert", "delete", "upsert")
	s.Details(prose.Markdown(putRecordDetails, testedWith))
	p := &recordPutter{}
	p.reader = recordio.DeclareReader(s, "Record Reader").Formerly(former + "record-reader")
	sqldialect.Declare(s, "db-type")
	p.kind = component.Prop(s, "Statement Type", component.Choices(
		component.Choice{Value: update, Doc: "Changes the rows that have the record's keys."},
		component.Choice{Value: insert, Doc: "Adds a row."},
		component.Choice{Value: upsert, Doc: "Adds a row, or changes the one that has the record's keys."},
		component.Choice{Value: insertIgnore, Doc: "Adds a row, unless one has the record's primary key."},
		component.Choice{Value: remove, Doc: "Removes the rows that have the record's values, or its Delete Keys."},
		component.Choice{Value: byAttribute, Doc: "The attribute names one of the above, or SQL to run what Field Containing SQL holds."},
		component.Choice{Value: byRecordPath, Doc: "Each record says, at Statement Type Record Path."},
	), "What is done with each record.").Formerly(former + "statement-type")
	p.kindPath = component.Prop(s, "Statement Type Record Path", recordpath.Kind,
		"Selects INSERT, UPDATE, UPSERT or DELETE, or one of Debezium's c, r, u and d.").When(p.kind, byRecordPath)
	p.dataPath = component.Prop(s, "Data Record Path", recordpath.Kind, "Selects the nested records to write in place of the whole.").Optional()
	const script = "Statements to run on the same connection %s each FlowFile's records, with semicolons between them."
	p.before = component.Expr(s, "Pre-Processing SQL", component.String, fmt.Sprintf(script, "before")).Optional()
	p.after = component.Expr(s, "Post-Processing SQL", component.String, fmt.Sprintf(script, "after")).Optional()
	p.pool = declarePool(s, "Database Connection Pooling Service", former+"dcbp-service")
	p.name = declareTableName(s, "Database Name", former)
	p.binary = component.Expr(s, "Binary String Format", component.OneOf(string(sqltable.UTF8), string(sqltable.Hex), string(sqltable.Base64)),
		"How text spells the value of a binary column.").Default(string(sqltable.UTF8)).Formerly(former + "binary-format")
	p.translator = declareTranslator(s, former+"translate-field-names")
	p.translator.on.Optional()
	p.translator.declareStrategy(s)
	p.declareUnmatched(s, former)
	p.updateKeys = component.Expr(s, "Update Keys", component.String, "The columns that identify a row, with commas between them. If unset, the primary key.").
		Optional().When(p.kind, update, upsert, byAttribute, byRecordPath).Formerly(former + "update-keys")
	p.deleteKeys = component.Expr(s, "Delete Keys", component.String, "The columns that identify a row to delete, with commas between them. If unset, all that the record has.").
		Optional().When(p.kind, remove, byAttribute, byRecordPath)
	p.sqlField = component.Expr(s, "Field Containing SQL", component.String, "The field to run when the statement type is SQL.").
		Optional().When(p.kind, byAttribute, byRecordPath).Formerly(former + "field-containing-sql")
	p.multiple = component.Prop(s, "Allow Multiple SQL Statements", component.Bool, "Cuts that field at its semicolons.").
		Default("false").When(p.kind, byAttribute, byRecordPath).Formerly(former + "allow-multiple-statements")
	p.declareQuoting(s, former)
	p.limit = declareLimit(s, former)
	p.rollback = declareRollback(s)
	cacheSize := component.Prop(s, "Table Schema Cache Size", component.NonNegativeInt,
		"How many tables' definitions are remembered. One is read again after a failure, and when a field matches no column.").
		Default("100").Formerly("table-schema-cache-size")
	p.batchSize = component.Expr(s, "Maximum Batch Size", component.NonNegativeInt,
		"The most rows to send at once, or 0 for as many as fit a few megabytes. A COPY goes by size alone.").Default("1000").Optional().Formerly(former + "max-batch-size")
	p.autoCommit = component.Prop(s, "Database Session AutoCommit", component.Bool,
		"Runs the SQL that you give outside any transaction. A FlowFile's records are still written all or none.").
		Default("false").Formerly("database-session-autocommit").Optional()
	s.Reads(typeAttribute, "The statement type, if Statement Type says so.")
	s.Writes(errorAttribute, "Why the FlowFile went to failure or retry.")
	p.success = s.Relationship("success", "FlowFiles whose records the database has committed.")
	p.retry = s.Relationship("retry", "FlowFiles that the database may take later, penalized.")
	p.failure = s.Failure("failure", "FlowFiles that could not be read, or that the database refused.")

	s.Validate(func() error {
		if p.autoCommit.Get() && p.rollback.Get() {
			return p.rollback.Invalidf("must be false while %s is true", p.autoCommit.Name())
		}
		return nil
	})
	s.Verify("Read the table's columns", func(ctx context.Context, attributes expression.Attributes) (string, error) {
		return verifyTable(ctx, p.pool.Get(), p.name, p.exactName.Get(), attributes)
	})
	s.OnStart(func(context.Context) error {
		if cacheSize.Get() > 0 {
			p.tables = lru.New[tableKey, *table](cacheSize.Get())
		}
		return nil
	})
	return p.deliver
}

func declareLimit(s *component.Spec, former string) *component.Property[time.Duration] {
	return component.Prop(s, "Max Wait Time", component.Duration, "How long one statement or batch may take. 0 is no limit.").
		Default("0 seconds").Environment().Formerly(former + "query-timeout")
}

func verifyTable(ctx context.Context, pool service.ConnectionPool, name tableName, exact bool, attributes expression.Attributes) (string, error) {
	wanted, err := name.eval(attributes)
	if err != nil {
		return "", err
	}
	l, err := connect(ctx, pool, attributes, 0)
	if err != nil {
		return "", err
	}
	defer l.close()
	t, err := sqltable.Describe(ctx, l.runner(), l.Vendor, wanted, exact)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s has %d columns.", t.Name, len(t.Columns)), nil
}

// order is what the properties say for one FlowFile. Those with equal orders can be written together.
type order struct {
	terms
	table                   tableKey
	kind                    string
	before, after, sqlField string
}

func (p *recordPutter) orderFor(f component.FlowFile) (o order, err error) {
	var errs [8]error
	var binary string
	o.table.name, errs[0] = p.name.eval(f)
	o.before, errs[1] = p.before.Eval(f)
	o.after, errs[2] = p.after.Eval(f)
	o.sqlField, errs[3] = p.sqlField.Eval(f)
	o.keys.update, errs[4] = p.updateKeys.Eval(f)
	o.keys.remove, errs[5] = p.deleteKeys.Eval(f)
	o.batchSize, errs[6] = p.batchSize.Eval(f)
	binary, errs[7] = p.binary.Eval(f)
	o.table.database, o.binary, o.kind, o.mixed = f.Get(databaseAttribute), sqltable.BinaryFormat(binary), p.kind.Get(), p.kindPath.IsSet()
	if o.kind == byAttribute {
		if o.kind = strings.ToUpper(f.Get(typeAttribute)); o.kind == rawSQL {
			errs[0] = nil // no table is needed
		} else if !slices.Contains([]string{insert, update, upsert, insertIgnore, remove}, o.kind) {
			return o, fmt.Errorf("%s is %.100q, and must be INSERT, UPDATE, UPSERT, INSERT_IGNORE, DELETE or SQL", typeAttribute, f.Get(typeAttribute))
		}
	}
	return o, cmp.Or(errs[:]...)
}

// group returns how many FlowFiles from the first on may share a transaction.
func (p *recordPutter) group(o order, parcels []*component.Parcel) int {
	if o.kind == rawSQL || o.before != "" || o.after != "" || o.batchSize == 1 {
		return 1
	}
	size := parcels[0].Size()
	for i, next := range parcels[1:] {
		if size += next.Size(); size > groupBytes {
			return i + 1
		}
		if other, err := p.orderFor(next); err != nil || other != o {
			return i + 1
		}
	}
	return len(parcels)
}

func (p *recordPutter) deliver(ctx context.Context, batch []component.Parcel) error {
	parcels := pointers(batch)
	// away has the databases that could not be reached, which are not waited for again.
	away := map[string]error{}
	// alone is how many FlowFiles are each to have a transaction of their own.
	for alone := 0; len(parcels) > 0; {
		o, err := p.orderFor(parcels[0])
		count := 1
		if err = cmp.Or(err, away[o.table.database]); err == nil {
			if alone == 0 {
				count = p.group(o, parcels)
			}
			err = p.write(ctx, o, parcels[:count])
		}
		switch {
		case err == nil:
		case ctx.Err() != nil:
			return err
		case count > 1 && !isPassing(err):
			alone = count
			continue
		case p.rollback.Get():
			holdBack(parcels[0], err, parcels[1:])
			return nil
		default:
			if isUnreachable(err) {
				away[o.table.database] = err
			}
			for _, parcel := range parcels[:count] {
				parcel.Err = p.route(parcel, err)
			}
		}
		parcels, alone = parcels[count:], max(alone-1, 0)
	}
	return nil
}

func (p *recordPutter) route(f component.FlowFile, err error) error {
	failure := &component.Failure{Err: err, To: p.failure, Attributes: map[string]string{errorAttribute: fmt.Sprintf("%.2000s", err)}}
	switch _, readerAway := errors.AsType[*component.RetryError](err); {
	case readerAway:
		return err
	case isUnreachable(err) && !errors.Is(err, service.ErrTransient):
		failure.To = firstConnected(f, p.failure, p.retry)
	case isPassing(err):
		failure.To = firstConnected(f, p.retry, p.failure)
	}
	if failure.To == nil {
		return component.Retry(err)
	}
	failure.Penalize = failure.To == p.retry
	return failure
}
