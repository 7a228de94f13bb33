package files

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"time"
)

// match gives each file a cursor: the one with its inode and content, or else one with
// its content whose own file is gone, or else a new one. An unknown compressed file gets none yet.
func (t *tailer) match(v *survey) error {
	known := map[string]bool{}
	byInode := make(map[uint64][]*cursor, len(t.ledger.cursors))
	for _, c := range t.ledger.cursors {
		c.file, known[c.Log] = nil, known[c.Log] || c.Gone == 0
		byInode[c.Inode] = append(byInode[c.Inode], c)
	}
	if err := t.eachUnpaired(v, func(f *sighting) error { return pairByInode(f, byInode[f.inode]) }); err != nil {
		return err
	}
	v.unpaired = map[string][]*cursor{}
	for _, c := range t.ledger.cursors {
		if c.file == nil && !v.blind[c.Log] {
			v.unpaired[c.Log] = append(v.unpaired[c.Log], c)
		}
	}
	if err := t.eachUnpaired(v, v.pairByContent); err != nil {
		return err
	}
	t.noteRotations(v)
	if err := t.eachUnpaired(v, func(f *sighting) error { return t.adopt(v, f, known[f.log]) }); err != nil {
		return err
	}
	for _, f := range v.files {
		if f.cursor != nil {
			if err := t.excuse(f, t.refresh(v, f)); err != nil {
				return err
			}
		}
	}
	if len(t.ledger.changed) == 0 {
		return nil
	}
	// All of this is void if a file was truncated meanwhile.
	for _, f := range v.files {
		if f.active && !f.unusable {
			if err := t.excuse(f, confirm(f.held.file, f.held.whole)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *tailer) eachUnpaired(v *survey, step func(*sighting) error) error {
	for _, f := range v.files {
		if f.cursor == nil && !f.unusable {
			if err := t.excuse(f, step(f)); err != nil {
				return err
			}
		}
	}
	return nil
}

// excuse lets the other files go on after a fault of one.
func (t *tailer) excuse(f *sighting, err error) error {
	if err == nil || errors.Is(err, errMoved) {
		return err
	}
	f.unusable = true
	t.warn(f.path, err)
	return nil
}

func (f *sighting) pair(c *cursor) {
	if c != nil {
		f.cursor, c.file = c, f
	}
}

func pairByInode(f *sighting, cursors []*cursor) error {
	var candidates []*cursor
	for _, c := range cursors {
		switch {
		case c.file != nil:
		case c.Gone == 0 && c.seen == f.version && c.Print.Length > 0:
			f.pair(c)
			return nil
		// With nothing read there is only the inode to go by, and inodes are used again.
		case c.Print.Length > 0 || f.active && c.Role == active && c.Log == f.log:
			candidates = append(candidates, c)
		}
	}
	return f.pairWithBest(candidates)
}

func (v *survey) pairByContent(f *sighting) error {
	candidates := v.orphansOf(f.owners)
	if f.active { // it may have been saved anew, or its file system mounted anew
		for _, c := range v.unpaired[f.log] {
			if c.Role == active && c.file == nil && c.Print.Length > 0 {
				candidates = append(candidates, c)
			}
		}
	}
	return f.pairWithBest(candidates)
}

// orphansOf returns the cursors of some logs that have read something and have no file.
func (v *survey) orphansOf(logs []string) (orphans []*cursor) {
	for _, log := range logs {
		for _, c := range v.unpaired[log] {
			if c.file == nil && c.Print.Length > 0 {
				orphans = append(orphans, c)
			}
		}
	}
	return orphans
}

func (f *sighting) pairWithBest(candidates []*cursor) error {
	if len(candidates) == 0 {
		return nil
	}
	return f.open(func(file *os.File) error {
		c, err := bestFit(file, f.size, candidates)
		f.pair(c)
		return err
	})
}

// bestFit returns the cursor that has got furthest in a file's content, or nil. Those that are gone come last.
func bestFit(file *os.File, size int64, candidates []*cursor) (*cursor, error) {
	slices.SortStableFunc(candidates, func(a, b *cursor) int {
		return cmp.Or(cmp.Compare(min(a.Gone, 1), min(b.Gone, 1)), cmp.Compare(b.Offset, a.Offset))
	})
	for _, c := range candidates {
		// A few bytes are too little reason to pass over more than themselves.
		vouches := c.Role == copied || c.Offset > c.Print.Length
		if vouches && c.Print.Length < min(size, tellingLength) {
			continue
		}
		if fits, err := startsWith(file, c.Print); fits {
			return c, nil
		} else if err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// noteRotations deals with each active cursor whose file has left its path or was truncated.
func (t *tailer) noteRotations(v *survey) {
	copies := map[string][]*cursor{}
	for _, c := range t.ledger.cursors {
		if c.Role == copied {
			copies[c.Log] = append(copies[c.Log], c)
		}
	}
	for _, c := range t.ledger.cursors {
		stays := c.file != nil && c.file.active && c.file.log == c.Log
		standing := v.held[c.Log]
		if c.Role != active || stays || v.blind[c.Log] || len(standing) > 0 && standing[0].unusable {
			continue
		}
		t.setRole(c, rolled)
		heirs := copies[c.Log]
		for _, heir := range heirs {
			t.setRole(heir, rolled)
			heir.Offset = everything
		}
		switch {
		case c.file != nil:
		case len(heirs) > 0:
			// The copy may well be shorter than what was read, so no fingerprint would have found it.
			slices.MaxFunc(heirs, func(a, b *cursor) int { return cmp.Compare(a.Print.Length, b.Print.Length) }).Offset = c.Offset
		case c.Offset > 0 && !t.ledger.fresh:
			c.Role = displaced
		}
	}
}

func (t *tailer) setRole(c *cursor, to role) {
	if c.Role != to {
		c.Role, c.settled = to, false
		t.ledger.touch(c)
	}
}

// adopt makes the cursor of a file that has not been seen before.
func (t *tailer) adopt(v *survey, f *sighting, logIsKnown bool) error {
	// Times are coarse, and the state keeps only seconds.
	predates := t.ledger.fresh || !logIsKnown && f.modified < t.ledger.since.Add(-2*time.Second).UnixNano()
	skips := f.held == nil && predates && t.start.Get() != beginningOfTime
	if f.isPacked() && !skips {
		return nil
	}
	return f.open(func(file *os.File) error {
		whole, err := fingerprintOf(file, f.size)
		if err != nil {
			return err
		}
		c := &cursor{Log: f.log, Role: rolled, Inode: f.inode}
		switch original, err := v.originalOf(f, whole); {
		case err != nil:
			return err
		case original != nil && original.active:
			c.Log, c.Role, c.Print = original.log, copied, whole
		case original != nil:
			c.Offset, c.Print = everything, whole
		case skips:
			c.Offset, c.Print = f.size, whole
		case f.active && t.ledger.fresh && !logIsKnown && t.start.Get() == currentTime:
			if c.Offset, err = t.lastLineEnd(file, 0, f.size); err != nil {
				return err
			}
			if c.Print, err = fingerprintOf(file, c.Offset); err != nil {
				return err
			}
		}
		f.pair(t.ledger.add(c))
		return nil
	})
}

// originalOf returns the open file that starts with all of another, or nil.
func (v *survey) originalOf(f *sighting, whole fingerprint) (*sighting, error) {
	for _, log := range f.owners {
		for _, held := range v.held[log] {
			// A file is no copy of one that was made after its last write. Where the
			// time of creation is not known, it is that of the last write.
			younger := held.created < held.modified && held.created > f.modified
			// Two files that are both tailed must not each wait for the other.
			mutual := f.active && (held.cursor == nil || held.cursor.Role == copied)
			if held == f || younger || mutual || whole.Length == 0 {
				continue
			}
			if same, err := startsWith(held.held.file, whole); same {
				return held, nil
			} else if err != nil {
				return nil, err
			}
		}
	}
	return nil, nil
}

// refresh brings a cursor up to date with the file that it is paired with.
func (t *tailer) refresh(v *survey, f *sighting) error {
	c := f.cursor
	if c.Role == copied {
		var whole fingerprint
		err := f.open(func(file *os.File) (err error) {
			whole, err = fingerprintOf(file, f.size)
			return err
		})
		if err != nil {
			return err
		}
		// If the original is no more, and was not missed, then none of it had been read.
		if original, err := v.originalOf(f, whole); err != nil {
			return err
		} else if original == nil {
			t.setRole(c, rolled)
		}
	}
	log := c.Log
	switch {
	case c.Role == copied:
	case f.active:
		log = f.log
		t.setRole(c, active)
	default:
		if t.setRole(c, rolled); !slices.Contains(f.owners, log) {
			log = f.log
		}
	}
	if c.Log != log || c.Inode != f.inode || c.Gone != 0 {
		c.Log, c.Inode, c.Gone = log, f.inode, 0
		t.ledger.touch(c)
	}
	if c.seen != f.version {
		c.seen, c.settled = f.version, false
	}
	return nil
}
