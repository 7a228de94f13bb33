package files

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const (
	temporaryPrefix = ".runnel-"
	temporarySuffix = ".tmp"
	// abandonedAfter is far longer than any write takes, even another node's.
	abandonedAfter = 24 * time.Hour
)

// temporaryPath is where a FlowFile's file is written before it gets its name.
// A uuid survives a crash, so the next attempt finds what the last one left.
func temporaryPath(dir, uuid string) string { return join(dir, temporaryPrefix+uuid+temporarySuffix) }

func isTemporary(name string) bool {
	return strings.HasPrefix(name, temporaryPrefix) && strings.HasSuffix(name, temporarySuffix)
}

// createTemporary never writes into a leftover, which may be a link to another file.
func createTemporary(path string, mode fs.FileMode) (*os.File, error) {
	// O_NONBLOCK means nothing to a regular file, and saves os four system calls.
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL | unix.O_NONBLOCK
	file, err := os.OpenFile(path, flags, mode)
	if errors.Is(err, fs.ErrExist) {
		if err = os.Remove(path); err == nil {
			return os.OpenFile(path, flags, mode)
		}
	}
	return file, err
}

// discard removes a temporary file if there is one. Should that fail, sweep is left to.
func discard(path string) { _ = unix.Unlink(path) }

// sweep removes the temporary files of FlowFiles that did not come back after a
// crash. It goes by the time of the last change, which Last Modified Time cannot set.
func sweep(ctx context.Context, dir string, now time.Time) {
	_ = eachEntry(ctx, dir, func(entry fs.DirEntry) { // a directory that cannot be read yet is no reason not to start
		if !isTemporary(entry.Name()) {
			return
		}
		var st unix.Stat_t
		if path := join(dir, entry.Name()); unix.Lstat(path, &st) == nil && now.Sub(time.Unix(st.Ctim.Unix())) > abandonedAfter {
			discard(path)
		}
	})
}
