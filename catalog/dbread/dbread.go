// Package dbread has the processors that read SQL databases. Their connections come from catalog/dbpool.
package dbread

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"runnel.example/runnel/catalog/internal/sqlrows"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
)

// All is the family's components.
var All = []*component.Type{ExecuteSQL, ExecuteSQLRecord, GenerateTableFetch, ListDatabaseTables, QueryDatabaseTable, QueryDatabaseTableRecord}

const (
	standard = "org.apache.nifi.processors.standard."
	tested   = "Tested against PostgreSQL 15, MariaDB 10.11 and SQLite."
)

func declarePool(s *component.Spec) *component.Property[service.ConnectionPool] {
	s.Tags("database", "SQL", "JDBC", "select", "query")
	return component.Prop(s, "Database Connection Pooling Service", service.Database, "The service that connects to the database.")
}

func declareMaxWait(s *component.Spec) *component.Expression[time.Duration] {
	return component.Expr(s, "Max Wait Time", component.Duration, "How long a query may take to give its first rows. 0 is no limit.").Default("0 seconds")
}

// database is a connection, and the transaction on it if there is one.
type database struct {
	service.Connection
	tx      *sql.Tx
	rows    *sql.Rows // the latest result
	maxWait time.Duration
	// ctx outlives the call that connected, since a result may be read over several.
	ctx    context.Context
	cancel context.CancelCauseFunc
}

// unreachable is a fault of the database or the way to it, and not of what was asked.
type unreachable struct{ error }

func (u unreachable) Unwrap() error { return u.error }

func isUnreachable(err error) bool {
	_, is := errors.AsType[unreachable](err)
	return is
}

func connect(ctx context.Context, pool service.ConnectionPool, attributes expression.Attributes, maxWait time.Duration) (*database, error) {
	conn, err := pool.Connect(ctx, attributes)
	if errors.Is(err, service.ErrNoDatabase) {
		return nil, err
	} else if err != nil {
		return nil, unreachable{err}
	}
	d := &database{Connection: conn, maxWait: maxWait}
	d.ctx, d.cancel = context.WithCancelCause(context.WithoutCancel(ctx))
	return d, nil
}

// follow ends the database's work if ctx ends before the returned function is called.
func (d *database) follow(ctx context.Context) func() bool {
	return context.AfterFunc(ctx, func() { d.cancel(ctx.Err()) })
}

// using runs work on a connection of its own.
func using(ctx context.Context, pool service.ConnectionPool, attributes expression.Attributes, maxWait time.Duration, work func(*database) error) error {
	d, err := connect(ctx, pool, attributes, maxWait)
	if err != nil {
		return err
	}
	defer d.close()
	defer d.follow(ctx)()
	return work(d)
}

// close abandons any open result and transaction.
func (d *database) close() {
	defer d.cancel(nil)
	if d.rows != nil {
		if _, closed := d.rows.Columns(); closed == nil {
			d.cancel(nil) // this may cost the connection, but closing a result would read it to its end
		}
	}
	if d.tx != nil {
		_ = d.tx.Rollback() // it may have ended, and a connection that fails this is discarded
	}
	_ = d.Close() // likewise
}

func (d *database) begin(isolation sql.IsolationLevel) (err error) {
	switch d.Vendor {
	case service.ClickHouse: // it has no transactions
		return nil
	case service.SQLite: // it has one level
		isolation = sql.LevelDefault
	}
	d.tx, err = d.BeginTx(d.ctx, &sql.TxOptions{Isolation: isolation})
	return d.fault(err)
}

func (d *database) commit() error {
	if d.tx == nil {
		return nil
	}
	return d.fault(d.tx.Commit())
}

// fault marks an error of the connection as unreachable if it is.
func (d *database) fault(err error) error {
	switch {
	case err == nil:
		return nil
	case d.ctx.Err() != nil:
		return unreachable{context.Cause(d.ctx)}
	case d.Passing(err):
		return unreachable{err}
	}
	return err
}

func (d *database) exec(statement string) (err error) {
	if d.tx != nil {
		_, err = d.tx.ExecContext(d.ctx, statement)
	} else {
		_, err = d.ExecContext(d.ctx, statement)
	}
	return d.fault(err)
}

// timed holds work to Max Wait Time.
func (d *database) timed(work func() error) error {
	if d.maxWait > 0 {
		defer time.AfterFunc(d.maxWait, func() { d.cancel(fmt.Errorf("the query took longer than Max Wait Time, %v", d.maxWait)) }).Stop()
	}
	return d.fault(work())
}

// result is a query that has been run.
type result struct {
	rows *sql.Rows
	*sqlrows.Reader
}

// query returns once the first rows have come. prepare, unless it is nil, sees the reader before that.
func (d *database) query(options sqlrows.Options, prepare func(*sqlrows.Reader) error, text string, args ...any) (r result, err error) {
	var queryer sqlrows.Queryer = d.Conn
	if d.tx != nil {
		queryer = d.tx
	}
	err = d.timed(func() (err error) {
		if r.rows, err = queryer.QueryContext(d.ctx, text, args...); err != nil {
			return err
		}
		d.rows = r.rows
		if r.Reader, err = sqlrows.NewReader(r.rows, d.Vendor, options); err == nil && prepare != nil {
			err = prepare(r.Reader)
		}
		if err == nil && !r.More() {
			err = r.Err()
		}
		return err
	})
	return r, err
}

// each visits the rows of a query, with values as the database compares them, and returns its columns.
func (d *database) each(text string, visit func(row []record.Value)) ([]sqlrows.Column, error) {
	r, err := d.query(sqlrows.Options{}, func(r *sqlrows.Reader) error {
		r.Taken = visit
		return nil
	}, text)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return r.Columns, d.fault(record.Each(d.ctx, r, func([]record.Record) error { return nil }))
}

// row returns the first row of a query that always has one.
func (d *database) row(text string) (first []record.Value, err error) {
	_, err = d.each(text, func(row []record.Value) { first = append(first, row...) })
	if err == nil && first == nil {
		err = fmt.Errorf("there is no row in the result of %.200s", text)
	}
	return first, err
}

// failed sends an input to failure, as NiFi does whatever went wrong. If that would discard
// it only because the database is away, it waits in its queue.
func failed(f component.FlowFile, failure *component.Relationship, attribute string, err error) error {
	if isUnreachable(err) && !f.Session().Connected(failure) {
		return component.Retry(err)
	}
	return &component.Failure{Err: err, Attributes: map[string]string{attribute: err.Error()}}
}

func verifyConnection(s *component.Spec, pool *component.Property[service.ConnectionPool]) {
	s.Verify("Connect to the database", func(ctx context.Context, attributes expression.Attributes) (found string, err error) {
		err = using(ctx, pool.Get(), attributes, 0, func(d *database) error {
			found = "Connected to " + d.URI + "."
			return d.PingContext(ctx)
		})
		return found, err
	})
}
