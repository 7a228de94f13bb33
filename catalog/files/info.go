package files

import (
	"io/fs"
	"os/user"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"runnel.example/runnel/catalog/internal/transfer"
	"runnel.example/runnel/component"
)

// identity tells files apart, whatever their names.
type identity struct{ device, inode uint64 }

// version changes when a file is written to or replaced.
type version struct {
	identity
	size     int64
	modified int64 // in nanoseconds
}

// info is what the system knows of a file. Unlike fs.FileInfo it has the time of creation.
type info struct {
	version
	mode              uint32
	owner, group      uint32
	accessed, created int64
}

func (i *info) isRegular() bool { return i.mode&unix.S_IFMT == unix.S_IFREG }
func (i *info) isDir() bool     { return i.mode&unix.S_IFMT == unix.S_IFDIR }

// declareFileAttributes documents what describe writes.
func declareFileAttributes(s *component.Spec) {
	s.Writes("file.creationTime", "When the file was made, or last modified if the file system does not say.")
	s.Writes("file.lastModifiedTime", "When the file was last written, such as `2024-03-01T09:30:00+0100`.")
	s.Writes("file.lastAccessTime", "When the file was last read.")
	s.Writes("file.owner", "The name of the file's owner, or the number if it has none.")
	s.Writes("file.group", "The name of the file's group, or the number if it has none.")
	s.Writes("file.permissions", "The file's permissions, such as `rw-r--r--`.")
}

func (i *info) describe(f component.FlowFile) {
	f.Set("file.creationTime", formatTime(i.created))
	f.Set("file.lastModifiedTime", formatTime(i.modified))
	f.Set("file.lastAccessTime", formatTime(i.accessed))
	f.Set("file.owner", ownerNames.get(i.owner))
	f.Set("file.group", groupNames.get(i.group))
	f.Set("file.permissions", fs.FileMode(i.mode).Perm().String()[1:])
}

func formatTime(nanos int64) string { return time.Unix(0, nanos).Format(transfer.TimeLayout) }

// names remembers the names of users or groups, since each look-up reads a file.
type names struct {
	known  sync.Map
	lookup func(id string) (string, error)
}

var (
	ownerNames = &names{lookup: func(id string) (string, error) {
		u, err := user.LookupId(id)
		if err != nil {
			return "", err
		}
		return u.Username, nil
	}}
	groupNames = &names{lookup: func(id string) (string, error) {
		g, err := user.LookupGroupId(id)
		if err != nil {
			return "", err
		}
		return g.Name, nil
	}}
)

func (n *names) get(id uint32) string {
	if name, ok := n.known.Load(id); ok {
		return name.(string)
	}
	number := strconv.FormatUint(uint64(id), 10)
	name, err := n.lookup(number)
	if err != nil {
		name = number
	}
	n.known.Store(id, name)
	return name
}
