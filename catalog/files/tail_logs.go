package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// handle keeps a log's file open, so that its end can be read wherever it is moved, and if it is deleted.
type handle struct {
	log  string
	file *os.File
	info
	// whole is the fingerprint at the size in info. While the file fits it, it has not been truncated.
	whole   fingerprint
	trusted bool
	// left is when it was found to stand at the log's path no more.
	left time.Time
}

// finder is what a tailer remembers of the file system between passes.
type finder struct {
	// found is the result of the last search for logs.
	found    []string
	lookedUp time.Time
	current  map[string]*handle
	former   []*handle
	// listed is the last listing of rolled files.
	listed map[string]identity
	// recovered is set once files that were renamed before the start have been sought.
	recovered bool
}

func (t *tailer) root() string                   { return t.base.Get() }
func (t *tailer) recurses() bool                 { return t.recursive.Get() }
func (*tailer) acceptsName(string) (bool, error) { return true, nil }

// lookUp returns the paths that Files to Tail names now.
func (t *tailer) lookUp(ctx context.Context, failed func(string, error)) (logs []string, err error) {
	if t.pattern == nil {
		return []string{t.path}, nil
	}
	w := walk{filter: t, wants: func(*folder) (bool, error) { return true, nil }, failed: failed, onlyLooks: true}
	folders, err := w.run(ctx)
	// An old file needs a position too, if what it has now is never to be read.
	anyAge := t.ledger.fresh && t.start.Get() == currentTime
	for _, dir := range folders {
		for _, name := range dir.names {
			if matches, err := t.pattern.Matches(dir.relative + name); err != nil {
				failed(dir.relative+name, err)
			} else if matches && (anyAge || t.isRecent(dir.absolute+name) || t.ledger.fresh && t.follows(dir.absolute+name)) {
				logs = append(logs, dir.absolute+name)
			}
		}
	}
	return logs, err
}

func (t *tailer) isRecent(path string) bool {
	file, err := stat(path)
	return err == nil && file.isRegular() && time.Since(time.Unix(0, file.modified)) < t.maxAge.Get()
}

func (t *tailer) follows(log string) bool {
	return slices.ContainsFunc(t.ledger.cursors, func(c *cursor) bool { return c.Log == log })
}

// logs returns the paths to tail: those found, and those that still have files from before.
func (t *tailer) logs(ctx context.Context) ([]string, error) {
	if t.ledger.fresh || t.lookedUp.IsZero() || time.Since(t.lookedUp) >= t.lookupEvery.Get() {
		found, err := t.lookUp(ctx, t.warn)
		if err != nil {
			return nil, err
		}
		t.found, t.lookedUp = found, time.Now()
	}
	logs := slices.Clone(t.found)
	if !t.ledger.fresh && t.pattern != nil {
		logs = slices.AppendSeq(logs, maps.Keys(t.current))
		for _, c := range t.ledger.cursors {
			if c.Gone == 0 {
				logs = append(logs, c.Log)
			}
		}
	}
	slices.Sort(logs)
	return slices.Compact(logs), nil
}

// openRegular does not hang on a named pipe.
func openRegular(path string) (*os.File, info, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil, info{}, err
	}
	about, err := statOpen(file)
	if err == nil && !about.isRegular() {
		err = &fs.PathError{Op: "tail", Path: path, Err: errors.New("not a regular file")}
	}
	if err != nil {
		file.Close()
		return nil, info{}, err
	}
	return file, about, nil
}

// hold returns the handle of the file that stands at a log's path now, or nil if none does.
func (t *tailer) hold(log string) (*handle, error) {
	now, err := stat(log)
	if unlessGone(err) != nil {
		return nil, err
	}
	h := t.current[log]
	if h == nil && err == nil && len(t.current)+len(t.former) >= mayHold() {
		return nil, fmt.Errorf("%d files are held open already, which is half of what ulimit -n allows", mayHold())
	}
	if old := h; old == nil || err != nil || now.identity != old.identity {
		h = &handle{log: log}
		h.file, now, err = openRegular(log)
		if delete(t.current, log); old != nil && err == nil && supersedes(h.file, old.file) {
			old.file.Close()
		} else if old != nil {
			old.left, t.former = time.Now(), append(t.former, old)
		}
		if err != nil {
			return nil, unlessGone(err)
		}
		if t.current == nil {
			t.current = map[string]*handle{}
		}
		t.current[log] = h
	}
	if !h.trusted || now.version != h.version {
		h.info = now
		h.whole, err = fingerprintOf(h.file, now.size)
		h.trusted = err == nil
	}
	return h, err
}

// supersedes reports whether a file has all of an old one that has no name any more, as when rsync or an editor replaces it.
func supersedes(file, old *os.File) bool {
	var st unix.Stat_t
	if unix.Fstat(int(old.Fd()), &st) != nil || st.Nlink > 0 || st.Size == 0 {
		return false
	}
	whole, err := fingerprintOf(old, st.Size)
	return err == nil && confirm(file, whole) == nil
}

func (t *tailer) distrust() {
	for _, h := range t.current {
		h.trusted = false
	}
}

func closeHandles(handles []*handle) {
	for _, h := range handles {
		h.file.Close()
	}
}

// mayHold leaves descriptors for the rest of Runnel, which could not commit without any.
var mayHold = sync.OnceValue(func() int {
	limit := unix.Rlimit{Cur: 1024}
	_ = unix.Getrlimit(unix.RLIMIT_NOFILE, &limit) // the usual limit stands in
	return int(min(limit.Cur, 1<<30) / 2)
})

func (t *tailer) closeAll() error {
	closeHandles(slices.AppendSeq(t.former, maps.Values(t.current)))
	t.finder = finder{}
	return nil
}
