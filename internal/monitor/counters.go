package monitor

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/google/uuid"

	"runnel.example/runnel/internal/engine"
)

// Counter is what one processor, or all of one type, has counted under a name since the
// node started or the counter was reset.
type Counter struct {
	ID string
	// Context says whose it is, in NiFi's form: "UpdateCounter (id)" or "All UpdateCounter's".
	Context, Name string
	// ProcessorID and ProcessorName are empty in the counter of a type.
	ProcessorID, ProcessorName string
	Value                      int64
}

// Counters is a node's counters. It is safe for concurrent use.
type Counters struct {
	engine *engine.Engine

	mu sync.Mutex
	// zero is what each had reached when it was last reset.
	zero map[string]int64
}

// List returns the counters in order of context and name.
func (c *Counters) List() []Counter {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.list()
}

func (c *Counters) list() []Counter {
	byID := map[string]Counter{}
	add := func(owner string, each Counter) {
		each.ID = uuid.NewSHA1(uuid.NameSpaceOID, []byte(owner+"\x00"+each.Name)).String()
		if known, ok := byID[each.ID]; ok {
			each.Value += known.Value
		} else {
			each.Value -= c.zero[each.ID]
		}
		byID[each.ID] = each
	}
	for _, each := range c.engine.Counters() {
		p := each.Processor
		add(p.ID, Counter{Context: p.Name + " (" + p.ID + ")", Name: each.Name, ProcessorID: p.ID, ProcessorName: p.Name, Value: each.Value})
		add(p.Type, Counter{Context: "All " + p.Type + "'s", Name: each.Name, Value: each.Value})
	}
	return slices.SortedFunc(maps.Values(byID), func(a, b Counter) int {
		return cmp.Or(cmp.Compare(a.Context, b.Context), cmp.Compare(a.Name, b.Name))
	})
}

// Reset sets one counter to zero, or all if id is empty, and returns them.
func (c *Counters) Reset(id string) (reset []Counter) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.zero == nil {
		c.zero = map[string]int64{}
	}
	for _, each := range c.list() {
		if id == "" || each.ID == id {
			c.zero[each.ID] += each.Value
			each.Value = 0
			reset = append(reset, each)
		}
	}
	return reset
}
