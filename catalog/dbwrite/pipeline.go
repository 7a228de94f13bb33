package dbwrite

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"runnel.example/runnel/catalog/internal/sqlbind"
	"runnel.example/runnel/catalog/internal/sqltable"
	"runnel.example/runnel/record"
)

// loadBytes is the most that is sent to PostgreSQL before its answer is read.
const loadBytes = 2 << 20

// pipeline is the sender for PostgreSQL. It sends a load of rows as one COPY, or else as
// statements that do not wait for one another. The next load is filled while the server works.
// Both ways give the server the same text for a value.
type pipeline struct {
	*link
	batchSize int
	mayCopy   bool

	filling, sent load
	// done has the outcome of sent. It is nil while nothing is on its way.
	done   chan error
	values [][]byte
}

// load is rows that are sent at once.
type load struct {
	// statement is that of the last row. If there is no batch, text is the input of its COPY.
	statement *sqltable.Statement
	batch     *pgconn.Batch
	text      []byte
	size      int
	numbers   []int64
}

func (p *pipeline) add(ctx context.Context, s *sqltable.Statement, row []record.Value, number int64) (err error) {
	l, copying := &p.filling, p.mayCopy && s.Copy != ""
	changed := l.statement != s && (l.statement == nil || l.statement.Text != s.Text)
	if len(l.numbers) > 0 && (copying != (l.batch == nil) || copying && changed) {
		if err := p.launch(ctx); err != nil {
			return err
		}
	}
	if copying {
		err = l.addLine(s, row, number)
	} else {
		err = p.addStatement(s, row, number, changed)
	}
	l.statement, l.numbers = s, append(l.numbers, number)
	if err == nil && (l.size >= loadBytes || !copying && len(l.numbers) == p.batchSize) {
		return p.launch(ctx)
	}
	return err
}

func (l *load) addLine(s *sqltable.Statement, row []record.Value, number int64) (err error) {
	text := l.text
	for i, v := range row {
		switch start := len(text); {
		case v.IsNull():
			text = append(text, `\N`...)
		case v.Kind().IsText():
			text = appendEscaped(text, v.Text())
		default:
			if text, err = sqlbind.AppendPostgres(text, v); err != nil {
				return unfit(number, s.Columns[i].Name, err)
			}
			if v.Kind() >= record.KindBytes {
				text = appendEscaped(text[:start], string(text[start:]))
			}
		}
		text = append(text, '\t')
	}
	text[len(text)-1] = '\n'
	l.text, l.size = text, len(text)
	return nil
}

// escapes has the letter that follows the backslash, for the bytes that mean something to COPY.
var escapes = [256]byte{'\\': '\\', '\t': 't', '\n': 'n', '\r': 'r'}

func appendEscaped(dst []byte, text string) []byte {
	done := 0
	for i := range len(text) {
		if letter := escapes[text[i]]; letter != 0 {
			dst, done = append(append(dst, text[done:i]...), '\\', letter), i+1
		}
	}
	return append(dst, text[done:]...)
}

func (p *pipeline) addStatement(s *sqltable.Statement, row []record.Value, number int64, changed bool) (err error) {
	l := &p.filling
	// An empty value must not be a nil one, which is null.
	l.text, p.values = slices.Grow(l.text[:0], 1), p.values[:0]
	for _, place := range s.Args {
		var value []byte
		if start := len(l.text); !row[place].IsNull() {
			if l.text, err = sqlbind.AppendPostgres(l.text, row[place]); err != nil {
				return unfit(number, s.Columns[place].Name, err)
			}
			value = l.text[start:]
		}
		p.values = append(p.values, value)
	}
	if l.batch == nil {
		l.batch, changed = new(pgconn.Batch), true
	}
	// The unnamed statement leaves nothing behind, which suits a pooler and a table that changes.
	if changed {
		l.batch.ExecParams(s.Text, p.values, nil, nil, nil)
		l.size += len(s.Text)
	} else {
		l.batch.ExecPrepared("", p.values, nil, nil)
	}
	const framing = 32
	l.size += len(l.text) + 4*len(p.values) + framing
	return nil
}

// launch sends what has been filled, once the load before it has been taken.
func (p *pipeline) launch(ctx context.Context) error {
	if err := p.await(); err != nil || len(p.filling.numbers) == 0 {
		return err
	}
	p.sent, p.filling = p.filling, load{text: p.sent.text[:0], numbers: p.sent.numbers[:0]}
	done := make(chan error, 1)
	p.done = done
	go func() { done <- p.send(ctx, &p.sent) }()
	return nil
}

func (p *pipeline) send(ctx context.Context, l *load) error {
	refused := -1
	err := p.direct(ctx, func(ctx context.Context, conn *pgconn.PgConn) (err error) {
		if l.batch == nil {
			_, err = conn.CopyFrom(ctx, bytes.NewReader(l.text), l.statement.Copy)
			refused = copyLine(err) - 1
			return err
		}
		refused, err = execBatch(ctx, conn, l.batch)
		return err
	})
	if err = withDetail(err); refused < 0 || refused >= len(l.numbers) {
		return inRecords(l.numbers[0], l.numbers[len(l.numbers)-1], err)
	}
	return inRecords(l.numbers[refused], l.numbers[refused], err)
}

// execBatch returns how many of a batch's statements ran before one failed.
func execBatch(ctx context.Context, conn *pgconn.PgConn, batch *pgconn.Batch) (ran int, err error) {
	results := conn.ExecBatch(ctx, batch)
	for ; results.NextResult(); ran++ {
		if _, err := results.ResultReader().Close(); err != nil {
			break
		}
	}
	return ran, results.Close()
}

// copyLine returns the line of its input at which a COPY failed, or 0 if the server does not say so in English.
func copyLine(err error) (line int) {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		_, rest, _ := strings.Cut(refusal.Where, ", line ")
		_, _ = fmt.Sscanf(rest, "%d", &line) // see above
	}
	return line
}

// withDetail adds what PostgreSQL says beside its message, such as the key that is there already.
func withDetail(err error) error {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Detail != "" {
		return fmt.Errorf("%w: %.300s", err, refusal.Detail)
	}
	return err
}

func (p *pipeline) await() error {
	done := p.done
	if p.done = nil; done == nil {
		return nil
	}
	return <-done
}

func (p *pipeline) flush(ctx context.Context) error {
	if err := p.launch(ctx); err != nil {
		return err
	}
	return p.await()
}

func (p *pipeline) close() { _ = p.await() } // only after another error is there anything to wait for
