// Package vfs is the one way the store reaches a disk. [OS] is the real disk;
// [Disk] is one in memory that can fail any call and forget unsynced writes.
package vfs

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// FS is a file system. A file's bytes are durable after its Sync, and its name,
// or the absence of its name, after SyncDir of its directory.
type FS interface {
	// Create makes an empty file, or empties one, for reading and writing.
	Create(path string) (File, error)
	// Open opens a file for reading.
	Open(path string) (File, error)
	// Edit opens an existing file for reading and writing.
	Edit(path string) (File, error)
	Remove(path string) error
	Rename(from, to string) error
	// MakeDir makes a directory and its parents, durably.
	MakeDir(dir string) error
	// List returns the files of a directory in order of name.
	List(dir string) ([]Entry, error)
	SyncDir(dir string) error
	// Lock claims a path until the process ends or closes it. It fails with
	// [ErrLocked] while another holds it.
	Lock(path string) (io.Closer, error)
	// Free returns how many more bytes a directory's volume takes.
	Free(dir string) (int64, error)
	// Capacity returns the size of a directory's volume.
	Capacity(dir string) (int64, error)
}

// File is an open file.
type File interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
	Size() (int64, error)
	Sync() error
	// Allocate sets aside disk space for a file of that size.
	Allocate(size int64) error
	// PunchHole gives the space of a range back. The range then reads as zeros.
	PunchHole(offset, length int64) error
	// StartSync hints that a range is finished, so the disk may start on it.
	StartSync(offset, length int64)
	// Uncache hints that the file will not be read soon.
	Uncache()
	// Native returns the operating system's file, for copies inside the kernel,
	// or nil if there is none.
	Native() *os.File
}

// Entry is one file of a directory.
type Entry struct {
	Name     string
	Size     int64
	Modified time.Time
}

// ErrLocked means that another process holds the lock.
var ErrLocked = errors.New("locked by another process")

// IsFull reports whether an error means that the disk or a quota is full.
func IsFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}

// ReadFile returns all the bytes of a file.
func ReadFile(fs FS, path string) ([]byte, error) {
	f, err := fs.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	size, err := f.Size()
	if err != nil {
		return nil, err
	}
	data := make([]byte, size)
	if n, err := f.ReadAt(data, 0); n < len(data) {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	return data, nil
}

// TempSuffix ends the name of a file that [WriteFile] has not finished.
const TempSuffix = ".tmp"

// WriteFile durably makes or replaces a file. A crash leaves the old file or the
// new one, and perhaps one whose name ends in [TempSuffix].
func WriteFile(fs FS, path string, data []byte) error {
	temp := path + TempSuffix
	f, err := fs.Create(temp)
	if err != nil {
		return err
	}
	if _, err = f.WriteAt(data, 0); err == nil {
		err = f.Sync()
	}
	if err = errors.Join(err, f.Close()); err == nil {
		err = fs.Rename(temp, path)
	}
	if err != nil {
		_ = fs.Remove(temp) // the first error is the one to report
		return err
	}
	return fs.SyncDir(filepath.Dir(path))
}

// NumberedName names the file of that number, so that names sort as numbers do.
func NumberedName(number uint64, suffix string) string {
	return fmt.Sprintf("%016x%s", number, suffix)
}

// Number is the inverse of [NumberedName].
func Number(name, suffix string) (uint64, bool) {
	digits, ok := strings.CutSuffix(name, suffix)
	number, err := strconv.ParseUint(digits, 16, 64)
	return number, ok && err == nil && len(digits) == 16
}
