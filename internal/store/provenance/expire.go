package provenance

import (
	"errors"
	"io/fs"
	"path/filepath"
	"time"

	"runnel.example/runnel/internal/store/retention"
	"runnel.example/runnel/internal/store/vfs"
)

// inventory is the files of the retired segments, oldest first. It spares Expire
// all file access while nothing changes.
type inventory struct {
	// current is the segment that was current when it was taken, or 0 if it is stale.
	current uint64
	files   []retiredFile
	bytes   int64
}

type retiredFile struct {
	vfs.Entry
	number uint64
	// newest is the time of its last event, once that has been looked up.
	newest time.Time
}

// Expire deletes retired segments, oldest first, as the policy asks.
func (k *Keeper) Expire(policy retention.Policy) (freed int64, err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if err := k.takeInventory(); err != nil {
		return 0, err
	}
	in := &k.inventory
	for total := in.bytes; len(in.files) > 0; in.files = in.files[1:] {
		oldest := &in.files[0]
		if oldest.number > k.expired && policy.Keeps(k.newestEvent(oldest), total, freed) {
			break
		}
		// A power cut must not bring back an older file, or the history would have a gap.
		if err := k.fs.SyncDir(k.dir); err != nil {
			return freed, err
		}
		if err := k.fs.Remove(filepath.Join(k.dir, oldest.Name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return freed, err
		}
		k.expired, freed, in.bytes = oldest.number, freed+oldest.Size, in.bytes-oldest.Size
	}
	return freed, nil
}

func (k *Keeper) takeInventory() error {
	current := k.current.Load()
	if k.inventory.current == current {
		return nil
	}
	entries, err := k.fs.List(k.dir)
	if err != nil {
		return err
	}
	k.inventory = inventory{current: current}
	for _, e := range entries {
		if number, ok := segmentOf(e.Name); ok && number < current {
			k.inventory.files = append(k.inventory.files, retiredFile{Entry: e, number: number})
			k.inventory.bytes += e.Size
		}
	}
	return nil
}

// newestEvent falls back on when the file was written, which is never earlier.
func (k *Keeper) newestEvent(f *retiredFile) time.Time {
	if !f.newest.IsZero() {
		return f.newest
	}
	s, err := openSealed(k.fs, k.dir, f.number)
	if err != nil {
		return f.Modified
	}
	defer s.close()
	// One that only ends a large commit has no events, and its parts have expired.
	f.newest = time.Unix(0, int64(s.times.high))
	return f.newest
}
