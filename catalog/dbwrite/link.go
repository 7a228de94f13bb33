package dbwrite

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
)

// link is a connection on loan, and the transaction that may be open on it.
type link struct {
	service.Connection
	tx *sql.Tx
	// limit is how long one statement may take, or zero.
	limit time.Duration
}

// runner is a connection or a transaction.
type runner interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

func connect(ctx context.Context, pool service.ConnectionPool, attributes expression.Attributes, limit time.Duration) (*link, error) {
	conn, err := pool.Connect(ctx, attributes)
	switch {
	case errors.Is(err, service.ErrNoDatabase):
		return nil, err
	case err != nil:
		return nil, passing{error: err, unreachable: true}
	}
	return &link{Connection: conn, limit: limit}, nil
}

// close gives the connection back, without what has not been committed.
func (l *link) close() {
	l.rollback()
	_ = l.Close() // nothing is lost with it
}

func (l *link) runner() runner {
	if l.tx != nil {
		return l.tx
	}
	return l.Conn
}

// judge marks an error of the driver that may pass.
func (l *link) judge(err error) error {
	if err != nil && l.Passing(err) {
		return passing{error: err}
	}
	return err
}

// call runs one exchange with the database, within the limit.
func (l *link) call(ctx context.Context, exchange func(ctx context.Context) error) error {
	if l.limit <= 0 {
		return l.judge(exchange(ctx))
	}
	ctx, cancel := context.WithTimeout(ctx, l.limit)
	defer cancel()
	err := exchange(ctx)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return passing{error: fmt.Errorf("the statement took more than %v: %w", l.limit, err)}
	}
	return l.judge(err)
}

func (l *link) exec(ctx context.Context, statement string, args ...any) error {
	return l.call(ctx, func(ctx context.Context) error {
		_, err := l.runner().ExecContext(ctx, statement, args...)
		return err
	})
}

// begin opens a transaction, unless one is open.
func (l *link) begin(ctx context.Context) (err error) {
	if l.tx != nil {
		return nil
	}
	var options sql.TxOptions
	if l.Vendor == service.SQLite {
		// This waits for the lock at the start. One that has read first could only fail.
		options.Isolation = sql.LevelSerializable
	}
	if l.tx, err = l.BeginTx(ctx, &options); err != nil {
		return passing{error: err}
	}
	return nil
}

func (l *link) commit() error {
	tx := l.tx
	if l.tx = nil; tx == nil {
		return nil
	}
	return l.judge(tx.Commit())
}

func (l *link) rollback() {
	if l.tx != nil {
		_ = l.tx.Rollback() // a connection that is lost rolls back by itself
		l.tx = nil
	}
}

// prepares reports whether the driver can prepare a statement. ClickHouse's takes that for the start of a bulk insert.
func (l *link) prepares() bool { return l.Vendor != service.ClickHouse }

// direct runs an exchange with PostgreSQL that database/sql has no call for.
func (l *link) direct(ctx context.Context, exchange func(ctx context.Context, conn *pgconn.PgConn) error) error {
	return l.call(ctx, func(ctx context.Context) (err error) {
		// Raw would close the connection on some errors, and for that wait for the open transaction.
		lost := l.Raw(func(driver any) error {
			err = exchange(ctx, driver.(*stdlib.Conn).Conn().PgConn())
			return nil
		})
		return cmp.Or(lost, err)
	})
}
