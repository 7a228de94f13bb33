package files

import (
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// stat follows symbolic links.
func stat(path string) (info, error) {
	return statWith(path, func(st *unix.Stat_t) error { return unix.Stat(path, st) })
}

func statOpen(file *os.File) (info, error) {
	return statWith(file.Name(), func(st *unix.Stat_t) error { return unix.Fstat(int(file.Fd()), st) })
}

func statWith(name string, call func(*unix.Stat_t) error) (info, error) {
	var st unix.Stat_t
	if err := uninterrupted(func() error { return call(&st) }); err != nil {
		return info{}, &fs.PathError{Op: "stat", Path: name, Err: err}
	}
	return info{
		version: version{identity{uint64(st.Dev), st.Ino}, st.Size, st.Mtim.Nano()},
		mode:    uint32(st.Mode), owner: st.Uid, group: st.Gid, accessed: st.Atim.Nano(), created: st.Btim.Nano(),
	}, nil
}

func renameExclusive(from, to string) error { return unix.RenamexNp(from, to, unix.RENAME_EXCL) }

// startWriteback does nothing, because macOS starts by itself.
func startWriteback(*os.File) {}

// hasWriter is false, because macOS has no cheap way to tell.
func hasWriter(*os.File) bool { return false }

// syncFiles makes files durable, and returns an error or nil for each. On macOS
// fsync only hands a file to the drive, and File.Sync empties the drive's whole
// cache, so one of those for each device is enough.
func syncFiles(files []*os.File) []error {
	errs := make([]error, len(files))
	for i, file := range files {
		errs[i] = os.NewSyscallError("fsync", uninterrupted(func() error { return unix.Fsync(int(file.Fd())) }))
	}
	flushed := map[uint64]error{}
	for i, file := range files {
		var about info
		if errs[i] == nil {
			about, errs[i] = statOpen(file)
		}
		if errs[i] != nil {
			continue
		}
		if _, done := flushed[about.device]; !done {
			flushed[about.device] = file.Sync()
		}
		errs[i] = flushed[about.device]
	}
	return errs
}
