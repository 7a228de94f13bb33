package dbwrite

import (
	"context"
	"time"

	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/catalog/internal/sqltable"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
)

// RecordSink inserts sets of records into a table.
var RecordSink = component.Service("org.apache.nifi.record.sink.db.DatabaseRecordSink",
	"Inserts each set of records into a table, all or none.", declareRecordSink).In("nifi-dbcp-service-nar")

type recordSink struct {
	planner
	pool  *component.Property[service.ConnectionPool]
	name  tableName
	limit *component.Property[time.Duration]
}

func declareRecordSink(s *component.Spec) service.Destination {
	const former = "db-record-sink-"
	s.Tags("db", "jdbc", "database", "record", "sink")
	s.Details(prose.Markdown(`It matches fields, converts values and sends rows as PutDatabaseRecord does for INSERT. The table's definition is read for each set.`, testedWith))
	s.Provides(service.RecordSinkAPI)
	s.Obsolete("record-sink-record-writer", "Record Writer")
	k := &recordSink{pool: declarePool(s, "Database Connection Pooling Service", former+"dcbp-service")}
	k.name = declareTableName(s, "Catalog Name", former)
	k.translator = declareTranslator(s, former+"translate-field-names")
	k.translator.on.Optional()
	k.declareUnmatched(s, former)
	k.declareQuoting(s, former)
	k.limit = declareLimit(s, former)
	s.Verify("Read the table's columns", func(ctx context.Context, attributes expression.Attributes) (string, error) {
		return verifyTable(ctx, k.pool.Get(), k.name, k.exactName.Get(), attributes)
	})
	return k
}

func (k *recordSink) Send(ctx context.Context, records record.Reader, attributes expression.Attributes, _ service.SendOptions) (service.Sent, error) {
	sent, err := k.insert(ctx, records, attributes)
	if isPassing(err) {
		err = component.Retry(err)
	}
	return sent, err
}

func (k *recordSink) insert(ctx context.Context, records record.Reader, attributes expression.Attributes) (sent service.Sent, err error) {
	name, err := k.name.eval(attributes)
	if err != nil {
		return sent, err
	}
	l, err := connect(ctx, k.pool.Get(), attributes, k.limit.Get())
	if err != nil {
		return sent, err
	}
	defer l.close()
	if err := l.begin(ctx); err != nil {
		return sent, err
	}
	to := &loader{link: l, planner: &k.planner, key: tableKey{name: name}}
	defer to.close(true)
	if err := to.open(ctx, terms{binary: sqltable.UTF8}); err != nil {
		return sent, err
	}
	count, err := eachRecord(ctx, records, func(r *record.Record, number int64) error { return to.put(ctx, insert, r, number) })
	if err == nil {
		err = to.sender.flush(ctx)
	}
	if err != nil {
		return sent, err
	}
	return service.Sent{Count: count, URI: l.URI}, l.commit()
}
