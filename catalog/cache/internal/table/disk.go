package table

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sys/unix"
)

// The files of a table's directory.
const (
	logName  = "cache.log"
	nextName = "cache.log.tmp"
	lockName = "cache.lock"
)

const (
	// slack is how far the file may outgrow twice its entries before it is rewritten.
	slack = 4 << 20
	// frameTarget bounds the frames of a rewrite, which are read back whole.
	frameTarget = 1 << 20
	// recordOverhead is about what a record takes beside its key and value.
	recordOverhead = 8
)

// disk is the file of a table. Its lock is taken before the table's.
type disk struct {
	mu   sync.Mutex
	lock *os.File
	// file is nil after a failed write, until a rewrite succeeds.
	file *os.File
	size int64
	// durable is how many of the table's changes are synced.
	durable int64
}

func (t *Table) path(name string) string { return filepath.Join(t.Dir, name) }

func (t *Table) load() error {
	if err := os.MkdirAll(t.Dir, 0o700); err != nil {
		return err
	}
	lock, err := os.OpenFile(t.path(lockName), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	t.disk = &disk{lock: lock}
	if err = unix.Flock(int(lock.Fd()), unix.LOCK_EX|unix.LOCK_NB); errors.Is(err, unix.EWOULDBLOCK) {
		err = fmt.Errorf("another cache server is using %s", t.Dir)
	}
	if err == nil {
		err = t.read()
	}
	if err != nil {
		t.disk.closeFile()
		lock.Close()
	}
	return err
}

func (t *Table) read() error {
	d := t.disk
	file, err := os.OpenFile(t.path(logName), os.O_RDWR, 0)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(t.path("journals")); err == nil {
			t.Log.Warn("The directory holds a cache of NiFi's. That is not read, so this one starts empty.", "directory", t.Dir)
		}
		if err := t.rewrite(); err != nil {
			return err
		}
		return syncDir(filepath.Dir(filepath.Clean(t.Dir)))
	}
	if err != nil {
		return err
	}
	d.file = file
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if d.size, err = readFile(file, info.Size(), t.apply); err != nil {
		return fmt.Errorf("%s: %w", file.Name(), err)
	}
	if lost := info.Size() - d.size; lost > 0 {
		t.Log.Warn("The cache file ends in a change that is not whole, as after a crash. That change is left out.", "file", file.Name(), "bytes", lost)
	}
	t.trim(t.MaxEntries)
	// What a killed process wrote may not be on the disk yet.
	return errors.Join(file.Truncate(d.size), file.Sync(), syncDir(t.Dir))
}

// Commit returns once every change so far is on disk. Callers that overlap share a sync.
func (t *Table) Commit() error {
	d := t.disk
	if d == nil {
		return nil
	}
	t.mu.Lock()
	wanted := t.changes
	t.mu.Unlock()

	d.mu.Lock()
	defer d.mu.Unlock()
	if d.durable >= wanted {
		return nil
	}
	t.mu.Lock()
	records, changes, live := t.pending, t.changes, t.bytes+recordOverhead*int64(len(t.entries))
	t.pending = nil
	t.mu.Unlock()
	if d.file == nil || d.size > 2*live+slack {
		return t.rewrite()
	}
	err := d.writeFrame(records)
	if err == nil {
		err = d.file.Sync()
	}
	if err != nil {
		d.closeFile() // a sync that failed cannot be tried again
		return err
	}
	d.durable = changes
	return nil
}

func (d *disk) writeFrame(records []byte) error {
	if len(records) == 0 {
		return nil
	}
	for _, part := range [][]byte{frameHead(d.size, records), records} {
		if _, err := d.file.WriteAt(part, d.size); err != nil {
			return err
		}
		d.size += int64(len(part))
	}
	return nil
}

func (d *disk) closeFile() {
	if d.file != nil {
		d.file.Close()
		d.file = nil
	}
}

// rewrite replaces the file with one that has only the present entries, oldest first.
func (t *Table) rewrite() error {
	t.mu.Lock()
	entries := make([]entry, len(t.turns))
	for i, e := range t.turns {
		entries[i] = *e
	}
	changes := t.changes
	t.pending = nil
	t.mu.Unlock()
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.age, b.age) })

	d := t.disk
	d.closeFile()
	err := d.writeNew(t.path(nextName), entries)
	if err == nil {
		err = os.Rename(t.path(nextName), t.path(logName))
	}
	if err == nil {
		err = syncDir(t.Dir)
	}
	if err != nil {
		d.closeFile()
		os.Remove(t.path(nextName))
		return err
	}
	d.durable = changes
	return nil
}

func (d *disk) writeNew(path string, entries []entry) (err error) {
	if d.file, err = os.OpenFile(path, os.O_CREATE|os.O_TRUNC|os.O_WRONLY, 0o600); err != nil {
		return err
	}
	if _, err := d.file.Write(fileHeader()); err != nil {
		return err
	}
	d.size = int64(headerSize)
	var records []byte
	for i, e := range entries {
		records = record{key: e.key, value: e.value, hits: e.hits}.appendTo(records)
		if len(records) >= frameTarget || i == len(entries)-1 {
			if err := d.writeFrame(records); err != nil {
				return err
			}
			records = records[:0]
		}
	}
	return d.file.Sync()
}

func syncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	defer dir.Close()
	return dir.Sync()
}

// Close saves the order of eviction, which reads change without a write, and frees the directory.
func (t *Table) Close() error {
	d := t.disk
	if d == nil {
		return nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	err := t.rewrite()
	d.closeFile()
	return errors.Join(err, d.lock.Close())
}
