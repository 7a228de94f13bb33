package dbwrite

import (
	"context"
	"slices"

	"runnel.example/runnel/catalog/internal/sqltable"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/lru"
)

// tableKey names a table among those of all databases.
type tableKey struct {
	database, uri string
	name          sqltable.Name
}

// loader writes records to one table, in the transaction that is open on its link.
type loader struct {
	*link
	planner *planner
	cache   *lru.Cache[tableKey, *table] // may be nil
	key     tableKey

	table *table
	// fresh says that the table's definition is not from the cache.
	fresh  bool
	sender sender
	terms  terms
	plans  lru.Memo[planKey, planned]
	row    []record.Value
}

// terms are the settings that may differ between FlowFiles.
type terms struct {
	keys   keyLists
	binary sqltable.BinaryFormat
	// batchSize is the most rows to send at once, or 0.
	batchSize int
	// mixed says that records choose their own statements.
	mixed bool
}

type planKey struct {
	schema *record.Schema
	kind   string
}

type planned struct {
	plan *plan
	err  error
}

// sender gathers rows, and sends them in the order that they came in. An error may be for an earlier row.
type sender interface {
	// add keeps nothing of the row. number is its record's, for messages.
	add(ctx context.Context, s *sqltable.Statement, row []record.Value, number int64) error
	// flush returns once the database has taken all.
	flush(ctx context.Context) error
	// close drops what has not been sent, and leaves the connection idle.
	close()
}

// open finds the table. Call close afterwards, whatever it returns.
func (l *loader) open(ctx context.Context, terms terms) error {
	l.terms, l.key.uri = terms, l.URI
	if l.Vendor == service.PostgreSQL {
		l.sender = &pipeline{link: l.link, batchSize: terms.batchSize, mayCopy: !terms.mixed && terms.batchSize != 1}
	} else {
		l.sender = &batcher{link: l.link, batchSize: terms.batchSize}
	}
	if l.cache != nil {
		if l.table, _ = l.cache.Get(l.key); l.table != nil {
			return nil
		}
	}
	return l.describe(ctx)
}

// close is told whether all went well. If not, the table may have changed.
func (l *loader) close(succeeded bool) {
	l.sender.close()
	if !succeeded && l.cache != nil && l.table != nil {
		l.cache.Put(l.key, nil, 0)
	}
}

func (l *loader) describe(ctx context.Context) error {
	return l.call(ctx, func(ctx context.Context) error {
		described, err := sqltable.Describe(ctx, l.runner(), l.Vendor, l.key.name, l.planner.exactName.Get())
		if err != nil {
			return err
		}
		if l.table, err = l.planner.translator.index(described); err == nil && l.cache != nil {
			l.cache.Put(l.key, l.table, 0)
		}
		l.fresh = true
		return err
	})
}

func (l *loader) plan(ctx context.Context, key planKey) (*plan, error) {
	matched, err := l.table.match(fieldNames(key.schema))
	// A column may have been added for the field, whose values would otherwise be dropped.
	if err == nil && !l.fresh && slices.Contains(matched, nil) {
		if err := l.sender.flush(ctx); err != nil {
			return nil, err
		}
		if err := l.describe(ctx); err != nil {
			return nil, err
		}
		return l.plan(ctx, key)
	}
	if err != nil {
		return nil, err
	}
	return l.planner.plan(l.table, key.schema, matched, key.kind, l.terms.keys)
}

func (l *loader) put(ctx context.Context, kind string, r *record.Record, number int64) error {
	p := l.plans.Get(planKey{r.Schema, kind}, func(key planKey) (p planned) {
		p.plan, p.err = l.plan(ctx, key)
		return p
	})
	if p.err != nil {
		return p.err
	}
	l.row = l.row[:0]
	for i, place := range p.plan.fields {
		v := r.Values[place]
		if v.Kind() == record.KindMissing {
			v = r.Schema.Fields[place].Default
		}
		v, err := p.plan.Columns[i].Fit(v, l.terms.binary)
		if err != nil {
			return unfit(number, r.Schema.Fields[place].Name, err)
		}
		l.row = append(l.row, v)
	}
	return l.sender.add(ctx, p.plan.Statement, l.row, number)
}

func unfit(number int64, name string, err error) error {
	return &record.Malformed{Record: number, Err: record.InField(name, err)}
}
