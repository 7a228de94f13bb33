// Package refdoc makes the reference pages of components from their declarations.
package refdoc

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"runnel.example/runnel/component"
)

const notice = "<!-- Generated from the declarations by `go generate ./catalog`. Do not edit. -->\n"

// Pages returns an index and a page for each type, by file name.
func Pages(types []*component.Type) map[string][]byte {
	var descriptions []*component.Description
	pages := map[string][]byte{}
	for _, t := range types {
		descriptions = append(descriptions, t.Describe())
		pages[fileName(t.Describe())] = componentPage(t.Describe())
	}
	slices.SortFunc(descriptions, func(a, b *component.Description) int { return strings.Compare(a.Name, b.Name) })
	pages["README.md"] = indexPage(descriptions)
	return pages
}

func fileName(d *component.Description) string { return d.Name + ".md" }

// Stale lists the files in dir that are missing, out of date, or generated for a type that is gone.
func Stale(dir string, pages map[string][]byte) (names []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	missing := maps.Clone(pages)
	for _, entry := range entries {
		name := entry.Name()
		if delete(missing, name); entry.IsDir() {
			continue
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		if page, wanted := pages[name]; (wanted || bytes.HasPrefix(text, []byte(notice))) && !bytes.Equal(text, page) {
			names = append(names, name)
		}
	}
	return append(names, slices.Sorted(maps.Keys(missing))...), nil
}

// Write brings dir up to date.
func Write(dir string, pages map[string][]byte) error {
	stale, err := Stale(dir, pages)
	errs := []error{err, os.MkdirAll(dir, 0o755)}
	for _, name := range stale {
		if page, wanted := pages[name]; wanted {
			errs = append(errs, os.WriteFile(filepath.Join(dir, name), page, 0o644))
		} else {
			errs = append(errs, os.Remove(filepath.Join(dir, name)))
		}
	}
	return errors.Join(errs...)
}
