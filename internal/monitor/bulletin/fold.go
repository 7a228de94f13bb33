package bulletin

import (
	"log/slog"
	"slices"
	"time"

	"runnel.example/runnel/internal/engine"
)

// In each period, one source posts at most so many texts at one level, each once. All
// else is counted, and posted as summaries when the period ends.
const (
	period         = 10 * time.Second
	textsPerPeriod = 10
)

type foldKey struct {
	source string
	level  slog.Level
}

// fold is what one source has said at one level in its current period.
type fold struct {
	began time.Time
	texts []tally
	// others is what came after the last text that there was room for.
	others tally
}

// tally is some notes that were held back, and the last of them.
type tally struct {
	last  engine.Note
	count int64
}

// admit reports whether a note is to be posted now.
func (f *fold) admit(n engine.Note) bool {
	t := &f.others
	if i := slices.IndexFunc(f.texts, func(t tally) bool { return t.last.Message == n.Message }); i >= 0 {
		t = &f.texts[i]
	} else if len(f.texts) < textsPerPeriod {
		f.texts = append(f.texts, tally{last: n})
		return true
	}
	t.last, t.count = n, t.count+1
	return false
}

// end returns the period's summaries. A text that is still repeating stays folded in the next.
func (f *fold) end(now time.Time) (summaries []*Bulletin) {
	f.texts = slices.DeleteFunc(f.texts, func(t tally) bool { return t.count == 0 })
	for i, t := range f.texts {
		b := fromNote(t.last)
		b.Repeats, f.texts[i].count = t.count-1, 0
		summaries = append(summaries, b)
	}
	if f.others.count > 0 {
		b := fromNote(f.others.last)
		b.Skipped = f.others.count - 1
		summaries = append(summaries, b)
	}
	f.began, f.others = now, tally{}
	slices.SortStableFunc(summaries, func(a, b *Bulletin) int { return a.Time.Compare(b.Time) })
	return summaries
}
