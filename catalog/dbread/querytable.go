package dbread

import (
	"context"
	"database/sql"
	"time"

	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/component"
)

// QueryDatabaseTable reads what is new in a table as Avro.
var QueryDatabaseTable = component.Source(standard+"QueryDatabaseTable", "Reads the rows of a table that are new since its last run, and writes them as Avro.",
	func(s *component.Spec) component.SourceFunc {
		q := declareQueryTable(s)
		q.declareAvro(s)
		q.isolation = component.Prop(s, "Transaction Isolation Level", component.Choices(
			component.Choice{Value: "0", Label: "TRANSACTION_NONE"}, component.Choice{Value: "2", Label: "TRANSACTION_READ_COMMITTED"},
			component.Choice{Value: "1", Label: "TRANSACTION_READ_UNCOMMITTED"}, component.Choice{Value: "4", Label: "TRANSACTION_REPEATABLE_READ"},
			component.Choice{Value: "8", Label: "TRANSACTION_SERIALIZABLE"},
		), "Reads in a transaction of this level.").Optional().Formerly("transaction-isolation-level")
		return q.declareRest(s)
	})

// QueryDatabaseTableRecord reads what is new in a table for a record writer.
var QueryDatabaseTableRecord = component.Source(standard+"QueryDatabaseTableRecord", "Reads the rows of a table that are new since its last run, and writes them with a record writer.",
	func(s *component.Spec) component.SourceFunc {
		q := declareQueryTable(s)
		q.declareWriter(s, "qdbtr")
		return q.declareRest(s)
	})

const (
	startAtMaximum = "Start at Current Maximum Values"

	tableAttribute     = "tablename"
	tableRowsAttribute = "querydbtable.row.count"
	maxValuePrefix     = "maxvalue."
)

type queryTable struct {
	*tableProperties
	format
	spec         *component.Spec
	strategy     *component.Property[string]
	autoCommit   *component.Property[bool]
	maxFragments *component.Property[int]
	lookBack     *component.Property[time.Duration]
	lookBackRows *component.Property[int]
	// isolation is nil for QueryDatabaseTableRecord.
	isolation *component.Property[string]
	success   *component.Relationship
}

func declareQueryTable(s *component.Spec) *queryTable {
	s.PrimaryNodeOnly()
	s.DefaultSchedule("1 min")
	s.Stateful("The maximum of each tracked column, and fingerprints of the rows within the look-back. Clear it to read the table again.", component.Cluster)
	q := &queryTable{tableProperties: declareTable(s), spec: s}
	q.initial.Environment()
	q.custom = component.Expr(s, "Custom Query", component.NonEmpty, "A query to read in place of a table. Table Name is then its alias.").
		Optional().Environment().Formerly("db-fetch-sql-query")
	q.strategy = component.Prop(s, "Initial Load Strategy", component.OneOf("Start at Beginning", startAtMaximum), "Whether the first run reads the rows that are there already.").
		Default("Start at Beginning").Formerly("initial-load-strategy")
	q.lookBack = component.Prop(s, "Look-back Time", component.Duration, "A row whose transaction takes up to this long is read even if higher values were committed first.").Default("5 min")
	q.lookBackRows = component.Prop(s, "Look-back Rows", component.IntBetween(1, 1_000_000), "The look-back reaches no further than this many rows below the maximum.").Default("10000")
	declareFetchSize(s).Environment()
	q.autoCommit = component.Prop(s, "Set Auto Commit", component.Bool, "With false, the query runs in a transaction.").Optional().Environment()
	q.declarePieces(s, "qdbt", "How many FlowFiles go on together while the rest is read, in order of the first tracked column. With 0, all go on at the end.")
	q.maxFragments = component.Prop(s, "Maximum Number of Fragments", component.NonNegativeInt,
		"The most FlowFiles of one run, which then reads in order of the first tracked column and leaves the rest to the next. 0 is no limit.").
		Default("0").Environment().Formerly("qdbt-max-frags")
	return q
}

func (q *queryTable) declareRest(s *component.Spec) component.SourceFunc {
	q.declareLogical(s)
	q.declareDecimals(s)
	for _, each := range []*component.Expression[int]{q.precision, q.scale, q.maxRows, q.batchSize} {
		each.Environment()
	}
	q.success = s.Relationship("success", "The new rows. A run that finds none makes no FlowFile.")
	s.Writes(tableAttribute, "Table Name.")
	s.Writes(tableRowsAttribute, "The number of rows.")
	s.Writes(maxValuePrefix+"*", "Without Output Batch Size: each tracked column's maximum after this run.")
	s.Validate(func() error {
		if q.strategy.Get() == startAtMaximum && !q.tracked.IsSet() {
			return q.strategy.Invalidf("needs %s", q.tracked.Name())
		}
		return nil
	})
	s.Details(prose.Markdown(
		"The maxima are stored with the FlowFiles, so a crash neither loses nor repeats a row. "+
			"With Output Batch Size, a stop in the middle of a result may repeat up to a tenth of Look-back Rows, or all rows if no column is tracked.",
		"A row that commits late, at or below the stored maximum, is read once if it is within both Look-back Time and Look-back Rows. "+
			"Rows that equal the maximum are found however late they come, while there are at most 100,000 of them. "+
			"To tell rows apart, it uses the table's primary key if the result has it. Without one, as with a view or Custom Query, "+
			"a late row is missed if another with the same value leaves between the same two runs. "+
			"Rows whose tracked column is null are read only until there is a maximum.",
		valuesDoc, tested))
	open := declareCursors(s)
	s.Endless(func() bool { return !q.tracked.IsSet() })
	return func(ctx context.Context, out component.Emitter) error {
		return open.pass(ctx, out, &poll{queryTable: q})
	}
}

// transaction returns the level to read at, and whether to begin one at all.
func (q *queryTable) transaction() (level sql.IsolationLevel, wanted bool) {
	if q.isolation != nil {
		level = map[string]sql.IsolationLevel{"1": sql.LevelReadUncommitted, "2": sql.LevelReadCommitted, "4": sql.LevelRepeatableRead, "8": sql.LevelSerializable}[q.isolation.Get()]
	}
	return level, level != sql.LevelDefault || q.autoCommit.IsSet() && !q.autoCommit.Get()
}
