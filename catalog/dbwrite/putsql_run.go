package dbwrite

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-sql-driver/mysql"
	"github.com/jackc/pgx/v5/pgconn"

	"runnel.example/runnel/catalog/internal/fragment"
	"runnel.example/runnel/catalog/internal/sqlbind"
	"runnel.example/runnel/catalog/internal/sqlrows"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
)

// sqlRun runs PutSQL's jobs on one connection.
type sqlRun struct {
	*link
	keys, transacts bool
}

// run settles at least the first of some jobs that may share a transaction, and returns those that it has.
func (r *sqlRun) run(ctx context.Context, jobs []*job) []*job {
	if jobs[0].err != nil {
		return jobs[:1]
	}
	if !r.transacts {
		_, jobs[0].err = r.execute(ctx, jobs[:1])
		return jobs[:1]
	}
	good, err := 0, r.begin(ctx)
	if err == nil {
		good, err = r.execute(ctx, jobs)
	}
	if err == nil {
		err = withDetail(r.commit())
	}
	switch {
	case err == nil:
		return jobs
	case isPassing(err) || good == 0 || len(jobs) == 1:
		if r.rollback(); !isPassing(err) {
			jobs = jobs[:1]
		}
		failAll(jobs, err)
		return jobs
	case good == len(jobs): // the commit was refused, which tells of no one statement
		return r.runEach(ctx, jobs)
	case r.Vendor == service.MySQL || r.Vendor == service.Oracle:
		// These undo only the statement that failed, and cannot undo all kinds of those before it.
		if lost := r.commit(); lost != nil {
			failAll(jobs[:good], lost)
			return jobs[:good]
		}
		jobs[good].err = err
		return jobs[:good+1]
	}
	r.rollback()
	return r.run(ctx, jobs[:good])
}

// runEach gives each job a transaction, up to the first that fails.
func (r *sqlRun) runEach(ctx context.Context, jobs []*job) []*job {
	for i := range jobs {
		if r.run(ctx, jobs[i:i+1]); jobs[i].err != nil {
			return jobs[:i+1]
		}
	}
	return jobs
}

// execute returns how many jobs had run when one failed. There is one job, or each has one statement.
func (r *sqlRun) execute(ctx context.Context, jobs []*job) (good int, err error) {
	var statements []*bound
	for _, j := range jobs {
		for i := range j.statements {
			statements = append(statements, &j.statements[i])
		}
	}
	for done := 0; done < len(statements); {
		alike := 1
		for rest := statements[done:]; alike < len(rest) && rest[alike].text == rest[0].text && len(rest[0].args) > 0 && !r.keys; {
			alike++
		}
		ran, err := r.executeAlike(ctx, statements[done:done+alike])
		if done += ran; err == nil {
			continue
		}
		if err = withDetail(err); len(jobs[0].parcels) == 1 {
			return done, err
		}
		return 0, fmt.Errorf("the statement with %s %s: %w", fragment.Index, jobs[0].parcels[done].Get(fragment.Index), err)
	}
	return len(jobs), nil
}

// executeAlike runs statements that differ only in their values, and returns how many succeeded.
func (r *sqlRun) executeAlike(ctx context.Context, statements []*bound) (ran int, err error) {
	switch first := statements[0]; {
	case len(statements) == 1 || !r.prepares():
		if r.keys {
			err = r.judge(r.executeForKey(ctx, first))
		} else {
			err = r.exec(ctx, first.text, first.args...)
		}
		if err != nil {
			return 0, err
		}
		return 1, nil
	case r.Vendor == service.PostgreSQL:
		err = r.direct(ctx, func(ctx context.Context, conn *pgconn.PgConn) (err error) {
			ran, err = pipe(ctx, conn, statements[:min(len(statements), maxPiped)])
			return err
		})
		return ran, err
	}
	prepared, err := r.tx.PrepareContext(ctx, statements[0].text)
	if err != nil {
		return 0, r.judge(err)
	}
	defer prepared.Close()
	for i, b := range statements {
		if _, err := prepared.ExecContext(ctx, b.args...); err != nil {
			return i, r.judge(err)
		}
	}
	return len(statements), nil
}

const maxPiped = 1000

// pipe sends statements of one text without waiting for each.
func pipe(ctx context.Context, conn *pgconn.PgConn, statements []*bound) (ran int, err error) {
	batch, values := new(pgconn.Batch), make([][]byte, len(statements[0].args))
	for i, b := range statements {
		for n, arg := range b.args {
			if values[n] = nil; arg != nil {
				values[n] = []byte(arg.(string))
			}
		}
		if i == 0 {
			batch.ExecParams(b.text, values, nil, nil, nil)
		} else {
			batch.ExecPrepared("", values, nil, nil)
		}
	}
	ran, err = execBatch(ctx, conn, batch)
	if err != nil {
		ran = min(ran, len(statements)-1)
	}
	return ran, err
}

func (r *sqlRun) executeForKey(ctx context.Context, b *bound) error {
	words := bareWords(b.text)
	startsWith := func(verbs ...string) bool { return len(words) > 0 && slices.Contains(verbs, words[0]) }
	inserts, text := startsWith("INSERT", "REPLACE"), strings.TrimRight(b.text, "; \t\r\n")
	switch single := len(sqlbind.Split(r.Vendor, text)) == 1; {
	case r.Vendor == service.Oracle && inserts:
		return errors.New("generated keys cannot be obtained from Oracle")
	case r.Vendor == service.SQLServer && inserts:
		return r.queryKey(ctx, b, text+"\n; SELECT SCOPE_IDENTITY()")
	case r.Vendor == service.PostgreSQL && single && slices.Contains(words, "RETURNING"):
		return r.queryKey(ctx, b, text)
	case r.Vendor == service.PostgreSQL && single && startsWith("INSERT", "UPDATE", "DELETE"):
		return r.queryKey(ctx, b, text+"\nRETURNING *")
	}
	result, err := r.runner().ExecContext(ctx, b.text, b.args...)
	if err != nil || !inserts {
		return err
	}
	// SQLite keeps the key of an earlier row if this statement added none.
	rows, _ := result.RowsAffected()
	if id, _ := result.LastInsertId(); id != 0 && rows > 0 { // both are 0 where a driver cannot tell
		b.key = new(strconv.FormatInt(id, 10))
	}
	return nil
}

var token = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/|(\w+)`) })

// bareWords returns a statement's words outside quotes and comments, in upper case.
func bareWords(text string) (words []string) {
	for _, match := range token().FindAllStringSubmatch(text, -1) {
		if match[1] != "" {
			words = append(words, strings.ToUpper(match[1]))
		}
	}
	return words
}

// queryKey takes the first value of a statement's result.
func (r *sqlRun) queryKey(ctx context.Context, b *bound, text string) error {
	rows, err := sqlrows.Query(ctx, r.runner(), r.Vendor, sqlrows.Options{}, text, b.args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	b.key = nil
	first := true
	return record.Each(ctx, rows, func(batch []record.Record) error {
		if value := batch[0].Values[0]; first && !value.IsNull() {
			b.key = new(sqlrows.Text(value))
		}
		first = false
		return nil
	})
}

// errorCodes returns what a database's error has of a SQLSTATE and a number.
func errorCodes(err error) (state string, code int) {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Code, 0
	}
	if refusal, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return strings.Trim(string(refusal.SQLState[:]), "\x00"), int(refusal.Number)
	}
	type numbered interface {
		error
		SQLErrorNumber() int32
	}
	if refusal, ok := errors.AsType[numbered](err); ok {
		return "", int(refusal.SQLErrorNumber())
	}
	return "", 0
}
