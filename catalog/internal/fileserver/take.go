package fileserver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"

	"runnel.example/runnel/component"
)

var errChanged = errors.New("it changed while it was read")

// download makes a file a FlowFile's content. If the file is then to be removed, it must not change meanwhile.
func download(conn Conn, name string, f component.FlowFile, mustHold bool) (Info, error) {
	before, err := conn.Stat(name)
	if err != nil {
		return before, err
	}
	if !before.Mode.IsRegular() {
		return before, fmt.Errorf("%s is not a regular file", name)
	}
	if err := conn.Download(name, before.Size, func() io.Writer { return f.Write() }); err != nil || !mustHold {
		return before, err
	}
	// Some servers remove a file as soon as it has been read.
	if after, err := conn.Stat(name); err == nil && !before.sameVersion(after) {
		return before, fmt.Errorf("%s: %w", name, errChanged)
	}
	return before, nil
}

// afterCommit disposes of a file once its FlowFile is durable, unless it is no longer what was read.
func (c *Client) afterCommit(ctx context.Context, f component.FlowFile, login Login, name string, read Info, dispose func(Conn) error) {
	f.Session().AfterCommit(func() error {
		err := c.use(context.WithoutCancel(ctx), login, func(conn Conn) error {
			switch now, err := conn.Stat(name); {
			case errors.Is(err, fs.ErrNotExist):
				return nil
			case err != nil:
				return err
			case !read.sameVersion(now):
				return errors.New("it has changed since")
			}
			return dispose(conn)
		})
		if err != nil {
			return fmt.Errorf("%s was fetched, and is still on the server: %w", name, err)
		}
		return nil
	})
}

// Directories is the properties that say whether and how to make a missing directory.
type Directories struct {
	// Create is Create Directory.
	Create *component.Property[bool]
	// blind is nil where the protocol has no such property.
	blind *component.Property[bool]
}

// DeclareDirectories declares Create Directory and, with blind, Disable Directory Listing.
func (d *Directories) DeclareDirectories(s *component.Spec, blind bool) {
	d.Create = component.Prop(s, "Create Directory", component.Bool, "Whether to make the directory, and its parents, if it is missing.").Default("false")
	if blind {
		d.blind = component.Prop(s, "Disable Directory Listing", component.Bool,
			"Whether to make it without first asking if it is there, for a server that will not say.").Default("false").Optional()
	}
}

func (d *Directories) ensure(conn Conn, dir string) error {
	if !d.Create.Get() || dir == "" {
		return nil
	}
	blind := d.blind != nil && d.blind.Get()
	if !blind {
		if _, err := conn.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	err := conn.Mkdir(dir)
	if parent := path.Dir(path.Clean(dir)); errors.Is(err, fs.ErrNotExist) && len(parent) < len(path.Clean(dir)) {
		if err := d.ensure(conn, parent); err != nil {
			return err
		}
		err = conn.Mkdir(dir)
	}
	// Servers have no code for a directory that is there, as when another task has just made it.
	if err == nil || errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) && !blind {
		return err
	}
	return conn.Err()
}
