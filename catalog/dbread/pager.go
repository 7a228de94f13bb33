package dbread

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"runnel.example/runnel/catalog/internal/sqldialect"
	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
)

const maxPages = 1_000_000

var errTooManyPages = fmt.Errorf("there would be more than %d pages; raise Partition Size", maxPages)

// pager cuts a table's new rows into pages, for one run of GenerateTableFetch.
type pager struct {
	*table
	size               int64
	partition, orderBy string
	delay              time.Duration
	state              component.State

	// first bounds the first tracked column from below, and may be empty. others are the other lower bounds.
	first         string
	others, upper []string
	pages         []page
}

type page struct {
	query, limit, offset string
	where                []string
}

// plan makes the pages, and stores the new maxima.
func (p *pager) plan(d *database) error {
	if err := p.load(d, p.state); err != nil {
		return err
	}
	p.first, p.others = p.beyondMax(), p.above("")
	if len(p.marks) > 0 {
		if found, err := p.advance(d); err != nil || !found && (p.size > 0 || p.first == "") {
			return err
		}
	}
	switch {
	case p.size == 0:
		p.pages = []page{{query: p.within(p.bounded()).String(), where: p.bounded()}}
		return nil
	case p.partition != "":
		return p.byPartition(d)
	case len(p.marks) > 0:
		return p.byRange(d)
	}
	return p.byOffset(d)
}

// advance raises the maxima, sets the upper bounds to them, and reports whether there are new rows.
func (p *pager) advance(d *database) (found bool, err error) {
	conditions := p.above(p.first)
	if p.delay > 0 {
		settled, err := p.settled(d)
		if err != nil {
			return false, err
		}
		conditions = append(conditions, settled)
	}
	maxima, err := p.maxima(d, conditions...)
	if err != nil {
		return false, err
	}
	for i, m := range p.marks {
		if !maxima[i].IsNull() {
			if m.max = maxima[i]; m.isOdd(m.max) {
				return false, fmt.Errorf("the maximum of %s is %s, which no row could follow; leave it out with Additional WHERE Clause", m.sql, m.max)
			}
		}
		if !m.max.IsNull() {
			p.upper = append(p.upper, m.is("<=", m.max))
		}
	}
	saveMarks(p.state, p.marks)
	return !maxima[0].IsNull(), nil
}

// settled returns the condition for values that were reached at least the delay ago, and notes how far they are now.
func (p *pager) settled(d *database) (string, error) {
	m, condition := p.marks[0], "1 = 0"
	key := m.key + separator + "delayed"
	if note, noted := p.state.Get(key); noted {
		stamp, value, _ := strings.Cut(note, " ")
		if seen, err := time.Parse(time.RFC3339Nano, stamp); err == nil && time.Since(seen) < p.delay {
			return condition, nil
		}
		condition = m.is("<=", m.parse(value))
		p.state.Delete(key)
	}
	maxima, err := p.maxima(d, p.above(p.first)...)
	if err == nil && !maxima[0].IsNull() {
		p.state.Set(key, time.Now().UTC().Format(time.RFC3339Nano)+" "+storedText(maxima[0]))
	}
	return condition, err
}

// between returns the conditions for the run's rows, given a lower bound for the first tracked column and the upper bounds.
func (p *pager) between(first string, upper []string) []string {
	lower := slices.DeleteFunc(append([]string{first}, p.others...), func(condition string) bool { return condition == "" })
	if all := slices.Concat(p.selecting("", lower...).Where, upper); len(all) > 0 {
		return all
	}
	return []string{"1=1"}
}

func (p *pager) bounded() []string { return p.between(p.first, p.upper) }

func (p *pager) within(where []string) sqldialect.Select {
	return sqldialect.Select{Columns: p.columns, From: p.from, Where: where}
}

func (p *pager) measuring(list string) sqldialect.Select {
	return sqldialect.Select{Columns: list, From: p.from, Where: p.bounded()}
}

// byRange ends each page at a value of the first tracked column.
func (p *pager) byRange(d *database) error {
	m, from, rows := p.marks[0], p.first, int64(0)
	end := func(at record.Value) {
		where := p.between(from, append([]string{m.is("<=", at)}, p.upper[1:]...))
		query := p.within(where)
		query.OrderBy = p.markList("%s")
		p.pages = append(p.pages, page{query: query.String(), where: where, limit: strconv.FormatInt(max(rows, p.size), 10), offset: "0"})
		from, rows = m.is(">", at), 0
	}
	var last record.Value
	_, err := d.each(fmt.Sprintf("%s GROUP BY %s ORDER BY %[2]s", p.measuring(m.sql+", COUNT(*)"), m.sql), func(row []record.Value) {
		count, _ := whole(row[1]) // a count is one
		if rows > 0 && rows+count > p.size && len(p.pages) < maxPages && !m.isOdd(last) && !last.IsNull() {
			end(last)
		}
		last, rows = row[0], rows+count
	})
	if end(m.max); len(p.pages) > maxPages {
		return errTooManyPages
	}
	return err
}

// byPartition gives each page an equal span of a column's values.
func (p *pager) byPartition(d *database) error {
	row, err := d.row(p.measuring(fmt.Sprintf("MIN(%s), MAX(%[1]s)", p.partition)).String())
	if err != nil || row[0].IsNull() {
		return err
	}
	low, lowIsWhole := whole(row[0])
	high, highIsWhole := whole(row[1])
	if !lowIsWhole || !highIsWhole {
		return fmt.Errorf("%s goes from %.40s to %.40s, and must have whole numbers to partition by", p.partition, row[0], row[1])
	} else if uint64(high-low)/uint64(p.size) >= maxPages {
		return errTooManyPages
	}
	for start, isLast := low, false; !isLast; start += p.size {
		each := page{where: p.bounded(), limit: strconv.FormatInt(p.size, 10), offset: strconv.FormatInt(start, 10)}
		span := []string{p.partition + " >= " + each.offset, fmt.Sprintf("%s < %d", p.partition, start+p.size)}
		// NiFi ends the last page in this way in the first two cases.
		if isLast = uint64(high-start) < uint64(p.size); isLast && (len(p.marks) == 0 || p.where != "" || start+p.size < start) {
			each.where = append(slices.DeleteFunc(each.where, func(c string) bool { return c == "1=1" }), fmt.Sprintf("%s <= %d", p.partition, high))
			each.limit, span = "", span[:1]
		}
		each.query = p.within(slices.Concat(each.where, span)).String()
		p.pages = append(p.pages, each)
	}
	return nil
}

// byOffset counts rows off. Pages in no order could overlap, so the primary key stands in for a missing one.
func (p *pager) byOffset(d *database) error {
	row, err := d.row(p.measuring("COUNT(*)").String())
	if err != nil {
		return err
	}
	count, _ := whole(row[0]) // a count is one
	if count/p.size > maxPages {
		return errTooManyPages
	}
	query := p.within(p.bounded())
	if query.OrderBy = p.orderBy; query.OrderBy == "" {
		columns, err := p.definition(d)
		if err != nil {
			return err
		}
		query.OrderBy = strings.Join(primaryKey(d.Vendor, columns), ", ")
	}
	for offset := int64(0); offset < count; offset += p.size {
		text, err := p.dialect.Page(query, p.size, offset)
		if err != nil {
			return fmt.Errorf("%w: set Custom ORDER BY Column", err)
		}
		p.pages = append(p.pages, page{query: text, where: query.Where, limit: strconv.FormatInt(p.size, 10), offset: strconv.FormatInt(offset, 10)})
	}
	return nil
}

func whole(v record.Value) (int64, bool) {
	n, err := strconv.ParseInt(v.String(), 10, 64)
	return n, err == nil
}
