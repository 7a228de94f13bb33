package dbwrite

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"runnel.example/runnel/catalog/internal/sqlbind"
	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordpath"
)

// errNotTogether has FlowFiles written one by one, before any has been written.
var errNotTogether = errors.New("a rollback might not undo what is written to the table")

// write commits some FlowFiles of one order, and routes them to success, or else returns an error.
func (p *recordPutter) write(ctx context.Context, o order, parcels []*component.Parcel) error {
	l, err := connect(ctx, p.pool.Get(), parcels[0], p.limit.Get())
	if err != nil {
		return err
	}
	defer l.close()
	if !p.autoCommit.Get() {
		if err := l.begin(ctx); err != nil {
			return err
		}
	}
	if err := runScript(ctx, l, p.before.Name(), o.before); err != nil {
		return err
	}
	counted := &tally{batchSize: o.batchSize, rows: map[string]int64{}}
	if o.kind == rawSQL {
		err = p.runFields(ctx, l, o, parcels[0], counted)
	} else {
		err = p.load(ctx, l, o, parcels, counted)
	}
	if err == nil && p.autoCommit.Get() {
		err = l.commit()
	}
	if err == nil {
		err = runScript(ctx, l, p.after.Name(), o.after)
	}
	if err == nil {
		err = withDetail(l.commit())
	}
	if err != nil {
		return err
	}
	counted.report(parcels[0].Session())
	for _, parcel := range parcels {
		parcel.Route = p.success
		parcel.Report(component.Event{Type: component.Send, URI: l.URI})
	}
	return nil
}

func runScript(ctx context.Context, l *link, property, script string) error {
	for i, statement := range sqlbind.Split(l.Vendor, script) {
		if err := l.exec(ctx, statement); err != nil {
			return fmt.Errorf("statement %d of %s: %w", i+1, property, err)
		}
	}
	return nil
}

// each visits the records of a FlowFile, with their numbers.
func (p *recordPutter) each(ctx context.Context, f component.FlowFile, visit func(r *record.Record, number int64) error) error {
	records, err := p.reader.Get().NewReader(ctx, f, record.ReadOptions{})
	if err != nil {
		return err
	}
	defer records.Close()
	_, err = eachRecord(ctx, records, visit)
	return err
}

func eachRecord(ctx context.Context, records record.Reader, visit func(r *record.Record, number int64) error) (count int64, err error) {
	err = record.Each(ctx, records, func(batch []record.Record) error {
		for i := range batch {
			count++
			if err := visit(&batch[i], count); err != nil {
				return err
			}
		}
		return nil
	})
	return count, err
}

// runFields runs the SQL that a FlowFile's records hold.
func (p *recordPutter) runFields(ctx context.Context, l *link, o order, f component.FlowFile, counted *tally) error {
	if o.sqlField == "" {
		return fmt.Errorf("the statement type is SQL, and %s is not set", p.sqlField.Name())
	}
	count := 0
	err := p.each(ctx, f, func(r *record.Record, number int64) error {
		text := r.Get(o.sqlField).Text()
		if strings.TrimSpace(text) == "" {
			return unfit(number, o.sqlField, errors.New("it has no SQL"))
		}
		statements := []string{text}
		if p.multiple.Get() {
			statements = sqlbind.Split(l.Vendor, text)
		}
		for _, statement := range statements {
			if err := l.exec(ctx, statement); err != nil {
				return inRecords(number, number, withDetail(err))
			}
			count++
		}
		return nil
	})
	if count > 1 && o.batchSize != 1 {
		counted.run(rawSQL, int64(count))
	}
	return err
}

func (p *recordPutter) load(ctx context.Context, l *link, o order, parcels []*component.Parcel, counted *tally) (err error) {
	if err := l.begin(ctx); err != nil {
		return err
	}
	to := &loader{link: l, planner: &p.planner, cache: p.tables, key: o.table}
	defer func() { to.close(err == nil || errors.Is(err, errNotTogether)) }()
	if err := to.open(ctx, o.terms); err != nil {
		return err
	}
	if len(parcels) > 1 && !to.table.Plain {
		return errNotTogether
	}
	var paths recordpath.Evaluator
	for _, parcel := range parcels {
		kind, run := o.kind, int64(0)
		err := p.each(ctx, parcel, func(r *record.Record, number int64) error {
			if !o.mixed && !p.dataPath.IsSet() {
				run++
				return to.put(ctx, kind, r, number)
			}
			own, data, err := p.selectIn(&paths, r, o.kind)
			if err != nil {
				return &record.Malformed{Record: number, Err: err}
			}
			if own != kind {
				counted.run(kind, run)
				kind, run = own, 0
			}
			for _, nested := range data {
				if err := to.put(ctx, kind, nested, number); err != nil {
					return err
				}
			}
			run += int64(len(data))
			return nil
		})
		if err != nil {
			return err
		}
		counted.run(kind, run)
	}
	return to.sender.flush(ctx)
}

// selectIn returns a record's statement type, given the FlowFile's, and the records to write.
func (p *recordPutter) selectIn(paths *recordpath.Evaluator, r *record.Record, kind string) (string, []*record.Record, error) {
	paths.Reset()
	if p.kindPath.IsSet() {
		fields, err := paths.Select(p.kindPath.Get(), r)
		if err == nil {
			kind, err = kindOf(fields)
		}
		if err != nil {
			return "", nil, fmt.Errorf("%s: %w", p.kindPath.Name(), err)
		}
	}
	if !p.dataPath.IsSet() {
		return kind, []*record.Record{r}, nil
	}
	fields, err := paths.Select(p.dataPath.Get(), r)
	if err != nil {
		return "", nil, fmt.Errorf("%s: %w", p.dataPath.Name(), err)
	}
	if len(fields) == 0 {
		return "", nil, fmt.Errorf("%s selects nothing", p.dataPath.Name())
	}
	data := make([]*record.Record, len(fields))
	for i, field := range fields {
		if data[i] = field.Value.Record(); data[i] == nil {
			return "", nil, fmt.Errorf("%s selects %s, which is not a record", p.dataPath.Name(), field.Location())
		}
	}
	return kind, data, nil
}

func kindOf(fields []*recordpath.Field) (string, error) {
	if len(fields) == 0 {
		return "", errors.New("it selects nothing")
	}
	for _, other := range fields[1:] {
		if !other.Value.Equal(fields[0].Value) {
			return "", errors.New("it selects values that differ")
		}
	}
	switch text := strings.ToUpper(fields[0].Value.Text()); text {
	case insert, update, upsert, remove:
		return text, nil
	case "C", "R":
		return insert, nil
	case "U":
		return update, nil
	case "D":
		return remove, nil
	}
	return "", fmt.Errorf("%.100q is none of INSERT, UPDATE, UPSERT, DELETE, c, r, u and d", fields[0].Value.String())
}

// tally has NiFi's counters, for which a batch is up to Maximum Batch Size rows of one FlowFile and one statement.
type tally struct {
	batchSize int
	batches   int64
	rows      map[string]int64
}

// run counts rows that follow one another with one type of statement.
func (t *tally) run(kind string, rows int64) {
	if rows == 0 {
		return
	}
	if t.batches++; t.batchSize > 0 {
		t.batches += (rows - 1) / int64(t.batchSize)
	}
	if kind != rawSQL {
		t.rows[kind] += rows
	}
}

func (t *tally) report(s component.Session) {
	for kind, rows := range t.rows {
		s.Count(kind+" updates performed", rows)
	}
	if t.batches > 0 {
		s.Count("Batches Executed", t.batches)
	}
}
