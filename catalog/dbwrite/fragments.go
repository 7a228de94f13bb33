package dbwrite

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"runnel.example/runnel/catalog/internal/fragment"
	"runnel.example/runnel/component"
)

// fragments keeps the parts of PutSQL's transactions until each is whole.
type fragments struct {
	spec    *component.Spec
	timeout *component.Property[time.Duration]
	waiting map[string]*partial
}

// partial is the fragments of one transaction that are held.
type partial struct {
	line         component.Line
	held, wanted int
	latest       time.Time
}

// transactionOf returns the transaction that a FlowFile is part of, and how many parts that has.
// For a count that cannot be read it says 0, so that nothing more is waited for.
func transactionOf(f component.FlowFile) (id string, count int, isPart bool) {
	id, named := f.Attr(fragment.ID)
	text, counted := f.Attr(fragment.Count)
	count, _ = strconv.Atoi(text) // see above
	return id, count, named && counted && count != 1
}

// sort returns a batch as jobs, in order. It gives the other parcels their routes.
func (fs *fragments) sort(parcels []*component.Parcel, now time.Time) (jobs []*job) {
	open := map[string]*job{}
	for i, parcel := range parcels {
		id, count, isPart := transactionOf(parcel)
		if !isPart {
			jobs = append(jobs, &job{parcels: []*component.Parcel{parcel}})
			continue
		}
		if p := fs.waiting[id]; p != nil && !parcel.Called {
			if p.hold(parcel, now); p.held < p.wanted {
				continue
			}
			// It can run only once it has been called, and what came after it must not get ahead.
			for _, later := range parcels[i+1:] {
				later.Route = component.Requeue
			}
			break
		}
		j := open[id]
		if j == nil {
			j = &job{}
			open[id], jobs = j, append(jobs, j)
		}
		if j.parcels = append(j.parcels, parcel); len(j.parcels) >= count && !parcel.Called {
			delete(open, id)
		}
	}
	return slices.DeleteFunc(jobs, func(j *job) bool {
		id, count, isPart := transactionOf(j.parcels[0])
		if open[id] == j && !j.parcels[0].Called {
			p := &partial{line: fs.spec.NewLine(false), wanted: count}
			for _, parcel := range j.parcels {
				p.hold(parcel, now)
			}
			fs.waiting[id] = p
			return true
		}
		if isPart {
			j.err = arrange(j.parcels)
		}
		return false
	})
}

func (p *partial) hold(parcel *component.Parcel, now time.Time) {
	parcel.Route, p.held, p.latest = p.line.Hold(parcel.FlowFile), p.held+1, now
}

// arrange puts the parts of a transaction in order, or says why they make no whole.
func arrange(parcels []*component.Parcel) error {
	id, count, _ := transactionOf(parcels[0])
	indexes, taken := make(map[*component.Parcel]int, len(parcels)), make(map[int]bool, len(parcels))
	for _, parcel := range parcels {
		index, err := strconv.Atoi(parcel.Get(fragment.Index))
		switch _, own, _ := transactionOf(parcel); {
		case own < 1:
			return fmt.Errorf("%s is %.40q in the transaction %.100q, and must be a positive number", fragment.Count, parcel.Get(fragment.Count), id)
		case own != count:
			return fmt.Errorf("%s is both %d and %d in the transaction %.100q", fragment.Count, count, own, id)
		case err != nil || index < 0:
			return fmt.Errorf("%s is %.40q in the transaction %.100q, and must be a number from 0 up", fragment.Index, parcel.Get(fragment.Index), id)
		case taken[index]:
			return fmt.Errorf("%s is %d twice in the transaction %.100q", fragment.Index, index, id)
		case parcel.Get(databaseAttribute) != parcels[0].Get(databaseAttribute):
			return fmt.Errorf("%s differs within the transaction %.100q", databaseAttribute, id)
		}
		indexes[parcel], taken[index] = index, true
	}
	if len(parcels) != count {
		return fmt.Errorf("only %d of the %d fragments of the transaction %.100q came in time", len(parcels), count, id)
	}
	slices.SortFunc(parcels, func(a, b *component.Parcel) int { return cmp.Compare(indexes[a], indexes[b]) })
	return nil
}

// attend calls the transactions that are whole, or have waited too long.
func (fs *fragments) attend(_ context.Context, tick component.Tick) (next time.Time, err error) {
	for id, p := range fs.waiting {
		// A rollback, or the expiration of a connection, may have taken some out.
		p.held = p.line.Len()
		due := p.latest.Add(fs.timeout.Get())
		switch {
		case p.held == 0 || p.held >= p.wanted || fs.timeout.IsSet() && tick.Drained && !due.After(tick.Now):
			delete(fs.waiting, id)
			if err := p.line.Call(p.held); err != nil {
				return next, err
			}
		case fs.timeout.IsSet() && (next.IsZero() || due.Before(next)):
			next = due
		}
	}
	return next, nil
}
