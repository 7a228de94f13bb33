package auth

import (
	"context"
	"fmt"
	"hash/maphash"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"runnel.example/runnel/internal/refusal"
	"runnel.example/runnel/internal/store/kv"
)

// Each limit allows a burst of failures, and after that one in each interval.
const (
	addressBurst, addressInterval = 10, 30 * time.Second
	accountBurst, accountInterval = 30, 30 * time.Second

	// maxWaiting is how many sign-ins of one lane may wait for their hash.
	maxWaiting  = 64
	maxFamiliar = 64
	familiarKey = "familiar"
)

// Throttled is the cause of a refusal to look at a password just now.
type Throttled struct{ Wait time.Duration }

// Seconds is the wait, rounded up.
func (t Throttled) Seconds() int { return int((t.Wait + time.Second - 1) / time.Second) }

func (t Throttled) Error() string {
	return fmt.Sprintf("there have been too many attempts to sign in; try again in %d s", t.Seconds())
}

// guard slows down the guessing of passwords.
//
// Failures count against the address and against the name. A limit on the name alone
// would let anyone lock its owner out, so it binds only strangers: loopback, and the
// addresses that have signed in before, are familiar, and have a lane of their own in
// which nothing that strangers do is felt. Each lane computes one hash at a time.
type guard struct {
	store               kv.Store
	strangers, familiar lane

	mu    sync.Mutex
	known []string // the most recent last
	names limit
}

type lane struct {
	waiting, turn chan struct{}
	addresses     limit
}

func newLane() lane {
	return lane{make(chan struct{}, maxWaiting), make(chan struct{}, 1), limit{burst: addressBurst, interval: addressInterval}}
}

func loadGuard(store kv.Store) (*guard, error) {
	g := &guard{store: store, strangers: newLane(), familiar: newLane(), names: limit{burst: accountBurst, interval: accountInterval}}
	return g, store.View(func(r kv.Reader) error {
		g.known = strings.Fields(string(r.Get(accountsTable, familiarKey)))
		return nil
	})
}

// Network names who is behind an address. One IPv6 customer has at least a /64.
func Network(a netip.Addr) string {
	if a = a.Unmap(); a.IsLoopback() {
		return "loopback"
	} else if a.Is6() {
		return netip.PrefixFrom(a, 64).Masked().String()
	} else if a.Is4() {
		return a.String()
	}
	return "unknown"
}

func (g *guard) laneOf(from netip.Addr) *lane {
	g.mu.Lock()
	defer g.mu.Unlock()
	if from.Unmap().IsLoopback() || slices.Contains(g.known, Network(from)) {
		return &g.familiar
	}
	return &g.strangers
}

// wait is how long it is until a password would be looked at.
func (g *guard) wait(user string, from netip.Addr) time.Duration {
	l := g.laneOf(from)
	g.mu.Lock()
	defer g.mu.Unlock()
	wait := l.addresses.wait(Network(from))
	if l == &g.strangers {
		wait = max(wait, g.names.wait(user))
	}
	return wait
}

// try runs a check of a password in its turn, unless the limits refuse it.
func (g *guard) try(ctx context.Context, user string, from netip.Addr, check func() bool) (bool, error) {
	if wait := g.wait(user, from); wait > 0 {
		return false, refusal.TooMany.Wrap(Throttled{wait})
	}
	l := g.laneOf(from)
	select {
	case l.waiting <- struct{}{}:
		defer func() { <-l.waiting }()
	default:
		return false, refusal.TooMany.Wrap(Throttled{time.Second})
	}
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
	case <-ctx.Done():
		return false, context.Cause(ctx)
	}
	// Those ahead may have used up the allowance.
	if wait := g.wait(user, from); wait > 0 {
		return false, refusal.TooMany.Wrap(Throttled{wait})
	}
	if check() {
		return true, nil
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	l.addresses.charge(Network(from))
	g.names.charge(user)
	return false, nil
}

// remember makes an address familiar.
func (g *guard) remember(from netip.Addr) error {
	name := Network(from)
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(g.known) > 0 && g.known[len(g.known)-1] == name {
		return nil
	}
	g.known = append(slices.DeleteFunc(g.known, func(other string) bool { return other == name }), name)
	g.known = g.known[max(0, len(g.known)-maxFamiliar):]
	return g.store.Update(func(w kv.Writer) error {
		w.Put(accountsTable, familiarKey, []byte(strings.Join(g.known, "\n")))
		return nil
	})
}

// limit is a leaky bucket for each key, in a table of fixed size. Keys that collide
// share a bucket. Nothing is ever evicted, so no flood of keys can clear a count.
type limit struct {
	burst    int
	interval time.Duration

	seed maphash.Seed
	// drained is when each bucket will be empty. It is made at the first failure.
	drained []time.Time
}

const limitSlots = 1 << 14

func (l *limit) slot(key string) *time.Time {
	return &l.drained[maphash.String(l.seed, key)%limitSlots]
}

func (l *limit) wait(key string) time.Duration {
	if l.drained == nil || l.slot(key).IsZero() {
		return 0
	}
	return max(0, time.Until(*l.slot(key))-time.Duration(l.burst-1)*l.interval)
}

// charge never fills a bucket past its brim, so no wait is longer than one interval.
func (l *limit) charge(key string) {
	if l.drained == nil {
		l.seed, l.drained = maphash.MakeSeed(), make([]time.Time, limitSlots)
	}
	level := max(0, time.Until(*l.slot(key))) + l.interval
	*l.slot(key) = time.Now().Add(min(level, time.Duration(l.burst)*l.interval))
}
