// Package spill holds rows in memory up to a bound, and past it in temporary files.
package spill

import (
	"context"
	"unsafe"

	"runnel.example/runnel/record"
)

// Row is the values of one row.
type Row = []record.Value

// Space is the memory and the files of the queries over one input. It is for one goroutine at a time.
type Space struct {
	ctx         context.Context
	dir         string
	limit, used int64
	files       map[*file]bool
	codec       codec
	// Written is how many bytes have gone to disk.
	Written int64
}

// NewSpace returns a space of so many bytes, whose files go to a directory, or to the system's if that is "".
func NewSpace(ctx context.Context, limit int64, dir string) *Space {
	return &Space{ctx: ctx, limit: limit, dir: dir}
}

// Close removes the files that are left.
func (s *Space) Close() {
	for f := range s.files {
		f.close()
	}
}

// Account is the part of a space's memory that one holder of rows has.
type Account struct {
	Space *Space
	held  int64
}

// Add counts memory.
func (a *Account) Add(bytes int) {
	a.held += int64(bytes)
	a.Space.used += int64(bytes)
}

// Full reports whether the holder must take no more. Each may have a sixteenth of the limit whatever
// the others hold, or it would write a file for every row.
func (a *Account) Full() bool { return a.Space.used > a.Space.limit && a.held > a.Space.limit/16 }

// Release gives all the memory back.
func (a *Account) Release() {
	a.Space.used -= a.held
	a.held = 0
}

const valueBytes = int(unsafe.Sizeof(record.Value{}))

// Size returns about how much memory a copy of some values takes.
func Size(values Row) int {
	size := valueBytes * (len(values) + 1)
	for _, v := range values {
		switch v.Kind() {
		case record.KindRecord:
			size += Size(v.Record().Values)
		case record.KindArray:
			size += Size(v.Array())
		case record.KindMap:
			for _, e := range v.Map() {
				size += len(e.Key) + Size(Row{e.Value})
			}
		default:
			size += (len(v.Text()) + 7) &^ 7
		}
	}
	return size
}

// Clone returns a copy of a row that keeps no input alive.
func Clone(row Row) Row { return record.Record{Values: row}.Clone().Values }
