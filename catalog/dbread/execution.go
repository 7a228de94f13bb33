package dbread

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"runnel.example/runnel/catalog/internal/sqlbind"
	"runnel.example/runnel/catalog/internal/sqlrows"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
)

// execution is one run of ExecuteSQL or ExecuteSQLRecord.
type execution struct {
	*execute
	// input is nil for a run on the schedule.
	input component.FlowFile

	db  *database
	out *output
	// waiting are the statements that have not been run.
	waiting []statement
	post    string
	current result
	// results counts those that have columns, and pieces the FlowFiles of the current one.
	results, pieces int
	took            time.Duration
}

type statement struct {
	text string
	args []any
}

func (e *execution) close() {
	if e.db != nil {
		e.db.close()
	}
}

func (e *execution) step(ctx context.Context, s component.Session) (done bool, err error) {
	if e.db == nil {
		if err := e.open(ctx); err != nil {
			return false, err
		}
	}
	defer e.db.follow(ctx)()
	for {
		// Even a result without rows makes a FlowFile.
		if e.results == 0 || e.pieces > 0 && !e.current.More() {
			if found, err := e.nextResult(); err != nil {
				return false, err
			} else if !found {
				return true, e.end(ctx, s)
			}
		}
		if err := e.emit(ctx, s); err != nil {
			return false, err
		}
		if e.input == nil && e.out.batchIsFull() && e.current.More() {
			return false, nil
		}
	}
}

// open evaluates the properties, connects and runs the pre-query.
func (e *execution) open(ctx context.Context) (err error) {
	var attributes expression.Attributes = e.input
	pre, badPre := e.before.Eval(attributes)
	script, badScript := e.query.Eval(attributes)
	post, badPost := e.after.Eval(attributes)
	maxWait, badWait := e.maxWait.Eval(attributes)
	if !e.query.IsSet() {
		var content []byte
		content, badScript = e.input.Bytes(maxStatement)
		script = strings.TrimPrefix(string(content), "\uFEFF")
	}
	e.out, err = e.format.open(attributes, "NiFi_ExecuteSQL_Record")
	if err := errors.Join(badPre, badScript, badPost, badWait, err); err != nil {
		return err
	} else if strings.TrimSpace(script) == "" {
		return errors.New("there is no statement to run")
	}
	if e.db, err = connect(ctx, e.pool.Get(), attributes, maxWait); err != nil {
		return err
	}
	defer e.db.follow(ctx)()
	if err := e.bind(script); err != nil {
		return err
	}
	if e.post = post; !e.autoCommit.Get() || len(e.waiting) > 1 {
		if err := e.db.begin(sql.LevelDefault); err != nil {
			return err
		}
	}
	return e.runAll(e.before.Name(), pre)
}

// bind fills waiting. PostgreSQL takes one statement at a time, so as its JDBC driver does,
// this cuts a script into statements, which then run as one transaction.
func (e *execution) bind(script string) error {
	texts := []string{script}
	if e.db.Vendor == service.PostgreSQL && strings.Contains(script, ";") {
		if several := sqlbind.Split(e.db.Vendor, script); len(several) > 1 {
			texts = several
		}
	}
	given := arguments{input: e.input, added: e.arguments.All(), count: math.MaxInt}
	for _, text := range texts {
		if len(texts) > 1 {
			_, given.count = sqlbind.Placeholders(e.db.Vendor, text)
		}
		text, args, err := sqlbind.Statement(e.db.Vendor, text, given)
		if err != nil {
			return err
		}
		e.waiting, given.skip = append(e.waiting, statement{text, args}), given.skip+len(args)
	}
	return nil
}

func (e *execution) runAll(property, script string) error {
	for _, text := range sqlbind.Split(e.db.Vendor, script) {
		if err := e.db.exec(text); err != nil {
			return fmt.Errorf("%s: %w", property, err)
		}
	}
	return nil
}

// nextResult runs on until a statement gives columns.
func (e *execution) nextResult() (found bool, err error) {
	start := time.Now()
	defer func() { e.took += time.Since(start) }()
	for {
		switch rows := e.current.rows; {
		case rows != nil && e.current.Err() != nil:
			err = e.db.fault(e.current.Err())
		case rows != nil && rows.NextResultSet():
			e.current.Reader, err = sqlrows.NewReader(rows, e.db.Vendor, e.out.options)
		case rows != nil:
			err, e.current = e.db.fault(errors.Join(rows.Err(), rows.Close())), result{}
		case len(e.waiting) == 0:
			return false, nil
		default:
			e.current, err = e.db.query(e.out.options, nil, e.waiting[0].text, e.waiting[0].args...)
			e.waiting = e.waiting[1:]
		}
		if err != nil {
			return false, err
		}
		if e.current.rows != nil && len(e.current.Columns) > 0 {
			e.results, e.pieces = e.results+1, 0
			return true, nil
		}
	}
}

func (e *execution) emit(ctx context.Context, s component.Session) error {
	start, event := time.Now(), component.Receive
	var f component.FlowFile
	if e.input == nil {
		f = s.Create()
	} else {
		f, event = s.Child(e.input), component.Fetch
	}
	count, err := e.out.write(ctx, e.db, f, e.current.Reader)
	if err != nil {
		return err
	}
	if e.input != nil {
		f.Set(inputAttribute, e.input.UUID())
	}
	executing, fetching := e.took.Milliseconds(), time.Since(start).Milliseconds()
	f.Set(rowCountAttribute, strconv.FormatInt(count, 10))
	f.Set(resultIndexAttribute, strconv.Itoa(e.results-1))
	f.Set(executionTimeAttribute, strconv.FormatInt(executing, 10))
	f.Set(fetchTimeAttribute, strconv.FormatInt(fetching, 10))
	f.Set(durationAttribute, strconv.FormatInt(executing+fetching, 10))
	f.Report(component.Event{Type: event, URI: e.db.URI, Details: fmt.Sprintf("Retrieved %d rows", count)})
	e.pieces++
	return e.out.send(s, f, e.success)
}

func (e *execution) end(ctx context.Context, s component.Session) error {
	if err := errors.Join(e.out.release(s, e.success, nil), e.reportNoResult(ctx, s)); err != nil {
		return err
	}
	finish := func() error {
		defer e.close()
		if err := e.runAll(e.after.Name(), e.post); err != nil {
			return err
		}
		return e.db.commit()
	}
	// These may remove or mark what was read, so the only copy must be safe first. An input
	// must know of their failure, and would hold its connection for a whole batch.
	if e.input == nil && e.results > 0 && (e.post != "" || e.db.tx != nil) {
		s.AfterCommit(finish)
		s.OnRollback(e.close)
		return nil
	}
	return finish()
}

// reportNoResult gives a statement that has no result a FlowFile too: its input, if there is one.
func (e *execution) reportNoResult(ctx context.Context, s component.Session) error {
	if e.results > 0 || e.input != nil && e.content != nil && e.content.Get() == keepContent {
		return nil
	}
	f := e.input
	if f == nil {
		f = s.Create()
	}
	if _, err := e.out.write(ctx, e.db, f, nil); err != nil {
		return err
	}
	if f.Set(rowCountAttribute, "0"); e.input != nil {
		return nil
	}
	return s.Transfer(f, e.success)
}
