package files

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// uninterrupted repeats a system call that a signal cut short, as happens on
// network file systems.
func uninterrupted(call func() error) error {
	for {
		if err := call(); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

// rename moves a file within a file system. Unless it may replace, it fails with
// fs.ErrExist if the new name is taken.
func rename(from, to string, replace bool) error {
	move := renameExclusive
	if replace {
		move = unix.Rename
	}
	err := uninterrupted(func() error { return move(from, to) })
	if !replace && isUnsupported(err) {
		return renameByLink(from, to)
	}
	if err != nil {
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: err}
	}
	return nil
}

// renameByLink serves file systems that have no exclusive rename, such as NFS.
// Those without hard links either leave only looking first.
func renameByLink(from, to string) error {
	switch err := os.Link(from, to); {
	case err == nil:
		return os.Remove(from)
	case errors.Is(err, fs.ErrExist) || exists(to):
		return &fs.PathError{Op: "rename to", Path: to, Err: fs.ErrExist}
	}
	return os.Rename(from, to)
}

func isUnsupported(err error) bool {
	return errors.Is(err, unix.EINVAL) || errors.Is(err, errors.ErrUnsupported)
}

// exists reports whether a name is taken, even by a link that leads nowhere.
func exists(path string) bool {
	var st unix.Stat_t
	return uninterrupted(func() error { return unix.Lstat(path, &st) }) == nil
}

// syncPath makes a file or a directory's entries durable, where its file system has a way to.
func syncPath(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := file.Sync(); !isUnsupported(err) {
		return err
	}
	return nil
}

// checkWritable fails unless files may be added to a directory and removed from it.
func checkWritable(dir string) error { return access("write to", dir, unix.W_OK|unix.X_OK) }

func checkReadable(path string) error { return access("read", path, unix.R_OK) }

func access(op, path string, mode uint32) error {
	if err := uninterrupted(func() error { return unix.Faccessat(unix.AT_FDCWD, path, mode, unix.AT_EACCESS) }); err != nil {
		return &fs.PathError{Op: op, Path: path, Err: err}
	}
	return nil
}
