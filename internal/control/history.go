package control

import (
	"encoding/json"
	"fmt"
	"iter"
	"strconv"
	"time"

	"github.com/klauspost/compress/s2"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/store/kv"
)

const historyTable = "history"

// Record is one edit or operation. The history is both the audit trail and what undo works from.
type Record struct {
	// Number counts from 1.
	Number  uint64    `json:"-"`
	Time    time.Time `json:"time"`
	User    string    `json:"user"`
	Summary string    `json:"summary"`
	// Operation is empty for an edit.
	Operation string  `json:"operation,omitempty"`
	Reverts   uint64  `json:"reverts,omitempty"`
	Entries   []Entry `json:"entries"`
}

// Entry is what a record did to one component.
type Entry struct {
	ID   string    `json:"id"`
	Kind flow.Kind `json:"kind,omitempty"`
	// Path is what the component was called then.
	Path string `json:"path,omitempty"`
	// Before and After are as stored, and nil where it did not exist. [Control.Sides] reads them.
	Before json.RawMessage `json:"before,omitempty"`
	After  json.RawMessage `json:"after,omitempty"`
}

func entryOf(doc *flow.Document, id string) Entry {
	if c := doc.Get(id); c != nil {
		return Entry{ID: id, Kind: c.Kind(), Path: doc.Path(id)}
	}
	return Entry{ID: id}
}

// Sides returns the component before and after an entry.
func (c *Control) Sides(e Entry) (before, after flow.Component, err error) {
	if before, err = c.codec.decode(e.Before); err == nil {
		after, err = c.codec.decode(e.After)
	}
	return before, after, err
}

func recordKey(number uint64) string { return fmt.Sprintf("%016x", number) }

func appendRecord(w kv.Writer, r *Record) error {
	r.Number, r.Time = 1, time.Now()
	for key := range w.Descend(historyTable, "") {
		last, err := strconv.ParseUint(key, 16, 64)
		if err != nil {
			return err
		}
		r.Number = last + 1
		break
	}
	data, err := json.Marshal(r)
	w.Put(historyTable, recordKey(r.Number), s2.Encode(nil, data))
	return err
}

// History yields the records before a number, or all if that is 0, newest first.
func (c *Control) History(before uint64) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		for from := before; ; {
			r, err := c.recordBefore(from)
			if r == nil && err == nil || !yield(r, err) || err != nil {
				return
			}
			from = r.Number
		}
	}
}

// recordBefore takes a transaction of its own, so that a slow reader holds up no edit.
func (c *Control) recordBefore(number uint64) (r *Record, err error) {
	before := ""
	if number > 0 {
		before = recordKey(number)
	}
	err = c.opts.KV.View(func(tx kv.Reader) error {
		for key, packed := range tx.Descend(historyTable, before) {
			r = &Record{}
			data, err := s2.Decode(nil, packed)
			if err == nil {
				err = json.Unmarshal(data, r)
			}
			if err == nil {
				r.Number, err = strconv.ParseUint(key, 16, 64)
			}
			return err
		}
		return nil
	})
	return r, err
}
