package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"runnel.example/runnel/catalog/internal/transfer"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
)

const listingStep = "List the directory"

// survey counts what a listing would find, with no regard to what was taken before.
// usable is asked about each directory that has such files.
func (c *filter) survey(ctx context.Context, wants func(*folder) (bool, error), usable func(dir string) error) (string, error) {
	var first error
	matching, troubles := 0, 0
	note := func(_ string, err error) {
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, errDataFolder) {
			first, troubles = cmp.Or(first, err), troubles+1
		}
	}
	w := walk{filter: c, wants: wants, failed: note, onlyLooks: true}
	found, err := w.run(ctx)
	if err != nil {
		return "", err
	}
	for _, dir := range found {
		note(dir.relative, usable(dir.absolute))
		for _, name := range dir.names {
			if ctx.Err() != nil {
				return "", context.Cause(ctx)
			}
			file, err := stat(dir.absolute + name)
			if err == nil && c.accepts(&file) {
				matching, err = matching+1, checkReadable(dir.absolute+name)
			}
			note(name, err)
		}
	}
	if first != nil {
		return "", fmt.Errorf("files that match the filters: %d; files or directories that cannot be used: %d, the first being: %w", matching, troubles, first)
	}
	return fmt.Sprintf("Files in %s that match the filters: %d.", c.directory.Get(), matching), nil
}

func (g *getter) verify(ctx context.Context, _ expression.Attributes) (string, error) {
	if err := g.checkRemovable(g.directory.Get()); err != nil {
		return "", err
	}
	return g.survey(ctx, g.wants, g.checkRemovable)
}

func (l *lister) verify(ctx context.Context, _ expression.Attributes) (string, error) {
	return l.survey(ctx, l.matchesPath, func(string) error { return nil })
}

// verifyDestination reports whether files could be written to a directory.
func verifyDestination(dir string, create bool) (string, error) {
	existing := dir
	for create && !exists(existing) && existing != "/" {
		existing = filepath.Dir(existing)
	}
	about, err := stat(existing)
	switch {
	case err != nil:
		return "", err
	case !about.isDir():
		return "", fmt.Errorf("%q is not a directory", existing)
	case existing != dir:
		return fmt.Sprintf("%s does not exist, and can be made.", dir), checkWritable(existing)
	}
	return fmt.Sprintf("%s can be written to.", dir), checkWritable(dir)
}

func (p *putter) verify(_ context.Context, attributes expression.Attributes) (string, error) {
	dir, err := transfer.ForVerify(p.directory, attributes)
	if err != nil {
		return "", err
	}
	return verifyDestination(dir, p.createDirs.Get())
}

func (c *fetcher) verifyFile(_ context.Context, attributes expression.Attributes) (string, error) {
	path, err := transfer.ForVerify(c.file, attributes)
	if err != nil {
		return "", err
	}
	file, err := stat(path)
	switch {
	case err != nil:
		return "", err
	case !file.isRegular():
		return "", fmt.Errorf("%q is not a regular file", path)
	case c.completion.Get() != completeNone:
		return fmt.Sprintf("%s can be read and removed.", path), cmp.Or(checkReadable(path), checkWritable(filepath.Dir(path)))
	}
	return fmt.Sprintf("%s can be read.", path), checkReadable(path)
}

func (c *fetcher) verifyMove(_ context.Context, attributes expression.Attributes) (string, error) {
	if c.completion.Get() != completeMove {
		return "", component.Skip("Files are not moved.")
	}
	dir, err := transfer.ForVerify(c.destination, attributes)
	if err != nil {
		return "", err
	}
	return verifyDestination(dir, true)
}
