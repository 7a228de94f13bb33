package files

import (
	"slices"
	"time"
)

const (
	// The cursor of a file that is gone is kept a while, in case it turns up again. It then
	// counts only if it covers enough bytes for a likeness to be no accident.
	goneKept      = 24 * time.Hour
	tellingLength = 256
	// lingering is how long a writer may be silent and still come back to a file that has rolled over.
	lingering = time.Minute
)

// retire lets go of the cursors that a whole pass had no use for.
func (t *tailer) retire(v *survey) {
	now := time.Now()
	unusable := map[uint64]bool{}
	for _, f := range v.files {
		if f.unusable {
			unusable[f.inode] = true
		}
	}
	t.ledger.removeIf(func(c *cursor) bool {
		if c.file != nil || v.blind[c.Log] || unusable[c.Inode] {
			return false
		}
		if c.Gone == 0 {
			if c.Role == displaced {
				t.spec.Log().Warn("the file was truncated or replaced, and Rolling Filename Pattern matches no copy of it; "+
					"any lines that were added since the last run are missed", "path", c.Log, "position", c.Offset)
			}
			c.Gone, c.Role = now.Unix(), rolled
			t.ledger.touch(c)
		}
		return c.Print.Length < tellingLength || now.Sub(time.Unix(c.Gone, 0)) > goneKept
	})
}

// takeSpent returns the former files that are no longer worth keeping open. It comes before a
// pass reads, since a deleted file may be closed only once all that it held is committed.
func (t *tailer) takeSpent(v *survey) (spent []*handle) {
	patience := max(lingering, t.postRollover.Get())
	t.former = slices.DeleteFunc(t.former, func(h *handle) bool {
		f := v.byIdentity[h.identity]
		drained := f == nil || f.unusable || f.cursor != nil && f.cursor.Offset >= f.size
		if !drained || time.Since(h.left) < patience || isYounger(h.modified, patience) {
			return false
		}
		spent = append(spent, h)
		return true
	})
	return spent
}

// isYounger allows for a file server whose clock is ahead.
func isYounger(modified int64, age time.Duration) bool {
	return time.Since(time.Unix(0, modified)).Abs() < age
}
