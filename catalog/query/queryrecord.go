package query

import (
	"context"
	"errors"
	"fmt"

	"runnel.example/runnel/catalog/internal/recordio"
	"runnel.example/runnel/catalog/internal/sqlquery"
	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql"
)

// QueryRecord routes, filters and reshapes records with SQL.
var QueryRecord = component.Transform("org.apache.nifi.processors.standard.QueryRecord",
	"Runs SQL queries over the records of a FlowFile, and sends each result to a relationship of its own.", declareQueryRecord)

const queryRecordDetails = "Each property that you add is a query over the table `FLOWFILE`, in [this SQL](../sql.md):\n\n" +
	"```sql\nSELECT * FROM FLOWFILE WHERE level IN ('WARN', 'ERROR')\n```\n\n" + `All the queries share one read, and only the fields that they name are decoded. Filters and projections stream. Sorts, groups and joins hold about 64 MB for a FlowFile, and put the rest in temporary files in the data folder.

If any query fails, no result goes on. Validation finds mistakes of syntax and what is not supported. A wrong column or type shows only with a schema, and sends the FlowFile to failure.

An attribute in a query becomes part of its text, so quote one that holds what others wrote: ` + "`'${name:replace(\"'\", \"''\")}'`."

type queryRecord struct {
	reader       *component.Property[record.ReaderFactory]
	writer       *component.Property[record.WriterFactory]
	includeEmpty *component.Property[bool]
	settings     sqlquery.Settings
	queries      *component.Dynamic[*component.Expression[*sql.Query]]
	original     *component.Relationship
	route        string
}

func declareQueryRecord(s *component.Spec) component.TransformFunc {
	s.Tags("sql", "query", "calcite", "record", "route", "filter", "select", "aggregate", "join", "transform")
	s.Details(queryRecordDetails)
	s.FreeOfEffects()
	s.Obsolete("cache-schema")
	q := &queryRecord{
		reader: recordio.DeclareReader(s, "Record Reader").Formerly("record-reader"),
		writer: recordio.DeclareWriter(s, "Record Writer").Formerly("record-writer"),
		includeEmpty: component.Prop(s, "Include Zero Record FlowFiles", component.Bool, "Whether a result with no records goes on.").
			Default("true").Formerly("include-zero-record-flowfiles"),
		settings: sqlquery.DeclareSettings(s),
		queries:  component.DynamicExpr(s, "Relationship name", sqlquery.Kind(), "The query whose result goes there.").Routes(nil),
		original: s.Relationship("original", "The input, once every query has run."),
		route:    s.Writes("QueryRecord.Route", "The relationship that the FlowFile went to."),
	}
	failure := s.Failure("failure", "FlowFiles that could not be read, queried or written, unchanged.")
	return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
		if err := q.run(ctx, f); err != nil {
			return nil, &component.Failure{Err: err, Attributes: map[string]string{q.route: failure.Name}}
		}
		f.Set(q.route, q.original.Name)
		return q.original, nil
	}
}

type result struct {
	flowFile component.FlowFile
	out      *recordio.Output
}

func (q *queryRecord) run(ctx context.Context, f component.FlowFile) error {
	opts, err := q.settings.Options(f)
	if err != nil {
		return err
	}
	queries, session := q.queries.All(), f.Session()
	jobs, results := make([]sql.Job, len(queries)), make([]result, len(queries))
	for i, query := range queries {
		if jobs[i].Query, err = query.Value.Eval(f); err != nil {
			return err
		}
		jobs[i].Start = func(schema *record.Schema) (_ sql.Sink, err error) {
			r := &results[i]
			r.flowFile = session.Child(f)
			r.out, err = recordio.NewOutput(ctx, q.writer.Get(), r.flowFile, schema)
			return r.out, err
		}
	}
	table := sql.Table{Name: "FLOWFILE", Open: func(opts record.ReadOptions) (record.Reader, error) {
		return q.reader.Get().NewReader(ctx, f, opts)
	}}
	if _, err := sql.Run(ctx, []sql.Table{table}, jobs, opts); err != nil {
		if failed, ok := errors.AsType[*sql.JobError](err); ok {
			return fmt.Errorf("query %q: %w", queries[failed.Job].Name, err)
		}
		return err
	}
	for i, r := range results {
		if err := q.send(r, queries[i].Route); err != nil {
			return fmt.Errorf("query %q: %w", queries[i].Name, err)
		}
	}
	return nil
}

func (q *queryRecord) send(r result, to *component.Relationship) error {
	session := r.flowFile.Session()
	count, err := r.out.Finish()
	switch {
	case err != nil:
		return err
	case count == 0 && !q.includeEmpty.Get():
		return session.Transfer(r.flowFile, component.Drop)
	}
	r.flowFile.Set(q.route, to.Name)
	r.flowFile.Report(component.Event{Type: component.Route})
	session.Count("Records Written", count)
	return session.Transfer(r.flowFile, to)
}
