package engine

import (
	"context"
	"fmt"
	"sync/atomic"

	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/vfs"
)

// openScratch returns a store in memory, and a context that also ends once it has
// been sent more than limit bytes. When the context ends, every call of the store fails.
func openScratch(parent context.Context, limit int64) (ctx context.Context, s *store.Store, discard func(), err error) {
	ctx, end := context.WithCancelCause(parent)
	disk := &scratchDisk{limit: limit, end: end}
	disk.FS = vfs.NewDisk().Start(func(op vfs.Op, _ string) error {
		switch {
		case ctx.Err() != nil:
			return vfs.ErrKilled
		case op == vfs.OpSync:
			return vfs.ErrSkip // it would only keep a second copy
		}
		return nil
	})
	if s, err = store.Open(store.Options{FS: disk, Dir: "preview"}); err != nil {
		end(nil)
		return nil, nil, nil, err
	}
	return ctx, s, func() {
		end(nil)
		_ = s.Close() // it fails to save, which nobody wants it to
	}, nil
}

// scratchDisk ends a preview that writes too much. A disk that merely filled up
// would have the store wait for room.
type scratchDisk struct {
	vfs.FS
	limit   int64
	written atomic.Int64
	end     context.CancelCauseFunc
}

func (d *scratchDisk) Create(path string) (vfs.File, error) {
	f, err := d.FS.Create(path)
	if err != nil {
		return nil, err
	}
	return scratchFile{f, d}, nil
}

type scratchFile struct {
	vfs.File
	disk *scratchDisk
}

func (f scratchFile) WriteAt(p []byte, offset int64) (int, error) {
	if d := f.disk; d.written.Add(int64(len(p))) > d.limit {
		d.end(fmt.Errorf("it wrote more than the %d MB that a preview may; try a smaller FlowFile", d.limit>>20))
	}
	return f.File.WriteAt(p, offset)
}
