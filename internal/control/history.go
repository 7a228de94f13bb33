package control

// The history is both the audit trail and what undo works from. An edit adds to it in
// the transaction that stores the edit:
//
//	a record    who, when and why, in a few hundred bytes
//	its entries each component before and after, in compressed pages (history_entries.go)
//	its actions what it did, field by field, in NiFi's terms (history_actions.go)
//
// Records and actions are numbered without gaps, their times never go back, and only the
// oldest are ever removed. So a page of either is found without reading the rest.

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"sort"
	"strconv"
	"time"

	"runnel.example/runnel/internal/refusal"
	"runnel.example/runnel/internal/store/kv"
)

const (
	recordsTable = "history"
	entriesTable = "history-entries"
	actionsTable = "history-actions"
	// sourcesTable has a key for each action: the id of its component, then its own.
	sourcesTable = "history-sources"

	// perTransaction is how much a long read takes at a time, so that it holds up no edit.
	perTransaction = 256
)

// Record is one edit or operation.
type Record struct {
	// User comes first, for [ownedBy].
	User string `json:"user"`
	// Number counts from 1.
	Number  uint64    `json:"number"`
	Time    time.Time `json:"time"`
	Summary string    `json:"summary"`
	// Operation is empty for an edit.
	Operation string `json:"operation,omitempty"`
	// Subject is the id of the operation's component, or of the edit's first.
	Subject string `json:"subject,omitempty"`
	// Reverts is the edit that this one took back, and RevertedBy the edit that took back this one.
	Reverts    uint64 `json:"reverts,omitempty"`
	RevertedBy uint64 `json:"revertedBy,omitempty"`
	// Undo marks an edit that took back another. One that took back an undo is a redo, and lacks it.
	Undo bool `json:"undo,omitempty"`
	// Components is how many entries it has.
	Components int `json:"components,omitempty"`
	// Before and After count all that the history ever took, on both sides of this record.
	Before extent `json:"before"`
	After  extent `json:"after"`
}

type extent struct {
	Actions uint64 `json:"actions"`
	Bytes   int64  `json:"bytes"`
}

func numberKey(number uint64) string { return fmt.Sprintf("%016x", number) }

func keyNumber(key string) uint64 {
	number, _ := strconv.ParseUint(key[len(key)-16:], 16, 64) // numberKey wrote it
	return number
}

// span returns the first and last numbers in a table, which are 1 and 0 if it is empty.
func span(tx kv.Reader, table string) (first, last uint64) {
	first = 1
	for key := range tx.Ascend(table, "") {
		first = keyNumber(key)
		break
	}
	for key := range tx.Descend(table, "") {
		return first, keyNumber(key)
	}
	return first, 0
}

// numbered reads a record or an action. It returns nil if there is none.
func numbered[T any](tx kv.Reader, table string, number uint64) (*T, error) {
	data := tx.Get(table, numberKey(number))
	if data == nil {
		return nil, nil
	}
	value := new(T)
	return value, json.Unmarshal(data, value)
}

// firstAfter returns the number of the first record or action that is later than a time,
// or that which the next will get.
func firstAfter(tx kv.Reader, table string, t time.Time) (number uint64, err error) {
	first, last := span(tx, table)
	return first + uint64(sort.Search(int(last+1-first), func(i int) bool {
		stamped, damaged := numbered[struct{ Time time.Time }](tx, table, first+uint64(i))
		if stamped == nil || damaged != nil {
			err = fmt.Errorf("number %d of %s is missing or damaged", first+uint64(i), table)
			return true
		}
		return stamped.Time.After(t)
	})), err
}

// ownedBy returns a test of whether a stored record or action is a user's, which decodes
// nothing. With no user, all pass.
func ownedBy(user string) func(stored []byte) bool {
	quoted, _ := json.Marshal(user) // a string always encodes
	prefix := append([]byte(`{"user":`), quoted...)
	return func(stored []byte) bool { return user == "" || bytes.HasPrefix(stored, prefix) }
}

// appendRecord completes a record, and stores it with all that belongs to it.
func (c *Control) appendRecord(w kv.Writer, r *Record, pages []page, actions []Action) (err error) {
	putBytes := func(table, key string, data []byte) {
		r.After.Bytes += int64(len(key) + len(data))
		w.Put(table, key, data)
	}
	put := func(table, key string, value any) {
		var data []byte
		if err == nil {
			data, err = json.Marshal(value)
		}
		putBytes(table, key, data)
	}
	_, last := span(w, recordsTable)
	previous, err := numbered[Record](w, recordsTable, last)
	r.Number, r.Time = last+1, time.Now().UTC()
	if previous != nil {
		if r.Before, r.After = previous.After, previous.After; r.Time.Before(previous.Time) {
			r.Time = previous.Time
		}
	}
	for i, p := range pages {
		r.Subject, r.Components = pages[0].entries[0].ID, r.Components+len(p.entries)
		putBytes(entriesTable, pageKey(r.Number, i), p.packed)
	}
	for _, a := range actions {
		r.After.Actions++
		a.ID, a.User, a.Time = r.After.Actions, r.User, r.Time
		put(actionsTable, numberKey(a.ID), a)
		w.Put(sourcesTable, sourceKey(a.Source.ID, a.ID), []byte{})
	}
	if err == nil && r.Reverts > 0 {
		var reverted *Record
		if reverted, err = numbered[Record](w, recordsTable, r.Reverts); reverted != nil {
			r.Undo, reverted.RevertedBy = !reverted.Undo, r.Number
			put(recordsTable, numberKey(r.Reverts), reverted)
		}
	}
	if put(recordsTable, numberKey(r.Number), r); err != nil {
		return err
	}
	return c.prune(w, r)
}

// History yields a user's records, or everyone's if that is "", newest first. It starts
// before a number, unless that is 0.
func (c *Control) History(user string, before uint64) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		wanted, from := ownedBy(user), ""
		if before > 0 {
			from = numberKey(before)
		}
		for more := true; more; {
			var batch [][]byte
			more = false
			err := c.opts.KV.View(func(tx kv.Reader) error {
				seen := 0
				for key, data := range tx.Descend(recordsTable, from) {
					if from = key; wanted(data) {
						batch = append(batch, slices.Clone(data))
					}
					if seen++; seen == perTransaction {
						more = true
						break
					}
				}
				return nil
			})
			if err != nil {
				yield(nil, err)
				return
			}
			for _, data := range batch {
				r := new(Record)
				if err := json.Unmarshal(data, r); !yield(r, err) || err != nil {
					return
				}
			}
		}
	}
}

// Record returns the record of a number.
func (c *Control) Record(number uint64) (r *Record, err error) {
	err = c.opts.KV.View(func(tx kv.Reader) error {
		if r, err = numbered[Record](tx, recordsTable, number); r == nil {
			return noRecord(number)
		}
		return err
	})
	return r, err
}

func noRecord(number uint64) error {
	return refusal.NotFound.Errorf("the history has no edit %d", number)
}
