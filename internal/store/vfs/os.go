package vfs

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// OS is the real file system. What it makes, only its owner can read.
var OS FS = osFS{}

type osFS struct{}

func (osFS) Create(path string) (File, error) { return openOS(path, os.O_RDWR|os.O_CREATE|os.O_TRUNC) }
func (osFS) Open(path string) (File, error)   { return openOS(path, os.O_RDONLY) }
func (osFS) Edit(path string) (File, error)   { return openOS(path, os.O_RDWR) }
func (osFS) Remove(path string) error         { return os.Remove(path) }
func (osFS) Rename(from, to string) error     { return os.Rename(from, to) }

// openOS avoids os.OpenFile, which spends five more system calls on learning
// that a regular file cannot be polled.
func openOS(path string, flags int) (File, error) {
	for {
		fd, err := unix.Open(path, flags|unix.O_CLOEXEC, 0o600)
		if err == nil {
			return osFile{os.NewFile(uintptr(fd), path)}, nil
		}
		if !errors.Is(err, unix.EINTR) {
			return nil, &os.PathError{Op: "open", Path: path, Err: err}
		}
	}
}

func (o osFS) MakeDir(dir string) error {
	parent := filepath.Dir(dir)
	if _, err := os.Stat(dir); err == nil || parent == dir {
		return err
	}
	if err := o.MakeDir(parent); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, os.ErrExist) {
		return err
	}
	return o.SyncDir(parent)
}

func (osFS) List(dir string) ([]Entry, error) {
	found, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	entries := make([]Entry, 0, len(found))
	for _, e := range found {
		info, err := e.Info()
		switch {
		case errors.Is(err, os.ErrNotExist):
		case err != nil:
			return nil, err
		case !info.IsDir():
			entries = append(entries, Entry{Name: e.Name(), Size: info.Size(), Modified: info.ModTime()})
		}
	}
	return entries, nil
}

func (osFS) SyncDir(dir string) error {
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}

func (osFS) Lock(path string) (io.Closer, error) {
	f, err := openOS(path, os.O_RDWR|os.O_CREATE)
	if err != nil {
		return nil, err
	}
	if err = unix.Flock(int(f.Native().Fd()), unix.LOCK_EX|unix.LOCK_NB); err == nil {
		return f, nil
	}
	if errors.Is(err, unix.EWOULDBLOCK) {
		err = ErrLocked
	}
	return nil, errors.Join(err, f.Close())
}

func (osFS) Free(dir string) (int64, error) {
	stat, err := statfs(dir)
	return int64(stat.Bavail * uint64(stat.Bsize)), err
}

func (osFS) Capacity(dir string) (int64, error) {
	stat, err := statfs(dir)
	return int64(stat.Blocks * uint64(stat.Bsize)), err
}

func statfs(dir string) (stat unix.Statfs_t, err error) {
	if err := unix.Statfs(dir, &stat); err != nil {
		return stat, &os.PathError{Op: "statfs", Path: dir, Err: err}
	}
	return stat, nil
}

type osFile struct{ *os.File }

func (f osFile) Native() *os.File { return f.File }

func (f osFile) Size() (int64, error) {
	info, err := f.Stat()
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

// fill allocates by writing, where the file system has no better way.
func (f osFile) fill(size int64) error {
	zeros := make([]byte, 1<<20)
	for offset := int64(0); offset < size; offset += int64(len(zeros)) {
		if _, err := f.WriteAt(zeros[:min(int64(len(zeros)), size-offset)], offset); err != nil {
			return err
		}
	}
	return nil
}
