package provenance

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"runnel.example/runnel/internal/store/journal"
	"runnel.example/runnel/internal/store/vfs"
)

const (
	// retryPause is the wait after a segment could not be sealed.
	retryPause = time.Second
	// idlePause is how long the sealer keeps its memory for another segment.
	idlePause = 3 * time.Second
)

// Keeper owns the retired segments of a journal. It seals them in order, in one
// goroutine:
//
//  1. Write the sealed file under a temporary name, and sync it.
//  2. Rename it, and sync the directory.
//  3. Remove the raw file.
//
// A crash or a failed call leaves the raw file, or both. Readers take one of them,
// and a raw file is always sealed afresh, so no step needs to be remembered.
type Keeper struct {
	fs  vfs.FS
	dir string
	log *slog.Logger

	current atomic.Uint64
	retired chan struct{}
	stop    context.CancelFunc
	stopped chan struct{}

	// mu is held while names change, so that sealing never brings back what expired.
	mu        sync.Mutex
	expired   uint64 // the highest segment that has
	inventory inventory
}

// NewKeeper looks after the segments in the journal's directory.
func NewKeeper(fs vfs.FS, dir string, log *slog.Logger) *Keeper {
	ctx, stop := context.WithCancel(context.Background())
	k := &Keeper{fs: fs, dir: dir, log: log, retired: make(chan struct{}, 1), stop: stop, stopped: make(chan struct{})}
	go k.run(ctx)
	return k
}

// Retire hands over the segments before current. It does not block.
func (k *Keeper) Retire(current uint64) {
	k.current.Store(current)
	select {
	case k.retired <- struct{}{}:
	default:
	}
}

// Close stops background work without waiting for it to catch up.
func (k *Keeper) Close() {
	k.stop()
	<-k.stopped
}

// backlog is the sealing goroutine's state.
type backlog struct {
	next    uint64 // to seal, or 0 until the directory has been listed
	sealer  *sealer
	failing bool
}

func (k *Keeper) run(ctx context.Context) {
	defer close(k.stopped)
	var b backlog
	var retry, idle <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-idle:
			b.sealer, idle = nil, nil
			continue
		case <-k.retired:
		case <-retry:
		}
		err := k.catchUp(ctx, &b)
		if err != nil && !b.failing && !vfs.IsFull(err) && ctx.Err() == nil {
			k.log.Warn("provenance could not be indexed, so searches are slower until it can", "error", err)
		}
		if retry, idle, b.failing = nil, time.After(idlePause), err != nil; b.failing {
			retry, b.sealer = time.After(retryPause), nil
		}
	}
}

func (k *Keeper) catchUp(ctx context.Context, b *backlog) error {
	if b.next == 0 {
		entries, err := k.fs.List(k.dir)
		if err != nil {
			return err
		}
		for _, e := range entries {
			if number, ok := journal.Segment(e.Name); ok && b.next == 0 {
				b.next = number
			}
		}
	}
	for ; b.next != 0 && b.next < k.current.Load(); b.next++ {
		if b.sealer == nil {
			b.sealer = new(sealer)
		}
		if err := k.seal(ctx, b.sealer, b.next); isDamage(err) {
			k.log.Error("a journal segment is damaged, and stays as it is until it expires", "error", err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (k *Keeper) seal(ctx context.Context, s *sealer, number uint64) error {
	f, err := k.fs.Open(journal.Path(k.dir, number))
	if errors.Is(err, fs.ErrNotExist) {
		return ctx.Err() // it has expired, or an earlier start sealed it
	} else if err != nil {
		return err
	}
	defer f.Close()
	raw := journal.Source{ReaderAt: f, Path: journal.Path(k.dir, number), Segment: number}
	if raw.Size, err = f.Size(); err != nil {
		return err
	}
	// The last of the disk is for the flow.
	if free, err := k.fs.Free(k.dir); err == nil && free < raw.Size {
		return syscall.ENOSPC
	}
	temp := sealedPath(k.dir, number) + vfs.TempSuffix
	keep, err := k.write(ctx, s, raw, temp)
	if err == nil {
		keep, err = k.publish(number, temp, keep)
	}
	if err != nil || !keep {
		_ = k.fs.Remove(temp) // if it stays, recovery removes it
	}
	return err
}

// write reports whether the sealed file holds anything.
func (k *Keeper) write(ctx context.Context, s *sealer, raw journal.Source, temp string) (bool, error) {
	f, err := k.fs.Create(temp)
	if err != nil {
		return false, err
	}
	whole, err := s.seal(ctx, raw, io.NewOffsetWriter(f, 0))
	switch {
	case err != nil:
	case whole < raw.Size:
		err = tornError(raw.Path, whole)
	case !s.empty():
		err = f.Sync()
	}
	return !s.empty(), errors.Join(err, f.Close())
}

// publish puts the sealed file, if it is to be kept, in the raw file's place. It
// reports whether it did.
func (k *Keeper) publish(number uint64, temp string, keep bool) (bool, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if number <= k.expired {
		return false, nil
	}
	k.inventory.current = 0
	if keep {
		if err := k.fs.Rename(temp, sealedPath(k.dir, number)); err != nil {
			return false, err
		}
		if err := k.fs.SyncDir(k.dir); err != nil {
			return false, err
		}
	}
	return keep, k.fs.Remove(journal.Path(k.dir, number))
}
