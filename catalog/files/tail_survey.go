package files

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

var errOtherCompression = errors.New("of compressed files, only .gz can be read")

// sighting is one file, as a pass found it.
type sighting struct {
	path, log string
	info
	// active is whether it stands at the log's path.
	active bool
	// owners are the logs whose rolling pattern matches it.
	owners []string
	// held is nil for a file that was only listed.
	held   *handle
	cursor *cursor
	// unusable is set once it has failed in this pass.
	unusable bool
}

func (f *sighting) isPacked() bool { return f.held == nil && filepath.Ext(f.path) == ".gz" }

// open calls use with the file, provided that its path has not passed to another.
func (f *sighting) open(use func(*os.File) error) error {
	if f.held != nil {
		return use(f.held.file)
	}
	file, now, err := openRegular(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return errMoved
	} else if err != nil {
		return err
	}
	defer file.Close()
	if now.identity != f.identity {
		return errMoved
	}
	return use(file)
}

// survey is what one pass works on.
type survey struct {
	// files has each file once, however many names it has, in the order of reading.
	files      []*sighting
	byIdentity map[identity]*sighting
	// held has each log's open files that a rolled one could be a copy of: the active
	// one, and former ones that no listing shows.
	held map[string][]*sighting
	// blind has the logs that could not be looked at, whose cursors must stay as they are.
	blind map[string]bool
	// names has the sorted names in each directory that was read.
	names map[string][]string
	// unpaired has the cursors, by log, whose files were not found under their inodes.
	unpaired map[string][]*cursor
}

func (v *survey) add(f *sighting) *sighting {
	if known := v.byIdentity[f.identity]; known != nil {
		return known
	}
	v.byIdentity[f.identity], v.files = f, append(v.files, f)
	if f.held != nil {
		v.held[f.log] = append(v.held[f.log], f)
	}
	return f
}

// survey takes the sizes of the active files before it lists the rolled ones, and no more
// than those sizes is read. So a copy that the listing misses has all that is read, and
// what a writer added to its old file before it turned to the new one is read first.
func (t *tailer) survey(ctx context.Context) (*survey, error) {
	logs, err := t.logs(ctx)
	if err != nil {
		return nil, err
	}
	v := &survey{byIdentity: make(map[identity]*sighting, len(logs)), held: map[string][]*sighting{}, blind: map[string]bool{}}
	// Under back pressure the logs take turns, or a busy one would starve those after it.
	next, _ := slices.BinarySearch(logs, t.served+"\x00")
	for _, log := range slices.Concat(logs[next:], logs[:next]) {
		switch h, err := t.hold(log); {
		case errors.Is(err, errMoved):
			return nil, err
		case err != nil:
			v.blind[log] = true
			t.warn(log, err)
		case h != nil:
			v.add(&sighting{path: log, log: log, info: h.info, active: true, held: h})
		}
	}
	if err := t.addRolled(ctx, v, logs); err != nil {
		return nil, err
	}
	if !t.recovered {
		t.recoverRenamed(ctx, v)
		t.recovered = true
	}
	for _, h := range t.former {
		if now, err := statOpen(h.file); err != nil {
			t.warn(h.log, err)
		} else {
			h.info = now
			v.add(&sighting{path: h.log, log: h.log, info: now, held: h})
		}
	}
	v.files = slices.DeleteFunc(v.files, func(f *sighting) bool { return v.blind[f.log] })
	slices.SortStableFunc(v.files, func(a, b *sighting) int {
		switch {
		case a.active && b.active:
			return 0
		case a.active:
			return 1
		case b.active:
			return -1
		}
		return cmp.Or(cmp.Compare(a.modified, b.modified), cmp.Compare(a.path, b.path))
	})
	return v, nil
}

// addRolled lists until two listings agree, since one that a chain of renames runs through can miss a file.
func (t *tailer) addRolled(ctx context.Context, v *survey, logs []string) error {
	const attempts = 10
	v.names = map[string][]string{}
	if !t.rolling.IsSet() {
		return nil
	}
	for range attempts {
		clear(v.names)
		var found []*sighting
		for _, log := range logs {
			if err := t.listRolled(ctx, v, log, &found); err != nil {
				v.blind[log] = true
				t.warn(log, err)
			}
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		previous := t.listed
		t.listed = make(map[string]identity, len(found))
		for _, f := range found {
			t.listed[f.path] = f.identity
		}
		if maps.Equal(previous, t.listed) {
			for _, f := range found {
				if f.size > 0 && !v.blind[f.log] {
					first := v.add(f)
					first.owners = append(first.owners, f.log)
				}
			}
			return nil
		}
	}
	return errMoved
}

func (t *tailer) listRolled(ctx context.Context, v *survey, log string, found *[]*sighting) error {
	dir, tailed := filepath.Split(log)
	names, err := v.namesIn(ctx, dir)
	if err != nil {
		return err
	}
	for _, name := range t.rolling.Get().pick(names, tailed) {
		switch stem, extension := splitExtension(name); extension {
		case ".bz2", ".xz", ".zst", ".zip", ".lz4", ".Z":
			t.warn(dir+name, errOtherCompression)
			continue
		case ".gz":
			if _, beingMade := slices.BinarySearch(names, stem); beingMade {
				continue
			}
		}
		// One that has just gone stays in, with no identity, so that the listing is made again.
		about, err := stat(dir + name)
		if unlessGone(err) != nil {
			return err
		}
		if err != nil || about.isRegular() {
			*found = append(*found, &sighting{path: dir + name, log: log, info: about})
		}
	}
	return nil
}

func (v *survey) namesIn(ctx context.Context, dir string) ([]string, error) {
	names, read := v.names[dir]
	if !read {
		err := eachEntry(ctx, dir, func(entry fs.DirEntry) {
			if !isTemporary(entry.Name()) && !isClaim(entry.Name()) {
				names = append(names, entry.Name())
			}
		})
		if unlessGone(err) != nil {
			return nil, err
		}
		slices.Sort(names)
		v.names[dir] = names
	}
	return names, nil
}

// recoverRenamed opens the files that were renamed while the processor was stopped, to
// names in their directory that no pattern matches. It does its best, and fails silently.
func (t *tailer) recoverRenamed(ctx context.Context, v *survey) {
	present := map[uint64]bool{}
	for id := range v.byIdentity {
		present[id.inode] = true
	}
	sought := map[string]map[uint64]*cursor{}
	for _, c := range t.ledger.cursors {
		if dir, _ := filepath.Split(c.Log); !t.ledger.fresh && c.Gone == 0 && c.Print.Length > 0 && !present[c.Inode] {
			if sought[dir] == nil {
				sought[dir] = map[uint64]*cursor{}
			}
			sought[dir][c.Inode] = c
		}
	}
	for dir, cursors := range sought {
		names, _ := v.namesIn(ctx, dir)
		for _, name := range names {
			about, err := stat(dir + name)
			c := cursors[about.inode]
			if err != nil || c == nil {
				continue
			}
			if file, _, err := openRegular(dir + name); err == nil && confirm(file, c.Print) == nil {
				t.former = append(t.former, &handle{log: c.Log, file: file, left: time.Now()})
			} else if err == nil {
				file.Close()
			}
		}
	}
}
