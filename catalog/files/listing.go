package files

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"runnel.example/runnel/catalog/internal/listing"
	"runnel.example/runnel/component"
)

// candidate is a file that is to be listed.
type candidate struct {
	dir            *folder
	name           string
	modified, size int64
}

func (c candidate) Key() string                     { return c.dir.relative + c.name }
func (c candidate) Version() (modified, size int64) { return c.modified, c.size }

func (c candidate) Compare(other candidate) int {
	return cmp.Or(strings.Compare(c.dir.relative, other.dir.relative), strings.Compare(c.name, other.name))
}

// settings is all that decides which files are listed.
func (l *lister) settings() string {
	path := ""
	if l.path.IsSet() {
		path = l.path.Get().String()
	}
	return fmt.Sprintf("%s %q recurse=%t name=%q path=%q ignoreHidden=%t %s",
		l.tree.Strategy.Get(), l.directory.Get(), l.recurse.Get(), l.name.Get(), path, l.ignoreHidden.Get(), l.bounds.Settings())
}

// list brings the state up to date with what is gone, and returns what is new, oldest first.
func (l *lister) list(ctx context.Context, out component.Emitter) ([]candidate, error) {
	defer l.stopwatch.startListing()()
	l.warnings.NextListing()
	var unseen []string
	w := walk{filter: &l.filter, log: l.spec.Log(), wants: l.matchesPath, failed: func(relative string, err error) {
		unseen = append(unseen, relative)
		l.warn(relative, err)
	}}
	found, err := w.run(ctx)
	if err != nil {
		return nil, err
	}
	names := make(map[string][]string, len(found))
	for _, dir := range found {
		names[dir.relative] = dir.names
	}
	return l.tree.News(ctx, out, l.settings(), listing.Presence(names, unseen), func(yield func(candidate) bool) {
		clear(names)
		for _, dir := range found {
			for _, name := range dir.names {
				if file, ok := l.examine(dir, name); ctx.Err() != nil || ok && !yield(candidate{dir, name, file.modified, file.size}) {
					return
				}
			}
			dir.names = nil
		}
	})
}
