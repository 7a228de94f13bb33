package control

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"runnel.example/runnel/internal/refusal"
	"runnel.example/runnel/internal/store/kv"
)

// ActionQuery selects a page of actions. A filter that is zero lets all through.
type ActionQuery struct {
	User, SourceID string
	// From and To are both included.
	From, To time.Time
	// SortKey, if set, orders the actions before their time does. It costs reading all that match.
	SortKey func(*Action) string
	// Ascending puts the oldest or least first.
	Ascending     bool
	Offset, Count int
}

func sourceKey(sourceID string, action uint64) string { return sourceID + "\x00" + numberKey(action) }

// Action returns the action of an id.
func (c *Control) Action(id uint64) (a *Action, err error) {
	err = c.opts.KV.View(func(tx kv.Reader) error {
		if a, err = numbered[Action](tx, actionsTable, id); a == nil {
			return refusal.NotFound.Errorf("Unable to find action with id '%d'.", id)
		}
		return err
	})
	return a, err
}

// Actions returns a page of actions, and how many match in all.
func (c *Control) Actions(q ActionQuery) (page []*Action, total int, err error) {
	var found matches
	err = c.opts.KV.View(func(tx kv.Reader) (err error) {
		found, err = candidates(tx, q)
		return err
	})
	if err == nil && (q.User != "" || q.SortKey != nil) {
		found, err = c.sift(found, q)
	}
	if err != nil {
		return nil, 0, err
	}
	err = c.opts.KV.View(func(tx kv.Reader) error {
		for i := q.Offset; i < found.count && i-q.Offset < q.Count; i++ {
			at := found.count - 1 - i
			if q.Ascending {
				at = i
			}
			a, err := numbered[Action](tx, actionsTable, found.id(at))
			if err != nil {
				return err
			}
			if a != nil { // unless it has just been pruned
				page = append(page, a)
			}
		}
		return nil
	})
	return page, found.count, err
}

// matches is the ids of some actions, in order. It need not hold them.
type matches struct {
	count int
	id    func(int) uint64
}

// candidates applies the filters that read next to nothing.
func candidates(tx kv.Reader, q ActionQuery) (m matches, err error) {
	first, last := span(tx, actionsTable)
	end := last + 1
	if !q.From.IsZero() {
		first, err = firstAfter(tx, actionsTable, q.From.Add(-time.Nanosecond))
	}
	if !q.To.IsZero() && err == nil {
		end, err = firstAfter(tx, actionsTable, q.To)
	}
	if q.SourceID == "" {
		return matches{int(max(end, first) - first), func(i int) uint64 { return first + uint64(i) }}, err
	}
	var ids []uint64
	beyond := sourceKey(q.SourceID, end)
	for key := range tx.Ascend(sourcesTable, sourceKey(q.SourceID, first)) {
		if key >= beyond {
			break
		}
		ids = append(ids, keyNumber(key))
	}
	return matches{len(ids), func(i int) uint64 { return ids[i] }}, err
}

// sift applies the filter by user, and sorts.
func (c *Control) sift(m matches, q ActionQuery) (matches, error) {
	type row struct {
		key string
		id  uint64
	}
	var rows []row
	wanted := ownedBy(q.User)
	for from := 0; from < m.count; from += perTransaction {
		err := c.opts.KV.View(func(tx kv.Reader) error {
			for i := from; i < min(from+perTransaction, m.count); i++ {
				r := row{id: m.id(i)}
				data := tx.Get(actionsTable, numberKey(r.id))
				if data == nil || !wanted(data) {
					continue
				}
				if q.SortKey != nil {
					var a Action
					if err := json.Unmarshal(data, &a); err != nil {
						return err
					}
					r.key = q.SortKey(&a)
				}
				rows = append(rows, r)
			}
			return nil
		})
		if err != nil {
			return m, err
		}
	}
	slices.SortFunc(rows, func(a, b row) int { return cmp.Or(strings.Compare(a.key, b.key), cmp.Compare(a.id, b.id)) })
	return matches{len(rows), func(i int) uint64 { return rows[i].id }}, nil
}
