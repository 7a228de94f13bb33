package fileserver

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"runnel.example/runnel/catalog/internal/listing"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression/javaregex"
)

// Limits on one listing.
const (
	maxDepth = 100
	maxFiles = 5_000_000
)

// Filter is the properties that choose files by name.
type Filter struct {
	spec                          *component.Spec
	recurse, follow, ignoreDotted *component.Property[bool]
	name, path                    *component.Property[*javaregex.Regexp]
	warnings                      listing.Warnings
}

// DeclareDepth declares Search Recursively and Follow Symbolic Links.
func (c *Filter) DeclareDepth() {
	c.recurse = component.Prop(c.spec, "Search Recursively", component.Bool, "Whether to look in subdirectories too.").Default("false")
	c.follow = component.Prop(c.spec, "Follow Symbolic Links", component.Bool, "Whether to take links to files, and to enter links to directories.").
		Default("false").Formerly("follow-symlink")
}

// DeclarePatterns declares File Filter Regex and Path Filter Regex.
func (c *Filter) DeclarePatterns() {
	c.name = component.Prop(c.spec, "File Filter Regex", component.Regex, "A file's whole name must match this.").Optional()
	c.path = component.Prop(c.spec, "Path Filter Regex", component.Regex,
		"For a file in a subdirectory, the path to that from Remote Path, such as `2024/03`, must match this.").Optional()
}

// DeclareDotted declares Ignore Dotted Files.
func (c *Filter) DeclareDotted() {
	c.ignoreDotted = component.Prop(c.spec, "Ignore Dotted Files", component.Bool,
		"Whether to pass over files and directories whose names start with a dot.").Default("true")
}

// folder is a directory that has been read.
type folder struct {
	// path is as the user wrote its start. relative is empty, or ends in a slash.
	path, relative string
}

// file is one that passed the filter.
type file struct {
	Info
	dir *folder
}

func (f *file) Key() string                     { return f.dir.relative + f.Name }
func (f *file) Version() (modified, size int64) { return f.Modified.UnixNano(), f.Size }
func (f *file) Compare(other *file) int         { return strings.Compare(f.Key(), other.Key()) }
func (f *file) path() string                    { return join(f.dir.path, f.Name) }

// walk is one look at a tree.
type walk struct {
	*Filter
	conn Conn
	// enough ends the walk early, if it is not zero.
	enough int

	// files are in order of name within each directory.
	files []*file
	// unseen is the keys of what could not be looked at.
	unseen []string
}

func (c *Filter) walk(conn Conn, root string, enough int) (*walk, error) {
	c.warnings.NextListing()
	w := &walk{Filter: c, conn: conn, enough: enough}
	if trimmed := strings.TrimRight(root, "/"); trimmed != "" {
		root = trimmed
	}
	return w, w.enter(&folder{path: root}, nil)
}

var errTooMany = fmt.Errorf("there are more than %d files: list fewer, with a filter or another directory", maxFiles)

// enter reads a directory. above is the real paths that lead to it, where links are followed.
func (w *walk) enter(dir *folder, above []string) error {
	path := cmp.Or(dir.path, ".")
	if strings.Count(dir.relative, "/") >= maxDepth {
		return fmt.Errorf("it is more than %d directories deep", maxDepth)
	}
	if w.follow.Get() {
		actual, err := w.conn.RealPath(path)
		if err != nil || slices.Contains(above, actual) {
			return err
		}
		above = append(above, actual)
	}
	entries, err := w.conn.ReadDir(path)
	if err != nil {
		return err
	}
	slices.SortFunc(entries, func(a, b Info) int { return strings.Compare(a.Name, b.Name) })
	below, err := w.choose(dir, entries)
	for _, sub := range below {
		if err != nil || w.isDone() {
			break
		}
		err = w.passOver(sub.relative, w.enter(sub, above))
	}
	return err
}

func (w *walk) isDone() bool { return w.enough > 0 && len(w.files) >= w.enough }

// choose takes a directory's files, and returns its subdirectories.
func (w *walk) choose(dir *folder, entries []Info) (below []*folder, err error) {
	wanted := true
	if w.recurse.Get() && w.path.IsSet() && dir.relative != "" {
		if wanted, err = w.path.Get().Matches(strings.TrimSuffix(dir.relative, "/")); err != nil {
			return nil, err
		}
	}
	for _, entry := range entries {
		name, enters := entry.Name, w.recurse.Get()
		if !isPlain(name) || name[0] == '.' && w.ignoreDotted.Get() {
			continue
		}
		if entry.Mode&fs.ModeSymlink != 0 && w.follow.Get() {
			if entry, err = w.conn.Stat(join(dir.path, name)); err != nil {
				if err = w.passOver(dir.relative+name, err); err != nil {
					return nil, err
				}
				continue
			}
			entry.Name, enters = name, true
		}
		matches := wanted && entry.Mode.IsRegular() && !w.isDone()
		if matches && w.name.IsSet() {
			if matches, err = w.name.Get().Matches(name); err != nil {
				return nil, err
			}
		}
		switch {
		case entry.Mode.IsDir() && enters:
			below = append(below, &folder{join(dir.path, name), dir.relative + name + "/"})
		case matches && len(w.files) == maxFiles:
			return nil, errTooMany
		case matches:
			w.files = append(w.files, &file{entry, dir})
		}
	}
	return below, nil
}

func isPlain(name string) bool {
	return name != "" && name != "." && name != ".." && !strings.Contains(name, "/")
}

// passOver goes on without a file or a directory, unless the whole walk has failed.
func (w *walk) passOver(key string, err error) error {
	switch {
	case err == nil, w.conn.Err() != nil, errors.Is(err, errTooMany):
		return err
	case !errors.Is(err, fs.ErrNotExist):
		w.unseen = append(w.unseen, key)
		w.warnings.Add(w.spec.Log().Error, key, err)
	}
	return nil
}
