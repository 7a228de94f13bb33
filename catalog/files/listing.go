package files

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"runnel.example/runnel/component"
)

// ListFile's state maps the relative path of each file listed to its mark. One more
// key, which no relative path can be, holds the settings that the others belong to.
const settingsKey = "/settings"

// keysPerUnit keeps a commit small when a million keys change at once.
const keysPerUnit = 1024

// mark leaves the inode out, because some file systems number files anew at each mount.
func mark(modified, size int64) string {
	var buffer [48]byte
	text := append(strconv.AppendInt(buffer[:0], modified, 10), ' ')
	return string(strconv.AppendInt(text, size, 10))
}

// candidate is a file that is to be listed.
type candidate struct {
	dir            *folder
	name           string
	modified, size int64
}

func (c candidate) key() string { return c.dir.relative + c.name }

// settings is all that decides which files are listed.
func (l *lister) settings() string {
	path := ""
	if l.path.IsSet() {
		path = l.path.Get().String()
	}
	return fmt.Sprintf("%s %q recurse=%t name=%q path=%q ignoreHidden=%t age=%v..%v size=%d..%d",
		l.strategy.Get(), l.directory.Get(), l.recurse.Get(), l.name.Get(), path, l.ignoreHidden.Get(),
		l.minAge.Get(), l.maxAge.Get(), l.minSize.Get(), l.maxSize.Get())
}

// list brings the state up to date with what is gone, and returns what is new, oldest first.
func (l *lister) list(ctx context.Context, out component.Emitter) ([]candidate, error) {
	defer l.stopwatch.startListing()()
	l.warnings.nextListing()
	var unseen []string
	w := walk{filter: &l.filter, log: l.spec.Log(), wants: l.matchesPath, failed: func(relative string, err error) {
		unseen = append(unseen, relative)
		l.warn(relative, err)
	}}
	found, err := w.run(ctx)
	if err != nil {
		return nil, err
	}
	first, err := l.forget(out, presence(found, unseen))
	if err != nil {
		return nil, err
	}
	news, err := l.findNew(ctx, out, found)
	if err == nil && first {
		news, err = l.begin(out, news)
	}
	if err != nil || !l.tracks() {
		return news, err
	}
	return l.awaitTick(ctx, news)
}

// presence returns a function that tells whether a file may still be there. unseen
// is the files, and the directories with their slashes, that could not be looked at.
func presence(found []*folder, unseen []string) func(key string) bool {
	names := make(map[string][]string, len(found))
	for _, dir := range found {
		names[dir.relative] = dir.names
	}
	slices.Sort(unseen)
	return func(key string) bool {
		cut := strings.LastIndexByte(key, '/') + 1
		_, present := slices.BinarySearch(names[key[:cut]], key[cut:])
		for ; !present && key != ""; key = key[:strings.LastIndexByte(key[:len(key)-1], '/')+1] {
			_, present = slices.BinarySearch(unseen, key)
		}
		return present
	}
}

// forget drops the files that are gone or, if this is the first listing with these settings, all.
func (l *lister) forget(out component.Emitter, present func(key string) bool) (first bool, err error) {
	var gone []string
	var stored string
	err = out.Do(func(s component.Session) error {
		state := l.state(s)
		if stored, _ = state.Get(settingsKey); stored != l.settings() {
			first = true
			state.Delete(settingsKey)
		}
		for key := range state.All() {
			if key != settingsKey && (first || !present(key)) {
				gone = append(gone, key)
			}
		}
		return nil
	})
	if err != nil {
		return false, err
	}
	if first && stored != "" && len(gone) > 0 {
		l.spec.Log().Warn("the directory, a filter or the strategy has changed, so files will be listed again",
			"forgotten", len(gone), "before", stored, "now", l.settings())
	}
	return first, inUnits(l, out, gone, component.State.Delete)
}

// inUnits visits items with the state at hand.
func inUnits[T any](l *lister, out component.Emitter, items []T, visit func(component.State, T)) error {
	for some := range slices.Chunk(items, keysPerUnit) {
		err := out.Do(func(s component.Session) error {
			state := l.state(s)
			for _, item := range some {
				visit(state, item)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *lister) findNew(ctx context.Context, out component.Emitter, found []*folder) (news []candidate, err error) {
	err = out.Do(func(s component.Session) error {
		state := l.state(s)
		for _, dir := range found {
			for _, name := range dir.names {
				if ctx.Err() != nil {
					return context.Cause(ctx)
				}
				file, ok := l.examine(dir, name)
				if !ok {
					continue
				}
				c := candidate{dir, name, file.modified, file.size}
				if listed, _ := state.Get(c.key()); listed != mark(c.modified, c.size) {
					news = append(news, c)
				}
			}
			dir.names = nil
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(news, func(a, b candidate) int {
		if a.modified != b.modified {
			return cmp.Compare(a.modified, b.modified)
		}
		return cmp.Or(strings.Compare(a.dir.relative, b.dir.relative), strings.Compare(a.name, b.name))
	})
	return news, nil
}

// begin completes a first listing, and returns what it is to emit. The settings are
// stored last, so that one which is cut short starts again.
func (l *lister) begin(out component.Emitter, news []candidate) ([]candidate, error) {
	old := 0
	if l.strategy.Get() == byEntities && l.initial.Get() == initialWindow {
		for old < len(news) && time.Since(time.Unix(0, news[old].modified)) > l.window.Get() {
			old++
		}
	}
	err := inUnits(l, out, news[:old], func(state component.State, c candidate) { state.Set(c.key(), mark(c.modified, c.size)) })
	if err == nil {
		err = out.Do(func(s component.Session) error {
			s.OnRollback(l.undo)
			l.state(s).Set(settingsKey, l.settings())
			return nil
		})
	}
	if err != nil {
		return nil, err
	}
	return news[old:], nil
}

// tick is how long after a write another may leave a file's time as it is. Linux
// takes file times from a clock that moves every few milliseconds, and FAT counts
// seconds in twos.
func (l *lister) tick(modified int64) time.Duration {
	switch precision := l.precision.Get(); {
	case precision == precisionMinutes:
		return time.Minute
	case precision == precisionSeconds, precision == precisionAuto && modified%int64(time.Second) == 0:
		return 2 * time.Second
	}
	return 20 * time.Millisecond
}

// awaitTick makes sure that a write after the listing will be noticed. It waits
// where it can, since a pass that left a file out would end a run until idle.
func (l *lister) awaitTick(ctx context.Context, news []candidate) ([]candidate, error) {
	var longest time.Duration
	now := time.Now()
	news = slices.DeleteFunc(news, func(c candidate) bool {
		wait := time.Unix(0, c.modified).Add(l.tick(c.modified)).Sub(now)
		if l.precision.Get() == precisionMinutes {
			return wait > 0
		}
		longest = max(longest, wait)
		return false
	})
	select {
	case <-time.After(longest):
		return news, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
