package files

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/uuid"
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
	err := m.place(m.from)
	if !errors.Is(err, unix.EXDEV) {
		return err
	}
	temporary := temporaryPath(m.dir, m.uuid)
	defer discard(temporary)
	if err := m.copyTo(temporary); err != nil {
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
	name := filepath.Base(m.from)
	err := rename(source, join(m.dir, name), m.conflict == moveReplace)
	if !errors.Is(err, fs.ErrExist) {
		return err
	}
	switch m.conflict {
	case moveRename:
		extension := filepath.Ext(name)
		return rename(source, join(m.dir, strings.TrimSuffix(name, extension)+"-"+uuid.NewString()+extension), false)
	case moveKeep:
		// The existing file may be the fetched one itself.
		here, hereErr := stat(filepath.Dir(m.from))
		there, thereErr := stat(m.dir)
		if err := cmp.Or(hereErr, thereErr); err != nil || here.identity == there.identity {
			return err
		}
		return os.Remove(source)
	}
	return err
}

// copyTo makes a durable copy, with the permissions, the time and, if allowed, the owner.
func (m *move) copyTo(path string) error {
	source, err := os.Open(m.from)
	if err != nil {
		return err
	}
	defer source.Close()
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
