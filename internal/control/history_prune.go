package control

import (
	"cmp"
	"fmt"
	"time"

	"runnel.example/runnel/internal/store/kv"
)

// HistoryLimits bound the history. Past either the oldest records go, though never the newest.
type HistoryLimits struct {
	Records uint64
	Bytes   int64
}

// The default limits.
const (
	MaxHistoryRecords = 100_000
	MaxHistoryBytes   = 128 << 20
)

// Purge is the name of the operation that [Control.Purge] records.
const Purge = "Purge"

// prune goes a thousandth below the limits, so that most edits at the limit remove nothing.
func (c *Control) prune(w kv.Writer, newest *Record) error {
	records, bytes := cmp.Or(c.opts.History.Records, MaxHistoryRecords), cmp.Or(c.opts.History.Bytes, MaxHistoryBytes)
	if newest.Number <= records && newest.After.Bytes <= bytes {
		return nil
	}
	keepRecords, keepBytes := records, bytes
	_, err := dropOldest(w, func(r *Record) bool {
		over := newest.Number-r.Number >= keepRecords || newest.After.Bytes-r.Before.Bytes > keepBytes
		keepRecords, keepBytes = records-records/1000, bytes-bytes/1000
		return over && r.Number < newest.Number
	})
	return err
}

// dropOldest removes records for as long as goes says so, and returns how many.
func dropOldest(w kv.Writer, goes func(*Record) bool) (dropped int, err error) {
	for number, _ := span(w, recordsTable); ; number, dropped = number+1, dropped+1 {
		r, err := numbered[Record](w, recordsTable, number)
		if err != nil || r == nil || !goes(r) {
			return dropped, err
		}
		for id := r.Before.Actions + 1; id <= r.After.Actions; id++ {
			a, err := numbered[Action](w, actionsTable, id)
			if err != nil {
				return dropped, err
			}
			if a != nil {
				w.Delete(sourcesTable, sourceKey(a.Source.ID, id))
				w.Delete(actionsTable, numberKey(id))
			}
		}
		for page := range r.pages() {
			w.Delete(entriesTable, pageKey(number, page))
		}
		w.Delete(recordsTable, numberKey(number))
	}
}

// Purge removes the records from before a time, and records that it did.
func (c *Control) Purge(user string, end time.Time) error {
	if err := c.Allow(c.Snapshot(), user, Component.Write("")); err != nil {
		return err
	}
	own := &Record{User: user, Operation: Purge, Summary: fmt.Sprintf("Purge the history before %s", end.UTC().Format(time.RFC3339))}
	err := c.opts.KV.Update(func(w kv.Writer) error {
		return c.appendRecord(w, own, nil, []Action{{Operation: Purge, End: end}})
	})
	for dropped := perTransaction; err == nil && dropped == perTransaction; {
		err = c.opts.KV.Update(func(w kv.Writer) (err error) {
			first, _ := span(w, recordsTable)
			dropped, err = dropOldest(w, func(r *Record) bool {
				return r.Number < min(own.Number, first+perTransaction) && r.Time.Before(end)
			})
			return err
		})
	}
	return err
}
