package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/sys/unix"
)

// maxAnchored bounds the memory of directories. Forgetting costs only some syncs.
const maxAnchored = 10_000

// directories makes output directories and their entries durable, for all the
// tasks of a processor. A file is safe only if every directory above it is, and
// one that exists may have been made just now by another task, or just before a
// crash. So the whole path is synced when it is first used.
type directories struct {
	mu sync.Mutex
	// anchored holds the directories whose own entries, and those of all their
	// parents, are known to be durable.
	anchored map[string]bool
}

// ensure makes a directory and its parents, and returns those that were missing.
func (d *directories) ensure(path string, mode fs.FileMode) (made []string, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for dir := path; !exists(dir) && dir != "/"; dir = filepath.Dir(dir) {
		made = append(made, dir)
		delete(d.anchored, dir)
	}
	return made, os.MkdirAll(path, mode)
}

func (d *directories) isAnchored(path string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return path == "/" || d.anchored[path]
}

func (d *directories) anchor(path string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.anchored == nil || len(d.anchored) >= maxAnchored {
		d.anchored = map[string]bool{}
	}
	for ; path != "/"; path = filepath.Dir(path) {
		d.anchored[path] = true
	}
}

// sync makes the entries of a directory durable. synced holds the outcomes so far
// for one batch, whose changes must all be made, so that none is synced twice.
func (d *directories) sync(path string, synced map[string]error) error {
	once := func(dir string) error {
		err, done := synced[dir]
		if !done {
			if err = syncPath(dir); errors.Is(err, fs.ErrPermission) && checkWritable(dir) == nil {
				unix.Sync() // the only way to sync a drop box, which cannot be opened
				err = nil
			}
			synced[dir] = err
		}
		return err
	}
	if err := once(path); err != nil {
		return fmt.Errorf("the file was written, but may not survive a power cut: %w", err)
	}
	if d.isAnchored(path) {
		return nil
	}
	for dir := path; !d.isAnchored(dir); dir = filepath.Dir(dir) {
		// Nothing of ours is in a parent that we cannot write to.
		if parent := filepath.Dir(dir); checkWritable(parent) == nil {
			if err := once(parent); err != nil {
				return fmt.Errorf("the file was written, but its directory may not survive a power cut: %w", err)
			}
		}
	}
	d.anchor(path)
	return nil
}
