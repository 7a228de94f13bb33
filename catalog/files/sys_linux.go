package files

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// stat follows symbolic links.
func stat(path string) (info, error) { return statx(unix.AT_FDCWD, path, 0, path) }

func statOpen(file *os.File) (info, error) {
	return statx(int(file.Fd()), "", unix.AT_EMPTY_PATH, file.Name())
}

func statx(fd int, path string, flags int, name string) (info, error) {
	var st unix.Statx_t
	err := uninterrupted(func() error { return unix.Statx(fd, path, flags, unix.STATX_BASIC_STATS|unix.STATX_BTIME, &st) })
	if err != nil {
		return info{}, &fs.PathError{Op: "stat", Path: name, Err: err}
	}
	if st.Mask&unix.STATX_BTIME == 0 {
		st.Btime = st.Mtime
	}
	nanos := func(t unix.StatxTimestamp) int64 { return t.Sec*1e9 + int64(t.Nsec) }
	return info{
		version: version{identity{unix.Mkdev(st.Dev_major, st.Dev_minor), st.Ino}, int64(st.Size), nanos(st.Mtime)},
		mode:    uint32(st.Mode), owner: st.Uid, group: st.Gid, accessed: nanos(st.Atime), created: nanos(st.Btime),
	}, nil
}

func renameExclusive(from, to string) error {
	return unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_NOREPLACE)
}

// startWriteback has the disk begin on a file, so that a later sync finds less to do.
func startWriteback(file *os.File) {
	_ = unix.SyncFileRange(int(file.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE) // only a hint: the sync reports errors
}

// hasWriter reports whether some process is known to have the file open for
// writing, which is when Linux refuses a read lease. Only the file's owner and
// root may ask, and network file systems refuse leases for other reasons too.
func hasWriter(file *os.File) bool {
	_, err := unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	if err == nil {
		_, _ = unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_UNLCK) // closing the file ends it too
	}
	return errors.Is(err, unix.EAGAIN) && isLocal(file)
}

func isLocal(file *os.File) bool {
	const zfsMagic = 0x2fc12fc1
	var st unix.Statfs_t
	if unix.Fstatfs(int(file.Fd()), &st) != nil {
		return false
	}
	switch uint32(st.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC,
		unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC, zfsMagic:
		return true
	}
	return false
}

// manyFiles is how many make it worth syncing their whole file system. That empties
// the drive's cache once instead of once for each file, but waits for what other
// programs have written too. If they make a batch slow, the engine shrinks the next.
const manyFiles = 32

// syncFiles makes files durable, and returns an error or nil for each.
func syncFiles(files []*os.File) []error {
	errs := make([]error, len(files))
	if len(files) >= manyFiles && shareLocalDevice(files) && unix.Syncfs(int(files[0].Fd())) == nil {
		// Before Linux 5.8 syncfs reports no errors, so each file is asked for its own.
		for i, file := range files {
			errs[i] = os.NewSyscallError("sync_file_range", unix.SyncFileRange(int(file.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WAIT_BEFORE))
		}
		// Without a journal, syncfs writes the last inodes after it has emptied the cache.
		if err := files[0].Sync(); err != nil {
			return slices.Repeat([]error{err}, len(files))
		}
		return errs
	}
	for _, file := range files {
		startWriteback(file)
	}
	for i, file := range files {
		errs[i] = file.Sync()
	}
	return errs
}

func shareLocalDevice(files []*os.File) bool {
	first, err := statOpen(files[0])
	return err == nil && isLocal(files[0]) && !slices.ContainsFunc(files[1:], func(file *os.File) bool {
		about, err := statOpen(file)
		return err != nil || about.device != first.device
	})
}
