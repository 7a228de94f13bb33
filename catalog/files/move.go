package files

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// move takes a fetched file to another directory.
type move struct {
	from string
	file info
	dir  string
	// uuid is the FlowFile's, and conflict a value of Move Conflict Strategy.
	uuid, conflict string
	directories    *directories
}

func (m *move) run() error {
	here, hereErr := stat(filepath.Dir(m.from))
	there, thereErr := stat(m.dir)
	switch {
	case hereErr != nil || thereErr != nil:
		return cmp.Or(unlessGone(hereErr), thereErr)
	case here.identity == there.identity && m.conflict == moveRename: // the file conflicts with itself
		return ifUnchanged(m.from, m.file.version, m.placeBeside)
	case here.identity == there.identity:
		return nil
	case here.device == there.device:
		// Two mounts of one device allow no rename between them.
		if err := ifUnchanged(m.from, m.file.version, m.place); !errors.Is(err, unix.EXDEV) {
			return err
		}
	}
	return m.copyAndRemove()
}

func (m *move) copyAndRemove() error {
	source, err := os.OpenFile(m.from, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return unlessGone(err)
	}
	defer source.Close()
	if now, err := statOpen(source); err != nil || now.version != m.file.version {
		return err
	}
	temporary := temporaryPath(m.dir, m.uuid)
	defer discard(temporary)
	if err := m.copyTo(temporary, source); err != nil {
		return err
	}
	if err := m.place(temporary); err != nil {
		return err
	}
	if err := m.directories.sync(m.dir, map[string]error{}); err != nil {
		return err
	}
	return removeIfUnchanged(m.from, m.file.version)
}

// place gives a file its name in the destination, or removes it in favour of the one there.
func (m *move) place(source string) error {
	err := rename(source, join(m.dir, filepath.Base(m.from)), m.conflict == moveReplace)
	if !errors.Is(err, fs.ErrExist) {
		return err
	}
	switch m.conflict {
	case moveRename:
		return m.placeBeside(source)
	case moveKeep:
		return os.Remove(source)
	}
	return err
}

func (m *move) placeBeside(source string) error {
	return rename(source, join(m.dir, uniqueName(filepath.Base(m.from))), false)
}

// copyTo makes a durable copy, with the permissions, the time and, if allowed, the owner.
func (m *move) copyTo(path string, source *os.File) error {
	mode := fs.FileMode(m.file.mode).Perm()
	target, err := createTemporary(path, mode)
	if err != nil {
		return err
	}
	if _, err = target.ReadFrom(source); err == nil {
		// As for mv, it is no error that a user or a file system cannot keep these.
		_ = target.Chown(int(m.file.owner), int(m.file.group))
		_ = target.Chmod(mode)
		_ = os.Chtimes(path, time.Time{}, time.Unix(0, m.file.modified))
		err = target.Sync()
	}
	return cmp.Or(err, target.Close())
}
