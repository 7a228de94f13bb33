package control

import (
	"iter"
	"sort"
	"time"

	"runnel.example/runnel/internal/store/kv"
)

// EditQuery selects records. A field that is zero selects all.
type EditQuery struct {
	User string
	// SourceID keeps the records that have an action on a component.
	SourceID string
	From, To time.Time
	// Before is the number that all are below.
	Before uint64
}

// Edits yields the records that a query selects, newest first.
func (c *Control) Edits(q EditQuery) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		var actions matches
		before := q.Before
		err := c.opts.KV.View(func(tx kv.Reader) (err error) {
			if q.SourceID != "" {
				actions, err = candidates(tx, ActionQuery{SourceID: q.SourceID, From: q.From, To: q.To})
			}
			if err == nil && !q.To.IsZero() {
				if before, err = firstAfter(tx, recordsTable, q.To); q.Before > 0 {
					before = min(before, q.Before)
				}
			}
			return err
		})
		if err != nil {
			yield(nil, err)
			return
		}
		for r, err := range c.History(q.User, before) {
			if err != nil {
				yield(nil, err)
				return
			}
			left := sort.Search(actions.count, func(i int) bool { return actions.id(i) > r.After.Actions })
			if r.Time.Before(q.From) || q.SourceID != "" && left == 0 {
				return
			}
			if (q.SourceID == "" || actions.id(left-1) > r.Before.Actions) && !yield(r, nil) {
				return
			}
		}
	}
}
