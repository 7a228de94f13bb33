package bulletin

import (
	"cmp"
	"context"
	"iter"
	"log/slog"
	"slices"
	"sync"
	"time"

	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/monitor/logbook"
)

const (
	// Shown is how long a bulletin stays on the board.
	Shown = 5 * time.Minute
	// perSource is how many of one source's bulletins the board holds.
	perSource = textsPerPeriod + 1
	// savePause is how long a bulletin can wait to be written.
	savePause = time.Second
)

// Board is the bulletins of a node. It is safe for concurrent use.
type Board struct {
	wake chan struct{}

	// saving keeps writes in order. It is taken before mu, which nobody holds while writing.
	saving sync.Mutex
	book   *logbook.Book
	wrote  func(error)

	mu      sync.Mutex
	lastID  int64
	shown   map[string][]*Bulletin // by source, oldest first; a list is replaced, never changed
	folds   map[foldKey]*fold
	unsaved []logbook.Record
}

// NewBoard returns an empty board, which takes bulletins even before [Board.Open].
func NewBoard() *Board {
	return &Board{wake: make(chan struct{}, 1), shown: map[string][]*Bulletin{}, folds: map[foldKey]*fold{}}
}

// Note posts a note, or folds it into others. It does not wait for the disk.
func (b *Board) Note(n engine.Note) {
	key := foldKey{level: n.Level}
	if n.Source != nil {
		key.source = n.Source.Info().ID
	}
	n.Message = cut(n.Message, MaxMessage)
	b.mu.Lock()
	defer b.mu.Unlock()
	f := b.folds[key]
	if f == nil {
		f = &fold{began: time.Now()}
		b.folds[key] = f
	}
	if f.admit(n) {
		b.post(fromNote(n))
	}
}

// Announce posts a user's bulletin for the whole node.
func (b *Board) Announce(level slog.Level, category, message string) *Bulletin {
	posted := &Bulletin{Time: time.Now(), Level: level, Category: cut(category, maxName), Message: cut(message, MaxMessage)}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.post(posted)
	return posted
}

// nextID is the time, so ids go on rising even if the history is lost.
func (b *Board) nextID() int64 {
	b.lastID = max(b.lastID+1, time.Now().UnixMicro())
	select {
	case b.wake <- struct{}{}:
	default:
	}
	return b.lastID
}

func (b *Board) post(posted *Bulletin) {
	posted.ID = b.nextID()
	if b.show(posted); posted.Level >= slog.LevelWarn {
		b.unsaved = append(b.unsaved, encode(posted))
	}
}

func (b *Board) show(posted *Bulletin) {
	list := slices.Concat(b.shown[posted.SourceID], []*Bulletin{posted})
	slices.SortFunc(list, byID)
	b.shown[posted.SourceID] = list[max(0, len(list)-perSource):]
}

func byID(a, b *Bulletin) int { return cmp.Compare(a.ID, b.ID) }

// hide takes a source's bulletins up to a time off the board, and returns how many.
func (b *Board) hide(source string, until time.Time) int {
	list := b.shown[source]
	due := func(each *Bulletin) bool { return !each.Time.Truncate(time.Millisecond).After(until) }
	if !slices.ContainsFunc(list, due) {
		return 0
	}
	kept := slices.DeleteFunc(slices.Clone(list), due)
	if b.shown[source] = kept; len(kept) == 0 {
		delete(b.shown, source)
	}
	return len(list) - len(kept)
}

// Clear takes the bulletins of some sources off the board, up to a time, and returns how
// many. The history keeps them.
func (b *Board) Clear(sources []string, until time.Time) (cleared int) {
	clearing := map[string]bool{}
	for _, source := range sources {
		clearing[source] = true
	}
	defer b.save()
	b.mu.Lock()
	defer b.mu.Unlock()
	// What was held back is cleared too, and what comes next shows at once.
	for key, f := range b.folds {
		if clearing[key.source] {
			b.endPeriod(f)
			delete(b.folds, key)
		}
	}
	for source := range clearing {
		b.hide(source, time.Now().Add(-Shown))
		if count := b.hide(source, until); count > 0 {
			cleared += count
			b.unsaved = append(b.unsaved, encodeClearing(b.nextID(), source, until))
		}
	}
	return cleared
}

// Of returns what the board shows of one source, oldest first. The list must not be changed.
func (b *Board) Of(source string) []*Bulletin {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.shown[source] != nil {
		b.hide(source, time.Now().Add(-Shown))
	}
	return b.shown[source]
}

// Empty reports whether the board is sure to show nothing.
func (b *Board) Empty() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.shown) == 0
}

// After returns all that the board shows after an id, oldest first.
func (b *Board) After(id int64) (all []*Bulletin) {
	b.mu.Lock()
	if b.lastID > id {
		b.expire()
		for _, list := range b.shown {
			if i := slices.IndexFunc(list, func(each *Bulletin) bool { return each.ID > id }); i >= 0 {
				all = append(all, list[i:]...)
			}
		}
	}
	b.mu.Unlock()
	slices.SortFunc(all, byID)
	return all
}

// Before yields what the board shows before an id, the latest first.
func (b *Board) Before(id int64) iter.Seq[*Bulletin] {
	shown := slices.DeleteFunc(b.After(0), func(each *Bulletin) bool { return each.ID >= id })
	slices.Reverse(shown)
	return slices.Values(shown)
}

func (b *Board) expire() {
	until := time.Now().Add(-Shown)
	for source := range b.shown {
		b.hide(source, until)
	}
}

func (b *Board) endPeriod(f *fold) {
	for _, summary := range f.end(time.Now()) {
		b.post(summary)
	}
}

// endPeriods ends those that have lasted so long, and reports whether any goes on.
func (b *Board) endPeriods(length time.Duration) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	now := time.Now()
	for key, f := range b.folds {
		if now.Sub(f.began) < length {
			continue
		}
		if b.endPeriod(f); len(f.texts) == 0 {
			delete(b.folds, key)
		}
	}
	return len(b.folds) > 0
}

// Run writes bulletins and posts summaries until ctx ends. While the board is empty, it sleeps.
func (b *Board) Run(ctx context.Context) {
	for ctx.Err() == nil {
		var due <-chan time.Time
		wake, folding := b.wake, b.endPeriods(period)
		if b.save() || folding {
			due, wake = time.After(savePause), nil
		} else if len(b.After(0)) > 0 {
			due = time.After(Shown) // to let go of them
		}
		select {
		case <-wake:
		case <-due:
		case <-ctx.Done():
		}
	}
	b.endPeriods(0)
	b.save()
}
