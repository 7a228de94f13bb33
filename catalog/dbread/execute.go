package dbread

import (
	"context"
	"errors"
	"iter"
	"strconv"
	"strings"
	"time"

	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
)

// maxStatement is the most SQL that a FlowFile may hold.
const maxStatement = 64 << 20

// ExecuteSQL runs a statement, and writes its result as Avro.
var ExecuteSQL = component.Transform(standard+"ExecuteSQL", "Runs a SQL statement, and writes its result as Avro.",
	func(s *component.Spec) component.TransformFunc {
		e := declareExecute(s)
		e.declareAvro(s)
		e.declareLogical(s)
		e.compression = component.Prop(s, "Compression Format", component.OneOf("BZIP2", "DEFLATE", "NONE", "SNAPPY", "LZO"),
			"How the Avro is compressed. LZO writes xz, as in NiFi.").Default("NONE").Formerly("compression-format")
		e.declareRest(s)
		e.content = component.Prop(s, "Content Output Strategy", component.Choices(
			component.Choice{Value: "EMPTY", Label: "Empty", Doc: "Replaces it with Avro that has no rows."},
			component.Choice{Value: keepContent, Label: "Original", Doc: "Leaves it."},
		), "What becomes of the input's content when the statement has no result.").Default("EMPTY")
		return e.transform
	})

// ExecuteSQLRecord runs a statement, and gives its result to a record writer.
var ExecuteSQLRecord = component.Transform(standard+"ExecuteSQLRecord", "Runs a SQL statement, and writes its result with a record writer.",
	func(s *component.Spec) component.TransformFunc {
		e := declareExecute(s)
		e.declareWriter(s, "esqlrecord")
		e.declareLogical(s)
		e.declareRest(s)
		return e.transform
	})

const keepContent = "ORIGINAL"

// The attributes that the two write.
const (
	rowCountAttribute      = "executesql.row.count"
	durationAttribute      = "executesql.query.duration"
	executionTimeAttribute = "executesql.query.executiontime"
	fetchTimeAttribute     = "executesql.query.fetchtime"
	resultIndexAttribute   = "executesql.resultset.index"
	errorAttribute         = "executesql.error.message"
	inputAttribute         = "input.flowfile.uuid"
)

type execute struct {
	format
	spec                 *component.Spec
	pool                 *component.Property[service.ConnectionPool]
	before, query, after *component.Expression[string]
	maxWait              *component.Expression[time.Duration]
	autoCommit           *component.Property[bool]
	// content is nil for ExecuteSQLRecord.
	content          *component.Property[string]
	arguments        *component.Dynamic[*component.Property[string]]
	success, failure *component.Relationship
}

func declareExecute(s *component.Spec) *execute {
	const several = ` Semicolons part them; write \; for one inside a statement.`
	e := &execute{spec: s, pool: declarePool(s)}
	e.before = component.Expr(s, "SQL Pre-Query", component.NonEmpty, "Statements to run first, on the same connection."+several).Optional().Formerly("sql-pre-query")
	e.query = component.Expr(s, "SQL Query", component.NonEmpty, "The statement. Without it, each FlowFile's content is one, in UTF-8.").Optional().Formerly("SQL select query")
	e.after = component.Expr(s, "SQL Post-Query", component.NonEmpty, "Statements to run once the result has been read."+several).Optional().Formerly("sql-post-query")
	e.maxWait = declareMaxWait(s)
	return e
}

func (e *execute) declareRest(s *component.Spec) {
	e.declareDecimals(s)
	e.declarePieces(s, "esql", "Without input: how many FlowFiles go on together while the rest of the result is read. "+
		"With 0, or with input, all go on once it has been read whole.")
	declareFetchSize(s).Formerly("esql-fetch-size")
	e.autoCommit = component.Prop(s, "Set Auto Commit", component.Bool, "With false, the statement and those before and after it are one transaction.").
		Default("true").Formerly("esql-auto-commit")
	e.arguments = component.DynamicProp(s, "sql.args.N.type, sql.args.N.value or sql.args.N.format", component.String,
		"Stands in for the attribute of that name where there is none.").MayBeSensitive()
	e.success = s.Relationship("success", "The results.")
	e.failure = s.Failure("failure", "Inputs whose statement failed, unchanged.").Penalizing()

	s.Reads("sql.args.N.type", "The JDBC type, as a number, of the Nth ? in the statement, from 1.")
	s.Reads("sql.args.N.value", "Its value. Without it, the value is null.")
	s.Reads("sql.args.N.format", "For bytes: ascii, hex or base64. For a date or a time: a pattern, or a name such as ISO_INSTANT.")
	s.Writes(rowCountAttribute, "The number of rows.")
	s.Writes(durationAttribute, "The sum of the next two.")
	s.Writes(executionTimeAttribute, "The milliseconds until the first rows came.")
	s.Writes(fetchTimeAttribute, "The milliseconds that reading and writing this FlowFile's rows took.")
	s.Writes(resultIndexAttribute, "Which of the statement's results this is, from 0.")
	s.Writes(errorAttribute, "On failure: why.")
	s.Writes(inputAttribute, "The input's uuid.")
	s.Details(prose.Markdown(
		"Without an incoming connection, it runs SQL Query on its schedule. The post-query and the commit then wait until the FlowFiles are stored, "+
			"so a post-query that marks rows as read loses none in a crash.",
		"Give values with `?` and `sql.args.N` attributes, which are bound. Text that an expression puts into the statement is SQL. A FlowFile may hold 64 MB of it.",
		valuesDoc,
		"While the database cannot be reached, inputs go to failure. If that is not connected, they stay queued and are tried again.",
		tested))
	verifyConnection(s, e.pool)

	open := declareCursors(s)
	s.Endless(nil) // even no rows make a FlowFile
	s.WithoutInput(func(ctx context.Context, out component.Emitter) error {
		if !e.query.IsSet() {
			return errors.New("set SQL Query, or add an incoming connection that brings statements")
		}
		return open.pass(ctx, out, &execution{execute: e})
	})
}

func (e *execute) transform(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
	run := &execution{execute: e, input: f}
	defer run.close()
	if _, err := run.step(ctx, f.Session()); err != nil {
		return nil, failed(f, e.failure, errorAttribute, err)
	}
	if run.results > 0 {
		return component.Drop, nil
	}
	return e.success, nil
}

// arguments are the sql.args of a FlowFile, which may be nil, and of the added properties.
// They are seen by one statement of a script, which has count placeholders after the first skip.
type arguments struct {
	input       expression.Attributes
	added       []component.Entry[*component.Property[string]]
	skip, count int
}

func (a arguments) Lookup(name string) (string, bool) {
	number, part, _ := strings.Cut(strings.TrimPrefix(name, "sql.args."), ".")
	n, _ := strconv.Atoi(number) // sqlbind asks for no other names
	if n > a.count {
		return "", false
	}
	name = "sql.args." + strconv.Itoa(n+a.skip) + "." + part
	if a.input != nil {
		if value, ok := a.input.Lookup(name); ok {
			return value, true
		}
	}
	for _, each := range a.added {
		if each.Name == name {
			return each.Value.Get(), true
		}
	}
	return "", false
}

func (arguments) Names() iter.Seq[string] { return func(func(string) bool) {} }
