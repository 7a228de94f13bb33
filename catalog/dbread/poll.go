package dbread

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"runnel.example/runnel/catalog/internal/sqlrows"
	"runnel.example/runnel/catalog/internal/sqltable"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
)

// poll is one run of QueryDatabaseTable or QueryDatabaseTableRecord.
type poll struct {
	*queryTable
	table   *table
	db      *database
	out     *output
	result  result
	started time.Time

	// window is nil if no column is tracked. keys are the primary key's columns, as SQL.
	window *window
	keys   []string
	// ordered is whether rows come in order of the first tracked column, so that the run can end anywhere.
	ordered bool
	// nullable is whether that column may have nulls.
	nullable bool
	// unsaved counts the rows since the state was last stored.
	unsaved int
}

func (p *poll) close() {
	if p.db != nil {
		p.db.close()
	}
}

func (p *poll) step(ctx context.Context, s component.Session) (done bool, err error) {
	state := s.State(component.Cluster)
	if p.db == nil {
		if err := p.open(ctx, state); err != nil {
			return false, err
		}
	}
	defer p.db.follow(ctx)()
	for p.result.More() && !p.isCut() {
		f := s.Create()
		count, err := p.out.write(ctx, p.db, f, p.result.Reader)
		if err != nil {
			return false, err
		}
		f.Set(tableAttribute, p.table.name)
		f.Set(tableRowsAttribute, strconv.FormatInt(count, 10))
		f.Report(component.Event{Type: component.Receive, URI: p.db.URI})
		if err := p.out.send(s, f, p.success); err != nil {
			return false, err
		}
		if p.out.batchIsFull() && p.result.More() && !p.isCut() {
			// Storing the window costs as much as reading a tenth of its rows.
			if p.window != nil && p.unsaved >= p.window.size/10 {
				p.save(state, false)
			}
			return false, nil
		}
	}
	defer p.close()
	if err := p.db.fault(p.result.Err()); err != nil {
		return false, err
	}
	if p.out.made == 0 {
		s.Yield()
	}
	if p.window != nil {
		p.save(state, !p.result.More())
	}
	maxima := map[string]string{}
	for _, m := range p.table.marks {
		if !m.max.IsNull() {
			maxima[maxValuePrefix+stateName(m.sql)] = sqlrows.Text(m.max)
		}
	}
	return true, p.out.release(s, p.success, maxima)
}

// isCut reports whether the run has made all the FlowFiles that it may. Until there is a maximum, the next would only start over.
func (p *poll) isCut() bool {
	limit := p.maxFragments.Get()
	return limit > 0 && p.out.made >= limit && (p.window == nil || !p.window.mark.max.IsNull())
}

func (p *poll) windowKey() string { return p.table.marks[0].key + separator + "look-back" }

// save stores how far the run has come. Short of the end, unread rows may still be below the other columns' maxima.
func (p *poll) save(state component.State, atEnd bool) {
	marks := p.table.marks[:1]
	if atEnd {
		marks = p.table.marks
		p.window.age(p.started.Add(-p.lookBack.Get()))
	}
	saveMarks(state, marks)
	setState(state, p.windowKey(), p.window.store(time.Now()))
	if p.unsaved = 0; atEnd && p.window.overflowed {
		p.spec.Log().Warn("so many rows have the highest value that more with that value will not be found; track a column with finer values", "column", marks[0].sql)
	}
}

func (p *poll) open(ctx context.Context, state component.State) (err error) {
	p.started = time.Now()
	if p.table, err = p.eval(nil); err != nil {
		return err
	}
	t := p.table
	if p.out, err = p.format.open(nil, t.name); err != nil {
		return err
	}
	if p.db, err = connect(ctx, p.pool.Get(), nil, t.maxWait); err != nil {
		return err
	}
	defer p.db.follow(ctx)()
	if err := t.load(p.db, state); err != nil {
		return err
	}
	query := t.selecting(t.columns)
	var watch func(*sqlrows.Reader) error
	if len(t.marks) > 0 {
		first, err := p.lookBackFrom(state)
		if err != nil {
			return err
		}
		if query, watch = t.selecting(t.columns, t.above(first)...), p.watch; p.ordered {
			query.OrderBy = t.marks[0].sql
		}
		// Rows that have no value must come before any point at which the run may end.
		if p.ordered && p.nullable && first == "" && slices.Contains([]service.Vendor{service.PostgreSQL, service.Oracle, service.ClickHouse}, p.db.Vendor) {
			query.OrderBy += " NULLS FIRST"
		}
	}
	if level, wanted := p.transaction(); wanted {
		if err := p.db.begin(level); err != nil {
			return err
		}
	}
	p.result, err = p.db.query(p.out.options, watch, query.String())
	return err
}

// lookBackFrom opens the window, and returns the condition on the first tracked column at which to start.
func (p *poll) lookBackFrom(state component.State) (first string, err error) {
	t := p.table
	stored, hasRun := state.Get(p.windowKey())
	if !hasRun && p.strategy.Get() == startAtMaximum && !slices.ContainsFunc(t.marks, func(m *mark) bool { return !m.max.IsNull() }) {
		maxima, err := t.maxima(p.db)
		if err != nil {
			return "", err
		}
		for i, m := range t.marks {
			m.max = maxima[i]
		}
		saveMarks(state, t.marks)
	}
	columns, err := t.definition(p.db)
	if err == nil {
		p.keys, err = p.ifReturned(primaryKey(p.db.Vendor, columns))
	}
	if err != nil {
		return "", err
	}
	m := t.marks[0]
	p.nullable = !slices.ContainsFunc(columns, func(c *sqltable.Column) bool { return c.Name == m.column.Name && !c.Nullable })
	mayEndEarly := p.out.batchSize > 0 || p.maxFragments.Get() > 0
	p.ordered = mayEndEarly || m.isText() // only the database knows which text is highest
	p.window = &window{mark: m, capacity: p.lookBackRows.Get(), keepsTies: mayEndEarly, basis: strings.Join(p.keys, ", ")}
	if p.window.load(stored); p.window.isEmpty() {
		return t.beyondMax(), nil
	}
	late, err := p.window.probe(func(visit func([]record.Value)) error {
		list := strings.Join(append([]string{m.sql}, p.keys...), ", ")
		_, err := p.db.each(t.selecting(list, append(t.above(p.window.fromFloor()), m.is("<=", m.max))...).String(), visit)
		return err
	})
	if late {
		return p.window.fromFloor(), err
	}
	return t.beyondMax(), err
}

// ifReturned returns a key's columns if the query returns all of them.
func (p *poll) ifReturned(keys []string) ([]string, error) {
	if len(keys) == 0 || p.table.columns == "" {
		return keys, nil
	}
	columns, err := p.table.describe(p.db, p.table.columns)
	if slices.ContainsFunc(keys, func(key string) bool { return findColumn(columns, p.db.Vendor, key) < 0 }) {
		return nil, err
	}
	return keys, err
}

// watch has a result's rows pass the window and raise the maxima.
func (p *poll) watch(r *sqlrows.Reader) error {
	var places []int
	for _, m := range p.table.marks {
		if places = append(places, findColumn(r.Columns, p.db.Vendor, m.sql)); slices.Contains(places, -1) {
			return fmt.Errorf("%s is in %s, and so must be among the columns returned", m.sql, p.tracked.Name())
		}
	}
	var identity []int
	if p.keys != nil {
		identity = []int{places[0]}
		for _, key := range p.keys {
			identity = append(identity, findColumn(r.Columns, p.db.Vendor, key))
		}
		if slices.Contains(identity, -1) {
			return fmt.Errorf("the columns of %s changed while it was read", p.table.name)
		}
	}
	first := p.table.marks[0]
	r.Skip = func(row []record.Value) bool { return p.window.wasRead(row[places[0]], row, identity) }
	r.Taken = func(row []record.Value) {
		v := row[places[0]]
		if p.unsaved++; !first.isText() {
			first.raise(v)
		} else if !v.IsNull() && !p.window.late[storedText(v)] {
			first.max = v
		}
		for i, m := range p.table.marks[1:] {
			m.raise(row[places[i+1]])
		}
		p.window.remember(v, row, identity)
	}
	return nil
}
