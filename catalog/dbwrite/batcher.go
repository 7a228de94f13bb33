package dbwrite

import (
	"context"
	"database/sql"
	"fmt"

	"runnel.example/runnel/catalog/internal/sqltable"
	"runnel.example/runnel/record"
)

const (
	// statementBytes ends a statement of many rows well below MySQL's smallest default packet.
	statementBytes = 1 << 20
	maxPrepared    = 16
)

// batcher is a sender for any driver. It puts many rows in one statement where that is the same.
type batcher struct {
	*link
	batchSize int

	statement   *sqltable.Statement
	args        []any
	rows, size  int
	first, last int64
	prepared    map[shape]*sql.Stmt
}

type shape struct {
	text string
	rows int
}

func (b *batcher) full() bool { return b.rows == b.statement.MaxRows || b.rows == b.batchSize }

func (b *batcher) add(ctx context.Context, s *sqltable.Statement, row []record.Value, number int64) error {
	size := 0
	for _, v := range row {
		size += len(v.Text()) + 16
	}
	if b.rows > 0 && (s.Text != b.statement.Text || b.size+size > statementBytes) {
		if err := b.flush(ctx); err != nil {
			return err
		}
	}
	if b.rows == 0 {
		b.statement, b.first = s, number
	}
	for _, place := range s.Args {
		arg, err := s.Columns[place].Bind(row[place])
		if err != nil {
			return unfit(number, s.Columns[place].Name, err)
		}
		b.args = append(b.args, arg)
	}
	if b.rows, b.size, b.last = b.rows+1, b.size+size, number; b.full() {
		return b.flush(ctx)
	}
	return nil
}

func (b *batcher) flush(ctx context.Context) error {
	if b.rows == 0 {
		return nil
	}
	err := b.send(ctx)
	b.args, b.rows, b.size = b.args[:0], 0, 0
	return inRecords(b.first, b.last, err)
}

// send prepares a statement only when it comes a second time, as that costs a round trip.
func (b *batcher) send(ctx context.Context) error {
	key := shape{b.statement.Text, b.rows}
	prepared, seen := b.prepared[key]
	if !seen || !b.prepares() {
		if b.prepared == nil || len(b.prepared) == maxPrepared {
			b.close()
			b.prepared = map[shape]*sql.Stmt{}
		}
		b.prepared[key] = nil
		return b.exec(ctx, b.statement.ForRows(b.rows), b.args...)
	}
	return b.call(ctx, func(ctx context.Context) (err error) {
		if prepared == nil {
			if prepared, err = b.tx.PrepareContext(ctx, b.statement.ForRows(b.rows)); err != nil {
				return err
			}
			b.prepared[key] = prepared
		}
		_, err = prepared.ExecContext(ctx, b.args...)
		return err
	})
}

func (b *batcher) close() {
	for _, prepared := range b.prepared {
		if prepared != nil {
			_ = prepared.Close() // it goes with its connection at the latest
		}
	}
}

// inRecords says which records the database has refused.
func inRecords(first, last int64, err error) error {
	switch {
	case err == nil || isPassing(err):
		return err
	case first == last:
		return fmt.Errorf("record %d: %w", first, err)
	}
	return fmt.Errorf("one of the records %d to %d: %w", first, last, err)
}
