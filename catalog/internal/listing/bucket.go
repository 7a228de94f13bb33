package listing

import (
	"context"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"runnel.example/runnel/component"
)

// A Bucket's state holds a fingerprint of each object listed. Each unit of work adds one entry with
// those of its objects, so a commit is as small as its news. A round, which is one walk through all
// the pages, starts by sorting the fingerprints into an index, and ends by dropping those that it
// did not meet. Nothing depends on the order of keys, on clocks, or on where a round was cut short.
const (
	entryPrefix = "listed."
	// horizonKey is there until a first listing of the time window has ended.
	horizonKey = "/horizon"
	// perEntry is how many fingerprints small entries are gathered up to.
	perEntry = 4096
)

// MaxObjects is how many objects a Bucket tracks. Each takes 11 bytes of state and 8 of index.
const MaxObjects = 50_000_000

// Object is an object that a listing has found.
type Object interface {
	// Identity is its name and all that tells its versions apart.
	Identity() string
	// Modified is its time, in nanoseconds.
	Modified() int64
}

// Pages gives the next page of a round, and says whether it is the last. After an error, it is
// asked for the same page again.
type Pages[T any] func(ctx context.Context) (objects []T, last bool, err error)

// Bucket lists a store that is read in pages.
type Bucket[T Object] struct {
	Tracking
	// Begin starts a round. settings is all that decides which objects are listed.
	Begin func() (settings string, pages Pages[T], err error)
	// Group says how many objects go into one unit of work, and whether to gather them across pages.
	Group func() (size int, gather bool)
	// Prepare may add to objects that are about to be emitted.
	Prepare func(ctx context.Context, objects []T) error
	// Emit makes the FlowFiles of some objects.
	Emit func(ctx context.Context, s component.Session, objects []T) error

	round *round[T]
}

type round[T Object] struct {
	pages Pages[T]
	// failed is whether the round has failed since it last got a page.
	ended, failed bool
	// news is what has been read and not emitted, and old what is only to be remembered.
	news, old []T
	horizon   int64

	known []uint64 // sorted
	met   []uint64 // a bit for each of known
	// present and added count the objects of this round that were known, and that were not.
	present, added int
	// entries is the keys of the state that known came from, and next numbers a new one.
	entries []string
	next    int
}

// Source makes the processor's function.
func (b *Bucket[T]) Source() component.SourceFunc {
	b.Spec.Serial()
	b.Spec.DefaultSchedule("1 min")
	b.Spec.Endless(func() bool { return !b.Tracks() && b.round == nil })
	return func(ctx context.Context, out component.Emitter) (err error) {
		if b.undone.Swap(false) || b.round == nil {
			if b.round, err = b.begin(out); err != nil {
				return err
			}
		}
		// A round goes on after a failure, but only once: the fault may be in the token of its next page.
		r := b.round
		err = b.walk(ctx, out, r)
		if !errors.Is(err, component.ErrPause) {
			if err == nil || r.failed {
				b.round = nil
			}
			r.failed = true
		}
		return err
	}
}

func (b *Bucket[T]) begin(out component.Emitter) (*round[T], error) {
	settings, pages, err := b.Begin()
	if err != nil {
		return nil, err
	}
	first, err := b.forget(out, settings, func(string) bool { return true })
	if err != nil {
		return nil, err
	}
	r := &round[T]{pages: pages, horizon: -1 << 63}
	var damaged error
	err = b.change(out, func(state component.State) {
		if horizon, has := b.horizon(); first && has {
			state.Set(horizonKey, strconv.FormatInt(horizon, 10))
		}
		if first {
			state.Set(SettingsKey, settings)
		}
		damaged = r.load(state)
	})
	if err = errors.Join(err, damaged); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *round[T]) load(state component.State) (err error) {
	size := 0
	for _, value := range state.All() {
		size += base64.RawStdEncoding.DecodedLen(len(value)) / 8
	}
	r.known = make([]uint64, 0, size)
	for key, value := range state.All() {
		if number, ok := strings.CutPrefix(key, entryPrefix); ok {
			n, _ := strconv.Atoi(number) // any other name is simply never given again
			r.entries, r.next = append(r.entries, key), max(r.next, n+1)
			r.known, err = appendDecoded(r.known, value)
		} else if key == horizonKey {
			r.horizon, err = strconv.ParseInt(value, 10, 64)
		}
		if err != nil {
			return fmt.Errorf("the state is damaged at %q; clear it to list everything again: %w", key, err)
		}
	}
	slices.Sort(r.known)
	r.met = make([]uint64, len(r.known)/64+1)
	return nil
}

func (b *Bucket[T]) walk(ctx context.Context, out component.Emitter, r *round[T]) error {
	size, gather := b.Group()
	for {
		// This unit comes after every page, so that a stop or a due commit need not wait for news.
		if err := out.Do(func(s component.Session) error { return b.remember(s, r, r.old) }); err != nil {
			return err
		}
		for r.old = nil; len(r.news) >= size || len(r.news) > 0 && (r.ended || !gather); {
			some := r.news[:min(size, len(r.news))]
			if err := b.emit(ctx, out, r, some); err != nil {
				return err
			}
			r.news = r.news[len(some):]
		}
		if r.ended {
			return b.sweep(out, r)
		}
		objects, last, err := r.pages(ctx)
		if err != nil {
			return err
		}
		r.ended, r.failed = last, false
		r.sort(objects)
	}
}

func fingerprint[T Object](o T) uint64 { return xxh3.HashString(o.Identity()) }

func (r *round[T]) meet(sum uint64) bool {
	i, known := slices.BinarySearch(r.known, sum)
	if known {
		r.met[i/64] |= 1 << (i % 64)
		r.present++
	}
	return known
}

func (r *round[T]) hasMet(sum uint64) bool {
	i, _ := slices.BinarySearch(r.known, sum)
	return r.met[i/64]&(1<<(i%64)) != 0
}

func (r *round[T]) sort(objects []T) {
	for _, o := range objects {
		switch {
		case r.meet(fingerprint(o)):
		case o.Modified() < r.horizon:
			r.old = append(r.old, o)
		default:
			r.news = append(r.news, o)
		}
	}
}

func (b *Bucket[T]) emit(ctx context.Context, out component.Emitter, r *round[T], objects []T) error {
	if b.Prepare != nil {
		if err := b.Prepare(ctx, objects); err != nil {
			return err
		}
	}
	return out.Do(func(s component.Session) error {
		if err := b.remember(s, r, objects); err != nil {
			return err
		}
		return b.Emit(ctx, s, objects)
	})
}

func (b *Bucket[T]) remember(s component.Session, r *round[T], objects []T) error {
	if len(objects) == 0 {
		return nil
	}
	if s.OnRollback(b.undo); !b.Tracks() {
		return nil
	}
	if r.added += len(objects); r.present+r.added > MaxObjects {
		return fmt.Errorf("there are more than %d objects to track: list fewer, with a prefix or a maximum age", MaxObjects)
	}
	sums := make([]uint64, len(objects))
	for i, o := range objects {
		sums[i] = fingerprint(o)
	}
	r.store(b.state(s), sums)
	return nil
}

func (r *round[T]) store(state component.State, sums []uint64) {
	raw := make([]byte, 0, 8*len(sums))
	for _, sum := range sums {
		raw = binary.BigEndian.AppendUint64(raw, sum)
	}
	state.Set(entryPrefix+strconv.Itoa(r.next), base64.RawStdEncoding.EncodeToString(raw))
	r.next++
}

func appendDecoded(sums []uint64, value string) ([]uint64, error) {
	raw, err := base64.RawStdEncoding.DecodeString(value)
	for ; len(raw) >= 8; raw = raw[8:] {
		sums = append(sums, binary.BigEndian.Uint64(raw))
	}
	return sums, err
}

// sweep ends a round. It forgets the objects that are gone, and gathers small entries.
func (b *Bucket[T]) sweep(out component.Emitter, r *round[T]) error {
	for len(r.entries) > 0 {
		if err := b.change(out, r.sweepSome); err != nil {
			return err
		}
	}
	return b.change(out, func(state component.State) { state.Delete(horizonKey) })
}

// sweepSome replaces entries with one that holds what is left of them.
func (r *round[T]) sweepSome(state component.State) {
	var kept []uint64
	var replaced []string
	changed := false
	for ; len(r.entries) > 0 && len(kept) < perEntry && len(replaced) < KeysPerUnit; r.entries = r.entries[1:] {
		value, _ := state.Get(r.entries[0])
		sums, _ := appendDecoded(nil, value) // load has read it
		had := len(sums)
		if sums = slices.DeleteFunc(sums, func(sum uint64) bool { return !r.hasMet(sum) }); len(sums) < had || had < perEntry {
			kept, replaced, changed = append(kept, sums...), append(replaced, r.entries[0]), changed || len(sums) < had
		}
	}
	if !changed && len(replaced) < 2 {
		return
	}
	for _, key := range replaced {
		state.Delete(key)
	}
	if len(kept) > 0 {
		r.store(state, kept)
	}
}
