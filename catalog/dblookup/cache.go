package dblookup

import (
	"context"
	"sync"
	"time"

	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/lru"
)

// cache remembers the rows that were found.
type cache struct {
	size   *component.Property[int]
	expiry *component.Property[time.Duration]
	rows   *lru.Cache[question, answer] // nil if the size is 0
}

type question struct {
	source
	key string
}

type answer struct {
	row   record.Value
	found time.Time
}

// outliving has the caches that are kept while their service is disabled, by its id.
var outliving sync.Map

type keptCache struct {
	size int
	rows *lru.Cache[question, answer]
}

func declareCache(s *component.Spec) *cache {
	c := &cache{}
	c.size = component.Prop(s, "Cache Size", component.NonNegativeInt, "How many rows are remembered, up to 32 MB of them. A key that has no row is asked for again.").
		Default("0").Environment().Formerly(former + "cache-size")
	afresh := component.Prop(s, "Clear Cache on Enabled", component.Bool, "Forgets the rows when the service is disabled and enabled again.").
		Default("true").Formerly(former + "clear-cache-on-enabled")
	c.expiry = component.Prop(s, "Cache Expiration", component.Duration, "How long a row is remembered. If unset or 0, until it is crowded out.").Optional().Environment()
	s.OnStart(func(context.Context) error {
		earlier, _ := outliving.LoadAndDelete(s.ID())
		kept, _ := earlier.(keptCache)
		if c.size.Get() == 0 {
			return nil
		}
		if c.rows = kept.rows; afresh.Get() || kept.size != c.size.Get() {
			c.rows = lru.New[question, answer](c.size.Get())
		}
		if !afresh.Get() {
			outliving.Store(s.ID(), keptCache{c.size.Get(), c.rows})
		}
		return nil
	})
	return c
}

func (c *cache) get(q question) (row record.Value, found bool) {
	if c.rows == nil {
		return row, false
	}
	a, found := c.rows.Get(q)
	return a.row, found && (c.expiry.Get() == 0 || time.Since(a.found) < c.expiry.Get())
}

func (c *cache) put(q question, row record.Value) {
	if c.rows == nil {
		return
	}
	size := len(q.key)
	for _, v := range row.Record().Values {
		const valueBytes = 24
		size += valueBytes*(1+len(v.Array())) + len(v.Text())
	}
	c.rows.Put(q, answer{row, time.Now()}, size)
}
