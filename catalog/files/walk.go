package files

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"runnel.example/runnel/catalog/internal/listing"
	"runnel.example/runnel/component"
)

var errDataFolder = errors.New("it is a data folder of Runnel, since it holds " + component.DataFolderMark)

// folder is a directory at or below the input directory, with the names in it
// that the filter accepts, sorted.
type folder struct {
	// Both end in a slash, except that the input directory's relative path is empty.
	absolute, relative string
	names              []string
}

// selection is where a walk looks, and for which names.
type selection interface {
	root() string
	recurses() bool
	acceptsName(name string) (bool, error)
}

// walk is one listing. It reads names only, and asks about no ordinary file.
type walk struct {
	filter selection
	log    *slog.Logger
	// wants says whether the files of a directory count. Those below it may, either way.
	wants func(dir *folder) (bool, error)
	// failed is told of a directory or a name that had to be left out.
	failed func(relative string, err error)
	// onlyLooks leaves abandoned claims as they are.
	onlyLooks bool

	found   []*folder
	parents []identity
}

// run lists the input directory. Only trouble with that one is an error.
func (w *walk) run(ctx context.Context) ([]*folder, error) {
	err := w.visit(ctx, &folder{absolute: join(w.filter.root(), "")})
	return w.found, err
}

func (w *walk) visit(ctx context.Context, dir *folder) error {
	about, err := stat(dir.absolute)
	if err != nil || slices.Contains(w.parents, about.identity) { // a link back up the tree
		return err
	}
	if exists(dir.absolute + component.DataFolderMark) {
		return &fs.PathError{Op: "list", Path: dir.absolute, Err: errDataFolder}
	}
	w.parents = append(w.parents, about.identity)
	defer func() { w.parents = w.parents[:len(w.parents)-1] }()

	children, abandoned, err := w.read(ctx, dir)
	if err == nil && abandoned && !w.onlyLooks {
		if err := releaseClaims(ctx, w.log, dir.absolute); err != nil {
			w.failed(dir.relative+claimPrefix, err)
		}
		dir.names = nil
		children, _, err = w.read(ctx, dir)
	}
	if err != nil {
		return err
	}
	if len(dir.names) > 0 {
		slices.Sort(dir.names)
		w.found = append(w.found, dir)
	}
	slices.Sort(children)
	for _, name := range children {
		child := &folder{absolute: dir.absolute + name + "/", relative: dir.relative + name + "/"}
		err := w.visit(ctx, child)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			w.failed(child.relative, err)
		}
	}
	return nil
}

// read fills in a directory's names, and returns those of its subdirectories and
// whether it has abandoned claims.
func (w *walk) read(ctx context.Context, dir *folder) (children []string, abandoned bool, err error) {
	wanted, err := w.wants(dir)
	if err != nil {
		return nil, false, err
	}
	err = eachEntry(ctx, dir.absolute, func(entry fs.DirEntry) {
		name, isDir := entry.Name(), entry.IsDir()
		if entry.Type()&fs.ModeSymlink != 0 {
			target, err := stat(dir.absolute + name)
			isDir = err == nil && target.isDir()
		}
		switch {
		case isClaim(name):
			abandoned = abandoned || isAbandonedClaim(name)
		case isDir && w.filter.recurses():
			children = append(children, name)
		case wanted && !isDir && !isTemporary(name):
			if ok, err := w.filter.acceptsName(name); err != nil {
				w.failed(dir.relative+name, err)
			} else if ok {
				dir.names = append(dir.names, name)
			}
		}
	})
	return children, abandoned, err
}

// eachEntry reads a directory a part at a time, since it may be huge.
func eachEntry(ctx context.Context, path string, visit func(fs.DirEntry)) error {
	dir, err := os.OpenFile(path, os.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return err
	}
	defer dir.Close()
	for ctx.Err() == nil {
		entries, err := dir.ReadDir(1024)
		for _, entry := range entries {
			visit(entry)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}

// matchesPath applies the Path Filter to a directory.
func (c *filter) matchesPath(dir *folder) (bool, error) {
	if !c.filtersPaths() {
		return true, nil
	}
	return c.path.Get().Matches(strings.TrimSuffix(dir.relative, "/"))
}

type warnings struct{ listing.Warnings }

func (w *warnings) add(log *slog.Logger, relative string, err error) {
	report := log.Error
	if errors.Is(err, errDataFolder) || errors.Is(err, errLineBreak) { // left out by the rules, not by a fault
		report = log.Warn
	}
	w.Add(report, relative, err)
}
