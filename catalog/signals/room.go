package signals

import (
	"context"
	"hash/maphash"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"runnel.example/runnel/catalog/internal/cacheuse"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
)

// The pauses grow with what waits, so that waiting takes about the same small share of a core however much does.
const (
	defaultPause, shortestPause = 500 * time.Millisecond, 20 * time.Millisecond
	pausePerSignal              = 200 * time.Microsecond

	reviewPeriod, circlePeriod = 10 * time.Second, time.Second
	periodPerFlowFile          = time.Millisecond

	// chunk bounds the signals that are read, and the FlowFiles that are reviewed, at once.
	chunk = 1024
	// crowd is how many signals may be waited for before back pressure applies. Each takes memory that cannot spill.
	crowd = 50_000
)

// rooms are those of the running Waits. The protocol has no way to push a change,
// so only those in this process hear of one at once.
var rooms sync.Map

// announce has every room that waits for one of the signals look at it.
func announce(ids []string) {
	for r := range rooms.Range {
		if r.(*room).stir(ids...) {
			r.(*room).spec.Wake()
		}
	}
}

// room is the FlowFiles that one Wait has set aside.
type room struct {
	spec     *component.Spec
	cache    service.MapCacheClient
	pause    time.Duration
	pressing bool
	seed     maphash.Seed

	nextPoll time.Time
	// held is how many FlowFiles there were at the last poll, and have come since.
	held int
	away bool

	// mu guards stirred and the writing of watches. All else is for the processor's one task.
	mu      sync.Mutex
	watches map[string]*watch
	stirred []*watch
}

// watch is the FlowFiles that wait for one signal.
type watch struct {
	id     string
	groups map[terms]*group
	// seen is a hash of the value that they have been held against.
	seen      uint64
	isStirred bool
}

// group is FlowFiles that wait on the same terms, so how many can pass is known without a look at them.
type group struct {
	line component.Line
	// unreviewed, during a review, is those that have not had their turn. They come after those in line.
	unreviewed component.Line
	// review is when they must be looked at, for their expiry or because expressions may give something else by then.
	review   time.Time
	pressing bool
}

func (g *group) len() int {
	if g.unreviewed == nil {
		return g.line.Len()
	}
	return g.line.Len() + g.unreviewed.Len()
}

func (r *room) open(cache service.MapCacheClient, pause time.Duration, pressing bool) {
	r.cache, r.pause, r.pressing, r.seed = cache, max(pause, shortestPause), pressing, maphash.MakeSeed()
	rooms.Store(r, nil)
}

func (r *room) close() error {
	rooms.Delete(r)
	return nil
}

// stir reports whether any of the signals is waited for.
func (r *room) stir(ids ...string) (wanted bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, id := range ids {
		w := r.watches[id]
		if wanted = wanted || w != nil; w != nil && !w.isStirred {
			w.isStirred, r.stirred = true, append(r.stirred, w)
		}
	}
	return wanted
}

// takeStirred also reports whether any are left.
func (r *room) takeStirred(most int) (some []*watch, more bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	n := min(most, len(r.stirred))
	if some, r.stirred = r.stirred[:n:n], r.stirred[n:]; len(r.stirred) == 0 {
		r.stirred = nil
	}
	for _, w := range some {
		w.isStirred = false
	}
	return some, r.stirred != nil
}

func (r *room) nobodyWants(wanted want) bool {
	w := r.watches[wanted.id]
	return w == nil || w.groups[wanted.terms] == nil || w.groups[wanted.terms].len() == 0
}

// hold sets a FlowFile aside. One that circles is soon called again, to be sent round its loop.
func (r *room) hold(guest *guest, now time.Time, circles bool) *component.Relationship {
	w := r.watches[guest.id]
	if w == nil {
		w = &watch{id: strings.Clone(guest.id), groups: map[terms]*group{}}
		r.mu.Lock()
		r.watches[w.id] = w
		r.mu.Unlock()
	}
	g := w.groups[guest.terms]
	if g == nil {
		g = &group{pressing: r.pressing || len(r.watches) > crowd}
		g.line = r.spec.NewLine(g.pressing)
		w.groups[guest.terms] = g
	}
	// The signal may have come since it was fetched, when nobody was here to be told.
	r.stir(w.id)
	if !guest.Called {
		if r.held++; g.unreviewed != nil {
			return g.unreviewed.Hold(guest.FlowFile)
		}
	}
	period := reviewPeriod
	if circles {
		period = circlePeriod
	}
	review := now.Add(max(period, time.Duration(r.held)*periodPerFlowFile))
	if guest.expires.Before(review) {
		review = guest.expires
	}
	if g.line.Len() == 0 || review.Before(g.review) {
		g.review = review
	}
	return g.line.Hold(guest.FlowFile)
}

// attend is the AfterBatch hook. It calls the FlowFiles that can pass and those that are due for review.
func (r *room) attend(ctx context.Context, tick component.Tick) (time.Time, error) {
	if tick.Flush || !tick.Now.Before(r.nextPoll) {
		r.poll(ctx, tick.Now)
	}
	stirred, _ := r.takeStirred(chunk)
	left := budget{passes: tick.Room, reviews: chunk}
	for i, value := range r.read(ctx, stirred) {
		if err := r.call(stirred[i], value, &left); err != nil {
			return tick.Now, err
		}
	}
	switch _, more := r.takeStirred(0); {
	case more:
		return tick.Now, nil
	case len(r.watches) == 0:
		return time.Time{}, nil
	}
	return r.nextPoll, nil
}

// read returns the signals' values, or none if the cache is away. The next poll then stirs them again.
func (r *room) read(ctx context.Context, watches []*watch) [][]byte {
	if len(watches) == 0 {
		return nil
	}
	values, err := r.cache.GetAll(ctx, cacheuse.Column(watches, func(w *watch) string { return w.id }))
	if err != nil && !r.away && ctx.Err() == nil {
		r.spec.Log().Warn("The cache does not answer, so FlowFiles go on waiting.", "error", err)
	}
	if r.away = err != nil; !r.away {
		return values
	}
	for _, w := range watches {
		w.seen = 0
	}
	return nil
}

// poll stirs the signals that have changed, and starts the reviews that are due.
func (r *room) poll(ctx context.Context, now time.Time) {
	r.held = 0
	for some := range slices.Chunk(slices.Collect(maps.Values(r.watches)), chunk) {
		for i, value := range r.read(ctx, some) {
			w := some[i]
			due := w.seen != maphash.Bytes(r.seed, value)
			for _, g := range w.groups {
				if r.held += g.len(); g.unreviewed == nil && now.After(g.review) {
					g.unreviewed, g.line, due = g.line, r.spec.NewLine(g.pressing), true
				}
			}
			if due {
				r.stir(w.id)
			}
		}
		if r.away {
			break
		}
	}
	r.nextPoll = time.Now().Add(max(r.pause, time.Duration(len(r.watches))*pausePerSignal))
}

// budget is how many more FlowFiles one batch may call.
type budget struct{ passes, reviews int }

func (r *room) call(w *watch, value []byte, left *budget) error {
	w.seen = maphash.Bytes(r.seed, value)
	s, malformed := parseSignal(value)
	for t, g := range w.groups {
		if g.unreviewed != nil && g.unreviewed.Len() == 0 {
			g.unreviewed = nil
		}
		n := g.len() // which fail if the value is no signal
		if malformed == nil {
			n = min(n, s.admits(t))
		}
		from, allowance := g.line, &left.passes
		switch {
		case g.len() == 0:
			delete(w.groups, t)
			continue
		case n == 0 && g.unreviewed == nil:
			continue
		case n == 0:
			from, n, allowance = g.unreviewed, g.unreviewed.Len(), &left.reviews
		case g.line.Len() == 0:
			from = g.unreviewed
		}
		n = min(n, from.Len(), *allowance)
		*allowance -= n
		r.stir(w.id)
		if err := from.Call(n); err != nil {
			return err
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(w.groups) == 0 && r.watches[w.id] == w {
		delete(r.watches, w.id)
	}
	return nil
}
