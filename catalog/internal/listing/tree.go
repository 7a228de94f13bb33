package listing

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"runnel.example/runnel/component"
)

// The values of Target System Timestamp Precision.
const (
	precisionAuto    = "auto-detect"
	precisionMillis  = "millis"
	precisionSeconds = "seconds"
	precisionMinutes = "minutes"
)

// File is a file that a listing has found.
type File[T any] interface {
	// Key is its path from the directory that is listed.
	Key() string
	// Version is its time of modification, in nanoseconds, and its size.
	Version() (modified, size int64)
	// Compare orders files of one time.
	Compare(other T) int
}

// Tree lists a tree of directories. Its state maps the key of each file listed to its mark.
type Tree[T File[T]] struct {
	Tracking
	precision *component.Property[string]
	// backlog is what the last listing found and has not emitted yet.
	backlog []T
}

// mark leaves the inode out, because some file systems number files anew at each mount.
func mark(modified, size int64) string {
	var buffer [48]byte
	text := append(strconv.AppendInt(buffer[:0], modified, 10), ' ')
	return string(strconv.AppendInt(text, size, 10))
}

// DeclarePrecision declares Target System Timestamp Precision.
func (t *Tree[T]) DeclarePrecision() {
	t.precision = component.Prop(t.Spec, "Target System Timestamp Precision", component.Choices(
		component.Choice{Value: precisionAuto, Label: "Auto Detect", Doc: "Seconds for a file whose time has no fraction, otherwise milliseconds."},
		component.Choice{Value: precisionMillis, Label: "Milliseconds", Doc: "The listing waits until its files are 20 milliseconds old."},
		component.Choice{Value: precisionSeconds, Label: "Seconds", Doc: "The listing waits until its files are 2 seconds old."},
		component.Choice{Value: precisionMinutes, Label: "Minutes", Doc: "A file less than a minute old is left for a later listing."},
	), "How coarse the file system's times are. A file is listed only once another write would change its time.").
		Default(precisionAuto).Formerly("target-system-timestamp-precision")
}

// Source makes the processor's function. list looks at the tree and returns what [Tree.News] does.
// emit sends on one or more files from the front of a backlog, with [Tree.Remember], and says how many.
func (t *Tree[T]) Source(
	list func(context.Context, component.Emitter) ([]T, error),
	emit func(ctx context.Context, out component.Emitter, backlog []T) (int, error),
) component.SourceFunc {
	t.Spec.Serial()
	t.Spec.DefaultSchedule("1 min")
	t.Spec.Obsolete("Distributed Cache Service")
	t.Spec.Endless(func() bool { return !t.Tracks() && len(t.backlog) == 0 })
	return func(ctx context.Context, out component.Emitter) (err error) {
		// After a rollback, going on with the backlog would put newer files before the
		// undone ones and, after a first listing, give them all a second time.
		if t.undone.Swap(false) || len(t.backlog) == 0 {
			if t.backlog, err = list(ctx, out); err != nil {
				return err
			}
		}
		for len(t.backlog) > 0 {
			n, err := emit(ctx, out, t.backlog)
			if err != nil {
				return err
			}
			t.backlog = t.backlog[n:]
		}
		t.backlog = nil
		return nil
	}
}

// Remember notes files as listed, in the unit of work that lists them.
func (t *Tree[T]) Remember(s component.Session, files ...T) {
	if s.OnRollback(t.undo); !t.Tracks() {
		return
	}
	state := t.state(s)
	for _, file := range files {
		state.Set(file.Key(), mark(file.Version()))
	}
}

// News brings the state up to date with what is gone, and returns what is new, oldest first.
// settings is all that decides which files are listed.
func (t *Tree[T]) News(ctx context.Context, out component.Emitter, settings string, present func(key string) bool, files iter.Seq[T]) ([]T, error) {
	first, err := t.forget(out, settings, present)
	if err != nil {
		return nil, err
	}
	news, err := t.findNew(ctx, out, files)
	if err == nil && first {
		news, err = t.begin(out, settings, news)
	}
	if err != nil || !t.Tracks() {
		return news, err
	}
	return t.awaitTick(ctx, news)
}

// Presence returns a function that tells whether a file may still be there. names has the sorted
// names in each directory, by its key with a slash. unseen is the files, and the directories with
// their slashes, that could not be looked at.
func Presence(names map[string][]string, unseen []string) func(key string) bool {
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

func (t *Tree[T]) findNew(ctx context.Context, out component.Emitter, files iter.Seq[T]) (news []T, err error) {
	err = out.Do(func(s component.Session) error {
		state := t.state(s)
		for file := range files {
			if listed, _ := state.Get(file.Key()); listed != mark(file.Version()) {
				news = append(news, file)
			}
		}
		return context.Cause(ctx)
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(news, func(a, b T) int {
		if order := cmp.Compare(modified(a), modified(b)); order != 0 {
			return order
		}
		return a.Compare(b)
	})
	return news, nil
}

func modified[T File[T]](file T) int64 {
	nanos, _ := file.Version()
	return nanos
}

// begin completes a first listing, and returns what it is to emit. The settings are
// stored last, so that one which is cut short starts again.
func (t *Tree[T]) begin(out component.Emitter, settings string, news []T) ([]T, error) {
	old := 0
	for horizon, has := t.horizon(); has && old < len(news) && modified(news[old]) < horizon; {
		old++
	}
	err := inUnits(&t.Tracking, out, news[:old], func(state component.State, file T) { state.Set(file.Key(), mark(file.Version())) })
	if err == nil {
		err = t.change(out, func(state component.State) { state.Set(SettingsKey, settings) })
	}
	if err != nil {
		return nil, err
	}
	return news[old:], nil
}

// tick is how long after a write another may leave a file's time as it is. Linux
// takes file times from a clock that moves every few milliseconds, and FAT counts
// seconds in twos.
func (t *Tree[T]) tick(modified int64) time.Duration {
	switch precision := t.precision.Get(); {
	case precision == precisionMinutes:
		return time.Minute
	case precision == precisionSeconds, precision == precisionAuto && modified%int64(time.Second) == 0:
		return 2 * time.Second
	}
	return 20 * time.Millisecond
}

// awaitTick makes sure that a write after the listing will be noticed. It waits
// where it can, since a pass that left a file out would end a run until idle.
func (t *Tree[T]) awaitTick(ctx context.Context, news []T) ([]T, error) {
	var longest time.Duration
	now := time.Now()
	news = slices.DeleteFunc(news, func(file T) bool {
		at := modified(file)
		wait := time.Unix(0, at).Add(t.tick(at)).Sub(now)
		if t.precision.Get() == precisionMinutes {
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
