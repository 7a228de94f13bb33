package control

import (
	"encoding/binary"
	"iter"

	"github.com/klauspost/compress/s2"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/store/kv"
	"runnel.example/runnel/internal/store/wire"
)

const entriesPerPage = 100

// Entry is what an edit did to one component.
type Entry struct {
	ID   string
	Kind flow.Kind
	// Path is what the component was called then.
	Path string
	// Before and After are as stored, and nil where it did not exist. [Control.Sides] reads them.
	Before, After []byte
}

// Sides returns the component before and after an entry.
func (c *Control) Sides(e Entry) (before, after flow.Component, err error) {
	if before, err = c.codec.decode(e.Before); err == nil {
		after, err = c.codec.decode(e.After)
	}
	return before, after, err
}

// page is some of an edit's entries, ready to be stored.
type page struct {
	entries []Entry
	packed  []byte
	actions []Action
	err     error
}

func pageKey(record uint64, page int) string { return numberKey(record) + numberKey(uint64(page)) }

func (r *Record) pages() int { return (r.Components + entriesPerPage - 1) / entriesPerPage }

// newPage encodes what an edit did to some components.
func (c *Control) newPage(before, after *flow.Document, ids []string) (p page) {
	size := 0
	for _, id := range ids {
		was, is, holder := before.Get(id), after.Get(id), after
		if is == nil {
			holder = before
		}
		e := Entry{ID: id, Kind: holder.Get(id).Kind(), Path: holder.Path(id)}
		if e.Before, p.err = c.codec.encode(was); p.err != nil {
			return p
		}
		if e.After, p.err = c.codec.encode(is); p.err != nil {
			return p
		}
		p.entries, p.actions = append(p.entries, e), appendActions(p.actions, before, after, id, c.opts.Catalog)
		size += len(e.ID) + len(e.Kind) + len(e.Path) + len(e.Before) + len(e.After) + 5*binary.MaxVarintLen32
	}
	data := make([]byte, 0, size)
	for _, e := range p.entries {
		data = wire.AppendString(wire.AppendString(wire.AppendString(data, e.ID), e.Kind), e.Path)
		data = wire.AppendString(wire.AppendString(data, e.Before), e.After)
	}
	p.packed = s2.Encode(nil, data) //nolint:staticcheck // its successor would be a second library for the same job
	return p
}

func unpack(data []byte) (entries []Entry, err error) {
	d := wire.NewDecoder(data)
	side := func() []byte {
		if stored := d.Bytes(); len(stored) > 0 {
			return stored
		}
		return nil
	}
	for d.Len() > 0 && d.Err() == nil {
		entries = append(entries, Entry{ID: d.Text(), Kind: flow.Kind(d.Text()), Path: d.Text(), Before: side(), After: side()})
	}
	return entries, d.Err()
}

// Entries yields an edit's entries in order of id, reading them as it goes.
func (c *Control) Entries(r *Record) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		for page := range r.pages() {
			var data []byte
			var entries []Entry
			err := c.opts.KV.View(func(tx kv.Reader) (err error) {
				packed := tx.Get(entriesTable, pageKey(r.Number, page))
				if packed == nil {
					return noRecord(r.Number)
				}
				data, err = s2.Decode(nil, packed)
				return err
			})
			if err == nil {
				entries, err = unpack(data)
			}
			if err != nil {
				yield(Entry{}, err)
				return
			}
			for _, e := range entries {
				if !yield(e, nil) {
					return
				}
			}
		}
	}
}
