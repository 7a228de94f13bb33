package dbread

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"runnel.example/runnel/catalog/internal/fragment"
	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
)

// GenerateTableFetch writes the queries that read what is new in a table.
var GenerateTableFetch = component.Transform(standard+"GenerateTableFetch", "Writes queries that each read a page of a table's new rows, for ExecuteSQL to run.", declareGenerate)

const fetchPrefix = "generatetablefetch."

type generate struct {
	*tableProperties
	size               *component.Expression[int]
	partition, orderBy *component.Expression[string]
	whenEmpty          *component.Property[bool]
	delay              *component.Property[time.Duration]
	success            *component.Relationship
}

func declareGenerate(s *component.Spec) component.TransformFunc {
	s.Stateful("The maximum of each tracked column of each table. Clear it to read the tables again.", component.Cluster)
	g := &generate{tableProperties: declareTable(s)}
	oneColumn := component.Convert(component.String, func(name string) (string, error) {
		if strings.Contains(name, ",") {
			return "", errors.New("must be one column")
		}
		return strings.TrimSpace(name), nil
	})
	g.size = component.Expr(s, "Partition Size", component.NonNegativeInt, "The rows of one page. With 0, one query reads all.").
		Default("10000").Formerly("gen-table-fetch-partition-size")
	g.partition = component.Expr(s, "Column for Value Partitioning", oneColumn, "A column of whole numbers. Each page then covers Partition Size of its values, and no rows are counted.").
		Optional().Formerly("gen-table-column-for-val-partitioning")
	g.orderBy = component.Expr(s, "Custom ORDER BY Column", component.String, "The order of pages when no column is tracked. Without it, that of the primary key.").
		Optional().Formerly("gen-table-custom-orderby-column")
	g.whenEmpty = component.Prop(s, "Output Empty FlowFile on Zero Results", component.Bool, "Whether a run that finds no rows makes a FlowFile with no content.").
		Default("false").Formerly("gen-table-output-flowfile-on-zero-results")
	g.delay = component.Prop(s, "Commit Delay", component.Duration, "Pages end at a maximum that was seen at least this long ago, so that slower transactions with lower values have committed.").
		Default("0 sec")
	g.success = s.Relationship("success", "One FlowFile for each query.")
	failure := s.Failure("failure", "Inputs whose table could not be read, unchanged.")
	s.Writes(fetchPrefix+"sql.error", "On failure: why.")
	s.Writes(fetchPrefix+"tableName", "Table Name.")
	s.Writes(fetchPrefix+"columnNames", "Columns to Return.")
	s.Writes(fetchPrefix+"whereClause", "The query's conditions, but for those of Column for Value Partitioning.")
	s.Writes(fetchPrefix+"maxColumnNames", "Maximum-value Columns.")
	s.Writes(fetchPrefix+"limit", "The size of the page.")
	s.Writes(fetchPrefix+"offset", "Where the page starts among the rows that meet whereClause.")
	s.Writes(fragment.ID, "The same for all queries of one run.")
	s.Writes(fragment.Index, "The query's place, from 0.")
	s.Writes(fragment.Count, "How many queries there are.")
	s.Details(prose.Markdown(
		"With Maximum-value Columns, each page is a range of the first column's values. A row that is added, changed or removed before the queries run therefore moves no other row "+
			"from page to page. Rows with equal values share a page, which may make it larger than Partition Size. Rows whose tracked column is null are not read.",
		"A row that commits after the query for its range has run is not read. Where several transactions write at once, set Commit Delay above the longest of them, or use QueryDatabaseTableRecord, which looks back.",
		"With input, each table has its own maxima, and so has each value of `database.name`. One run makes at most 1,000,000 queries. "+
			"While the database cannot be reached, inputs go to failure. If that is not connected, they stay queued and are tried again.",
		tested))

	s.Endless(func() bool {
		size, _ := g.size.Literal()
		return !g.tracked.IsSet() || size == 0 || g.whenEmpty.Get()
	})
	s.WithoutInput(func(ctx context.Context, out component.Emitter) error {
		return out.Do(func(s component.Session) error { return g.run(ctx, s, nil) })
	})
	return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
		if err := g.run(ctx, f.Session(), f); err != nil {
			return nil, failed(f, failure, fetchPrefix+"sql.error", err)
		}
		return component.Drop, nil
	}
}

// run has no input when it is on the schedule.
func (g *generate) run(ctx context.Context, s component.Session, input component.FlowFile) error {
	var attributes expression.Attributes = input
	t, badTable := g.eval(attributes)
	size, badSize := g.size.Eval(attributes)
	partition, badPartition := g.partition.Eval(attributes)
	orderBy, badOrder := g.orderBy.Eval(attributes)
	if err := errors.Join(badTable, badSize, badPartition, badOrder); err != nil {
		return err
	}
	if input != nil && input.Get("database.name") != "" {
		for _, m := range t.marks {
			m.key = input.Get("database.name") + separator + m.key
		}
	}
	p := &pager{table: t, size: int64(size), partition: partition, orderBy: orderBy, delay: g.delay.Get(), state: s.State(component.Cluster)}
	if err := using(ctx, g.pool.Get(), attributes, t.maxWait, p.plan); err != nil {
		return err
	}
	common := map[string]string{fetchPrefix + "tableName": t.name, fetchPrefix + "columnNames": t.columns, fetchPrefix + "maxColumnNames": t.markList("%s"),
		fragment.ID: uuid.NewString(), fragment.Count: strconv.Itoa(len(p.pages))}
	if len(p.pages) == 0 && g.whenEmpty.Get() {
		p.pages = []page{{where: p.bounded()}}
	}
	for i, each := range p.pages {
		var f component.FlowFile
		if input == nil {
			f = s.Create()
		} else {
			f = s.Child(input)
		}
		common[fetchPrefix+"whereClause"], common[fragment.Index] = strings.Join(each.where, " AND "), strconv.Itoa(i)
		common[fetchPrefix+"limit"], common[fetchPrefix+"offset"] = each.limit, each.offset
		for name, value := range common {
			if value != "" {
				f.Set(name, value)
			}
		}
		if _, err := f.Write().WriteString(each.query); err != nil {
			return err
		}
		if err := s.Transfer(f, g.success); err != nil {
			return err
		}
	}
	return nil
}
