package signals

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"time"

	"runnel.example/runnel/catalog/internal/cacheuse"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
)

// maxAttempts bounds how often a change is tried while others keep changing the same signal.
const maxAttempts = 100

// change is what a batch does to one signal.
type change struct {
	id string
	// apply reports whether it edited the signal. It is called again if another changed that first.
	apply func(*signal) bool
	// visits are those that have a receipt, as of the last call of apply.
	visits []string
	done   bool
	err    error
}

// update makes the changes, or sets their errors.
func update(ctx context.Context, cache service.AtomicMapCacheClient, changes []*change) {
	cacheuse.Together(changes, func(left []*change, _ bool) (err error) {
		for attempt := 0; attempt < maxAttempts; attempt++ {
			if left, err = try(ctx, cache, left); err != nil || len(left) == 0 {
				return err
			}
			time.Sleep(rand.N(time.Duration(attempt+1) * 200 * time.Microsecond))
		}
		return errors.New("others kept changing the signal")
	}, func(c *change, err error) {
		switch {
		case c.done:
		case errors.Is(err, service.ErrCacheRefused):
			c.err = err
		default:
			c.err = component.Retry(err)
		}
	})
}

// try returns the changes that another got ahead of.
func try(ctx context.Context, cache service.AtomicMapCacheClient, changes []*change) (overtaken []*change, err error) {
	entries, err := cache.Fetch(ctx, cacheuse.Column(changes, func(c *change) string { return c.id }))
	if err != nil {
		return nil, err
	}
	var swaps []service.CacheSwap
	var swapping []*change
	for i, c := range changes {
		if c.done {
			continue
		}
		var s *signal
		if s, c.err = parseSignal(entries[i].Value); c.err == nil && c.apply(s) {
			swaps, swapping = append(swaps, service.CacheSwap{Old: entries[i], New: s.encode()}), append(swapping, c)
		} else {
			c.done = true
		}
	}
	if swaps == nil {
		return nil, nil
	}
	made, err := cache.Replace(ctx, swaps)
	if err != nil {
		return nil, err
	}
	for i, c := range swapping {
		if c.done = made[i]; !c.done {
			overtaken = append(overtaken, c)
		}
	}
	return overtaken, nil
}

// commit makes the changes of a batch, tells those who wait, and has the receipts removed once the batch is durable.
func commit(ctx context.Context, cache service.AtomicMapCacheClient, session component.Session, log *slog.Logger, changes []*change) {
	update(ctx, cache, changes)
	var tidying []*change
	for _, c := range changes {
		if _, away := errors.AsType[*component.RetryError](c.err); away {
			session.Yield()
		}
		if c.err != nil || len(c.visits) == 0 {
			continue
		}
		visits := make(map[string]bool, len(c.visits))
		for _, visit := range c.visits {
			visits[visit] = true
		}
		tidying = append(tidying, &change{id: c.id, apply: func(s *signal) bool { return s.forget(visits) }})
	}
	if tidying == nil {
		return
	}
	announce(cacheuse.Column(tidying, func(c *change) string { return c.id }))
	session.AfterCommit(func() error {
		update(ctx, cache, tidying)
		for _, c := range tidying {
			if c.err != nil {
				log.Info("Some receipts stay in their signals, where they only take room.", "error", c.err)
				break
			}
		}
		return nil
	})
}

// bySignal gathers items by their identifiers, in order of first appearance.
func bySignal[T any](items []T, idOf func(T) string) (gathered [][]T) {
	places := map[string]int{}
	for _, item := range items {
		place, known := places[idOf(item)]
		if !known {
			place, places[idOf(item)], gathered = len(gathered), len(gathered), append(gathered, nil)
		}
		gathered[place] = append(gathered[place], item)
	}
	return gathered
}
