package dbwrite

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"runnel.example/runnel/catalog/internal/fragment"
	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/catalog/internal/sqlbind"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
)

// PutSQL runs statements that change a database.
var PutSQL = component.Sink(standard+"PutSQL", "Runs a SQL statement for each FlowFile, with values from its attributes.", declarePutSQL)

const (
	keyAttribute = "sql.generated.key"

	maxStatementBytes = 64 << 20
)

const putSQLDetails = `Write ´?´ for each value, and give it in the attributes ´sql.args.N.type´ and ´sql.args.N.value´. Values are bound, so they need no quotes. What an expression puts in SQL Statement is SQL, so keep outside data out of it. A statement may have up to 64 MB.

FlowFiles that wait together share a transaction. One that the database refuses goes to failure alone, and the others are committed in their order.

FlowFiles with the same ´fragment.identifier´ are one transaction of their own, in the order of ´fragment.index´, and all go the same way. They wait in their queue, outside its back pressure, until ´fragment.count´ of them have come. The processor then has one task.

While the database cannot be reached, FlowFiles stay in their queue. After a deadlock or a lost connection they go to retry, or stay if that is terminated. After a crash a statement may run again.`

type sqlPutter struct {
	pool                                   *component.Property[service.ConnectionPool]
	statement                              *component.Expression[string]
	fragmented, autoCommit, keys, rollback *component.Property[bool]
	batchSize                              *component.Property[int]
	success, retry, failure                *component.Relationship

	fragments fragments
}

func declarePutSQL(s *component.Spec) component.SinkFunc {
	s.Tags("sql", "put", "rdbms", "database", "update", "insert", "relational")
	s.Details(prose.Markdown(putSQLDetails, testedWith))
	p := &sqlPutter{pool: declarePool(s, "JDBC Connection Pool")}
	p.statement = component.Expr(s, "SQL Statement", component.NonEmpty, "The statement. If unset, the content is, in UTF-8.").Optional().Formerly("putsql-sql-statement")
	p.fragmented = component.Prop(s, "Support Fragmented Transactions", component.Bool, "Runs the fragments of a split as one transaction, once all have come.").Default("true").Optional()
	p.autoCommit = component.Prop(s, "Database Session AutoCommit", component.Bool, "Runs each statement outside any transaction, as VACUUM needs.").
		Default("false").Formerly("database-session-autocommit").Optional()
	timeout := component.Prop(s, "Transaction Timeout", component.Duration,
		"How long to wait for a further fragment before those that have come go to failure. If unset, there is no limit.").Optional()
	p.batchSize = component.Prop(s, "Batch Size", component.PositiveInt, "The most FlowFiles in one transaction, unless they are fragments.").Default("100")
	p.keys = component.Prop(s, "Obtain Generated Keys", component.Bool, "Puts the key that the database gave a new row in an attribute.").Default("false").Optional()
	p.rollback = declareRollback(s)
	s.Reads(fragment.ID, "The transaction that the FlowFile is part of.")
	s.Reads(fragment.Count, "How many FlowFiles that has. Without it, the FlowFile stands alone.")
	s.Reads(fragment.Index, "The FlowFile's place in it.")
	s.Reads("sql.args.N.type", "The number of the JDBC type of the Nth `?`, from 1.")
	s.Reads("sql.args.N.value", "Its value. Without the attribute, it is null.")
	s.Reads("sql.args.N.format", "For bytes, ascii, hex or base64. For dates and times, a pattern or a name such as ISO_INSTANT.")
	s.Writes(keyAttribute, "The generated key. On PostgreSQL, the first column of the row that was changed.")
	s.Writes("error.message", "Why the FlowFile went to failure or retry.")
	s.Writes("error.sql.state", "The SQLSTATE of that error, from PostgreSQL and MySQL.")
	s.Writes("error.code", "The number of that error, from MySQL and SQL Server.")
	p.success = s.Relationship("success", "FlowFiles whose statement the database has committed.")
	p.retry = s.Relationship("retry", "FlowFiles whose statement may succeed later.")
	p.failure = s.Failure("failure", "FlowFiles whose statement the database refused, and fragments that make no whole.")

	s.Validate(func() (problems error) {
		if p.fragmented.Get() {
			p.fragments = fragments{spec: s, timeout: timeout, waiting: map[string]*partial{}}
			s.AfterBatch(p.fragments.attend)
		}
		s.PerRun(p.batchSize.Get())
		for _, other := range []*component.Property[bool]{p.fragmented, p.rollback} {
			if p.autoCommit.Get() && other.Get() {
				problems = errors.Join(problems, other.Invalidf("must be false while %s is true", p.autoCommit.Name()))
			}
		}
		return problems
	})
	s.Verify("Connect to the database", func(ctx context.Context, attributes expression.Attributes) (string, error) {
		l, err := connect(ctx, p.pool.Get(), attributes, 0)
		if err != nil {
			return "", err
		}
		defer l.close()
		return l.URI + " answers.", l.PingContext(ctx)
	})
	return p.deliver
}

// job is FlowFiles that succeed or fail together: one by itself, or the fragments of a transaction.
type job struct {
	parcels []*component.Parcel
	// err is why it failed, or cannot be run.
	err error
	// statements are those of the parcels, once the vendor is known.
	statements []bound
}

func (j *job) database() string { return j.parcels[0].Get(databaseAttribute) }

// bound is a statement with its values.
type bound struct {
	text string
	args []any
	key  *string
}

func (p *sqlPutter) deliver(ctx context.Context, batch []component.Parcel) error {
	var jobs []*job
	if p.fragmented.Get() {
		jobs = p.fragments.sort(pointers(batch), time.Now())
	} else {
		for _, parcel := range pointers(batch) {
			jobs = append(jobs, &job{parcels: []*component.Parcel{parcel}})
		}
	}
	for len(jobs) > 0 {
		count := 1
		for count < len(jobs) && jobs[count].database() == jobs[0].database() {
			count++
		}
		done := p.runAll(ctx, jobs[:count])
		if ctx.Err() != nil {
			return ctx.Err()
		}
		for i, j := range jobs[:done] {
			if j.err != nil && p.rollback.Get() {
				behind := slices.Clone(j.parcels[1:])
				for _, later := range jobs[i+1:] {
					behind = append(behind, later.parcels...)
				}
				holdBack(j.parcels[0], j.err, behind)
				return nil
			}
			p.route(j)
		}
		jobs = jobs[done:]
	}
	return nil
}

// runAll runs jobs on one database until that cannot go on, and returns how many it has settled.
func (p *sqlPutter) runAll(ctx context.Context, jobs []*job) (done int) {
	l, err := connect(ctx, p.pool.Get(), jobs[0].parcels[0], 0)
	if err != nil {
		failAll(jobs, err)
		return len(jobs)
	}
	defer l.close()
	r := &sqlRun{link: l, keys: p.keys.Get(), transacts: !p.autoCommit.Get() && l.Vendor != service.ClickHouse}
	for done < len(jobs) {
		settled := r.run(ctx, p.together(l.Vendor, jobs[done:]))
		done += len(settled)
		for _, j := range settled {
			for _, parcel := range j.parcels {
				if j.err == nil {
					parcel.Report(component.Event{Type: component.Send, URI: l.URI})
				}
			}
		}
		if err := settled[len(settled)-1].err; isPassing(err) || err != nil && p.rollback.Get() {
			break
		}
	}
	return done
}

// together binds and returns the jobs, from the first on, that share a transaction.
func (p *sqlPutter) together(vendor service.Vendor, jobs []*job) []*job {
	size := 0
	for i, j := range jobs {
		if i == p.batchSize.Get() || size > groupBytes {
			return jobs[:i]
		}
		if j.err == nil && j.statements == nil {
			j.err = p.bind(vendor, j)
		}
		// Several statements need a transaction of their own, which undoes the first if the last fails.
		if j.err != nil || len(j.parcels) > 1 || strings.Contains(strings.TrimRight(j.statements[0].text, "; \t\r\n"), ";") {
			return jobs[:max(i, 1)]
		}
		size += len(j.statements[0].text)
	}
	return jobs
}

func (p *sqlPutter) bind(vendor service.Vendor, j *job) error {
	for _, parcel := range j.parcels {
		text, err := p.statement.Eval(parcel)
		if !p.statement.IsSet() {
			var content []byte
			content, err = parcel.Bytes(maxStatementBytes)
			text = string(content)
		}
		if err != nil {
			return err
		}
		if strings.TrimSpace(text) == "" {
			return errors.New("there is no statement")
		}
		var b bound
		if b.text, b.args, err = sqlbind.Statement(vendor, text, parcel); err != nil {
			return err
		}
		j.statements = append(j.statements, b)
	}
	return nil
}

func failAll(jobs []*job, err error) {
	for _, j := range jobs {
		j.err = err
	}
}

func (p *sqlPutter) route(j *job) {
	for i, parcel := range j.parcels {
		switch {
		case j.err == nil:
			if parcel.Route = p.success; j.statements[i].key != nil {
				parcel.Set(keyAttribute, *j.statements[i].key)
			}
		case !isPassing(j.err):
			parcel.Err = &component.Failure{Err: j.err, Attributes: errorAttributes(j.err)}
		case isUnreachable(j.err) || !parcel.Session().Connected(p.retry):
			parcel.Err = component.Retry(j.err)
		default:
			parcel.Err = &component.Failure{Err: j.err, To: p.retry, Attributes: errorAttributes(j.err)}
			parcel.Session().Yield()
		}
	}
}

func errorAttributes(err error) map[string]string {
	attributes := map[string]string{"error.message": fmt.Sprintf("%.2000s", err)}
	state, code := errorCodes(err)
	if state != "" {
		attributes["error.sql.state"] = state
	}
	if code != 0 {
		attributes["error.code"] = strconv.Itoa(code)
	}
	return attributes
}
