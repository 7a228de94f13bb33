// Package fileserver is the work of the processors that list, fetch, get, put and delete files on a
// server. A protocol supplies a [Conn], and declares the properties in its own order.
package fileserver

import (
	"io"
	"io/fs"
	"strings"
	"time"

	"runnel.example/runnel/catalog/internal/transfer"
	"runnel.example/runnel/component"
)

// Conn is a session at a server, for one goroutine at a time. Paths have slashes, and a relative
// one starts at the user's home. Errors match [fs.ErrNotExist] and [fs.ErrPermission] where they mean that.
type Conn interface {
	// ReadDir does not follow links, and Stat does.
	ReadDir(dir string) ([]Info, error)
	Stat(path string) (Info, error)
	// RealPath is the absolute path, without links.
	RealPath(path string) (string, error)
	// Download writes a file, which had some size a moment ago. It may ask for a new writer and start again.
	Download(path string, size int64, to func() io.Writer) error
	// Upload creates or overwrites a file, and returns once the server holds it as safely as it can be asked to.
	// warn is told what of the stamp could not be set.
	Upload(path string, content *io.SectionReader, stamp Stamp, warn func(error)) error
	// Rename fails if the new name is taken, unless it is to replace.
	Rename(from, to string, replace bool) error
	// Remove removes no directory.
	Remove(path string) error
	RemoveDir(path string) error
	Mkdir(path string) error

	// Err says why the session has ended, or is nil. It and Close may be called from any goroutine.
	Err() error
	Close()
}

// Info is what a server says of a file.
type Info struct {
	Name         string
	Mode         fs.FileMode
	Size         int64
	Modified     time.Time
	Owner, Group string
}

// Stamp is what is set on a new file beside its content. Zero values set nothing.
type Stamp struct {
	Permissions  *fs.FileMode
	Modified     time.Time
	Owner, Group string
}

func (i *Info) sameVersion(other Info) bool {
	return i.Size == other.Size && i.Modified.Equal(other.Modified)
}

func (i *Info) permissions() string { return i.Mode.Perm().String()[1:] }

func declareFileAttributes(s *component.Spec) {
	s.Writes("filename", "The file's name.")
	s.Writes("file.lastModifiedTime", "When the file was last written, such as `2024-03-01T09:30:00+0100`.")
	s.Writes("file.permissions", "The file's permissions, such as `rw-r--r--`.")
	s.Writes("file.owner", "The file's owner, as the server gives it.")
	s.Writes("file.group", "The file's group, as the server gives it.")
}

func (i *Info) describe(f component.FlowFile) {
	f.Set("filename", i.Name)
	f.Set("file.lastModifiedTime", i.Modified.Local().Format(transfer.TimeLayout))
	f.Set("file.permissions", i.permissions())
	f.Set("file.owner", i.Owner)
	f.Set("file.group", i.Group)
}

// join leaves dots as they are, since attributes show paths as the user wrote them.
func join(dir, name string) string {
	if dir == "" {
		return name
	}
	return strings.TrimRight(dir, "/") + "/" + name
}
