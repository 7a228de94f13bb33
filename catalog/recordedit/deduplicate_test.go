package recordedit

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
	"runnel.example/runnel/component/service"
)

func TestDifferentRecordsNeverShareAKey(t *testing.T) {
	const content = "a,b\nx~y,z\nx,y~z\n,b\nb,\n"
	for _, paths := range [][]string{nil, {"a", "/a", "b", "/b"}, {"all", "/*"}} {
		run := onCSV(t, DeduplicateRecord, paths...)
		run.Enqueue(content)
		run.Drain()
		run.Next("non-duplicate").Attr("record.count", "4")
	}
}

func TestAnOverfullBloomFilterLosesNothing(t *testing.T) {
	var content strings.Builder
	content.WriteString("n\n")
	for i := range 3000 {
		fmt.Fprintln(&content, i%2000)
	}
	run := onCSV(t, DeduplicateRecord, "Filter Type", bloomFilter, "Filter Capacity Hint", "10")
	run.Enqueue(content.String())
	run.Drain()
	run.Next("non-duplicate").Attr("record.count", "2000")
	run.Next("duplicate").Attr("record.count", "1000")
}

// memoryCache fails for the key "down".
type memoryCache struct {
	service.MapCacheClient // for what is not used

	entries map[string][]byte
	// replayed makes it seem that each new claim was made once before, as it was if the node died before the commit.
	replayed bool
}

func (c *memoryCache) GetAll(_ context.Context, keys []string) (values [][]byte, _ error) {
	for _, key := range keys {
		values = append(values, c.entries[key])
	}
	return values, nil
}

func (c *memoryCache) PutAllIfAbsent(_ context.Context, entries []service.CacheEntry) (present [][]byte, _ error) {
	for _, entry := range entries {
		if entry.Key == "down" {
			return nil, errors.New("no answer")
		}
		old := c.entries[entry.Key]
		if old == nil {
			if c.entries[entry.Key] = entry.Value; c.replayed {
				old = entry.Value
			}
		}
		present = append(present, old)
	}
	return present, nil
}

func (c *memoryCache) RemoveAll(_ context.Context, keys []string) error {
	for _, key := range keys {
		delete(c.entries, key)
	}
	return nil
}

func withCache(t *testing.T, properties ...string) (*componenttest.Run, *memoryCache) {
	cache := &memoryCache{entries: map[string][]byte{}}
	run := onCSV(t, DeduplicateRecord, slices.Concat([]string{"Deduplication Strategy", multipleFiles, "Cache Entry Identifier", "true", "Record Hashing Algorithm", "none"}, properties)...)
	run.Service("Distributed Map Cache Client", component.Service("test.Cache", "Holds keys.", func(s *component.Spec) *memoryCache {
		s.Provides(service.MapCacheAPI)
		return cache
	}))
	return run, cache
}

func TestDuplicatesAreFoundAcrossFlowFiles(t *testing.T) {
	run, cache := withCache(t, "Cache Identifier", "${day}:${record.hash.value}", "id", "/a")
	run.Enqueue("a\nx\ny\nx\n", "day", "mon")
	run.Enqueue("a\ny\nz\n", "day", "mon")
	run.Enqueue("a\ny\n", "day", "tue")
	run.Drain()
	for _, count := range []string{"2", "1", "1"} {
		run.Next("non-duplicate").Attr("record.count", count)
	}
	if keys := slices.Sorted(maps.Keys(cache.entries)); !slices.Equal(keys, []string{"mon:id~x", "mon:id~y", "mon:id~z", "tue:id~y"}) {
		t.Errorf("the cache has %q", keys)
	}
}

func TestACacheThatOthersFillIsOnlyRead(t *testing.T) {
	run, cache := withCache(t, "Cache Entry Identifier", "false", "Record Hashing Algorithm", "SHA-256")
	cache.entries["2d711642b726b04401627ca9fbac32f5c8530fb1903cc4db02258717921a4881"] = []byte("seen") // of "x"
	run.Enqueue("a\nx\ny\ny\n")
	run.Drain()
	run.Next("non-duplicate").Attr("record.count", "2")
	if len(cache.entries) != 1 {
		t.Errorf("the cache has %d keys", len(cache.entries))
	}
}

func TestAFailedFlowFileLeavesOnlyOthersKeys(t *testing.T) {
	run, cache := withCache(t)
	cache.entries["y"] = []byte("another's")
	run.Enqueue("a\nx\ny\ndown\n")
	run.Drain()
	run.Next("failure").Reason("the cache failed: no answer")
	if len(cache.entries) != 1 || cache.entries["y"] == nil {
		t.Errorf("the cache has %q", cache.entries)
	}
}

func TestAFlowFileIsNoDuplicateOfItself(t *testing.T) {
	run, cache := withCache(t)
	cache.replayed = true
	run.Enqueue("a\nx\ny\nx\n")
	run.Drain()
	run.Next("non-duplicate").Attr("record.count", "2")
	run.Next("duplicate").Attr("record.count", "1")
}
