package sftp

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"

	"github.com/pkg/sftp"

	"runnel.example/runnel/catalog/internal/fileserver"
	"runnel.example/runnel/catalog/internal/transfer"
)

// packetSize is the most data in one request that every server takes.
const packetSize = 32 << 10

func describe(about fs.FileInfo) fileserver.Info {
	info := fileserver.Info{Name: about.Name(), Mode: about.Mode(), Size: about.Size(), Modified: about.ModTime()}
	if ids, ok := about.Sys().(*sftp.FileStat); ok {
		info.Owner, info.Group = strconv.FormatUint(uint64(ids.UID), 10), strconv.FormatUint(uint64(ids.GID), 10)
	}
	return info
}

func (c *session) ReadDir(dir string) (entries []fileserver.Info, err error) {
	err = c.do("list", dir, func() error {
		found, err := c.sftp.ReadDir(dir)
		entries = make([]fileserver.Info, len(found))
		for i, about := range found {
			entries[i] = describe(about)
		}
		return err
	})
	return entries, err
}

func (c *session) Stat(path string) (info fileserver.Info, err error) {
	err = c.do("find", path, func() error {
		about, err := c.sftp.Stat(path)
		if err == nil {
			info = describe(about)
		}
		return err
	})
	return info, err
}

func (c *session) RealPath(path string) (actual string, err error) {
	err = c.do("resolve", path, func() (err error) {
		actual, err = c.sftp.RealPath(path)
		return err
	})
	return actual, err
}

func (c *session) Download(path string, size int64, to func() io.Writer) error {
	return c.do("read", path, func() error {
		file, err := c.sftp.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		// With many requests under way, a server that answers one in part leaves a hole, which only the count shows.
		if size > packetSize {
			if n, err := file.WriteTo(to()); err != nil || n == size {
				return err
			}
			if _, err := file.Seek(0, io.SeekStart); err != nil {
				return err
			}
		}
		_, err = io.CopyBuffer(struct{ io.Writer }{to()}, struct{ io.Reader }{file}, make([]byte, packetSize))
		return err
	})
}

func (c *session) Upload(path string, content *io.SectionReader, stamp fileserver.Stamp, warn func(error)) error {
	err := c.do("write", path, func() error {
		file, err := c.sftp.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
		if err != nil {
			return err
		}
		var unset error
		if stamp.Permissions != nil { // before there is anything to read
			unset = file.Chmod(*stamp.Permissions)
		}
		if err := cmp.Or(c.fill(file, content), file.Close()); err != nil {
			return err
		}
		if unset = errors.Join(unset, c.apply(path, stamp)); unset != nil {
			warn(unset)
		}
		return nil
	})
	// A full disk or quota has no code of its own.
	if status, ok := errors.AsType[*sftp.StatusError](err); ok && status.FxCode() == sftp.ErrSSHFxFailure {
		return transfer.Passing(err)
	}
	return err
}

func (c *session) fill(file *sftp.File, content *io.SectionReader) error {
	const mostUnderWay = 64
	n, err := file.ReadFromWithConcurrency(content, int(min(content.Size()/packetSize+1, mostUnderWay)))
	if err == nil && n != content.Size() {
		err = fmt.Errorf("%d bytes of %d were sent", n, content.Size())
	}
	if _, syncs := c.sftp.HasExtension("fsync@openssh.com"); err != nil || !syncs {
		return err
	}
	// A server may offer it and still forbid it.
	if err := file.Sync(); !isForbidden(err) {
		return err
	}
	return nil
}

func isForbidden(err error) bool {
	status, ok := errors.AsType[*sftp.StatusError](err)
	return ok && status.FxCode() == sftp.ErrSSHFxOpUnsupported || errors.Is(err, fs.ErrPermission)
}

// apply sets a stamp's time, owner and group.
func (c *session) apply(path string, stamp fileserver.Stamp) (err error) {
	if !stamp.Modified.IsZero() {
		err = c.sftp.Chtimes(path, stamp.Modified, stamp.Modified)
	}
	if stamp.Owner == "" && stamp.Group == "" {
		return err
	}
	about, failed := c.sftp.Stat(path)
	if failed != nil {
		return errors.Join(err, failed)
	}
	now := describe(about)
	owner, badOwner := strconv.Atoi(cmp.Or(stamp.Owner, now.Owner))
	group, badGroup := strconv.Atoi(cmp.Or(stamp.Group, now.Group))
	if badOwner != nil || badGroup != nil {
		return errors.Join(err, errors.New("an owner or a group must be a number"))
	}
	return errors.Join(err, c.sftp.Chown(path, owner, group))
}

func (c *session) Rename(from, to string, replace bool) error {
	return c.do("rename "+from+" to", to, func() error {
		if _, atomic := c.sftp.HasExtension("posix-rename@openssh.com"); replace && atomic {
			if err := c.sftp.PosixRename(from, to); !isForbidden(err) {
				return err
			}
		}
		err := c.sftp.Rename(from, to)
		if err == nil || !replace || isForbidden(err) || errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if c.remove(to) != nil {
			return err
		}
		return c.sftp.Rename(from, to)
	})
}

// remove looks first, since the library would also remove an empty directory.
func (c *session) remove(path string) error {
	about, err := c.sftp.Lstat(path)
	if err == nil && about.IsDir() {
		return errors.New("it is a directory")
	}
	return c.sftp.Remove(path)
}

func (c *session) Remove(path string) error {
	return c.do("delete", path, func() error { return c.remove(path) })
}

func (c *session) RemoveDir(path string) error {
	return c.do("delete the directory", path, func() error { return c.sftp.RemoveDirectory(path) })
}

func (c *session) Mkdir(path string) error {
	return c.do("make the directory", path, func() error { return c.sftp.Mkdir(path) })
}
