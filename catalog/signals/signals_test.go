package signals

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"runnel.example/runnel/catalog/cache"
	"runnel.example/runnel/catalog/core"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/internal/compat"
)

func TestFlows(t *testing.T) {
	t.Setenv("RUNNEL_LISTEN_ADDRESS", "127.0.0.1")
	compat.Run(t, "testdata", slices.Concat(All, cache.All, core.All)...)
}

func TestConformance(t *testing.T) { componenttest.Conformance(t, All...) }

// memory is a cache that compares values, as one without revisions would.
type memory struct {
	service.MapCacheClient // for what is not used

	mu      sync.Mutex
	entries map[string]string
	reads   int
	// losesReply makes the next change seem to fail after it is made.
	losesReply bool
}

func (m *memory) GetAll(_ context.Context, keys []string) (values [][]byte, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, key := range keys {
		m.reads++
		values = append(values, append([]byte(nil), m.entries[key]...))
	}
	return values, nil
}

func (m *memory) Fetch(ctx context.Context, keys []string) (entries []service.CacheEntry, _ error) {
	values, _ := m.GetAll(ctx, keys)
	for i, key := range keys {
		entries = append(entries, service.CacheEntry{Key: key, Value: values[i]})
	}
	return entries, nil
}

func (m *memory) Replace(_ context.Context, swaps []service.CacheSwap) (made []bool, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for i, swap := range swaps {
		if made = append(made, m.entries[swap.Old.Key] == string(swap.Old.Value)); made[i] {
			m.entries[swap.Old.Key] = string(swap.New)
		}
	}
	maps.DeleteFunc(m.entries, func(_, value string) bool { return value == "" })
	return made, m.reply()
}

func (m *memory) PutAllIfAbsent(_ context.Context, entries []service.CacheEntry) (present [][]byte, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for i, entry := range entries {
		if present = append(present, append([]byte(nil), m.entries[entry.Key]...)); present[i] == nil {
			m.entries[entry.Key] = string(entry.Value)
		}
	}
	return present, m.reply()
}

func (m *memory) reply() error {
	if lost := m.losesReply; lost {
		m.losesReply = false
		return service.ErrCacheRefused
	}
	return nil
}

func (m *memory) set(key, value string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.entries[key] = value
}

func (m *memory) run(t *testing.T, typ *component.Type, properties ...string) *componenttest.Run {
	return componenttest.New(t, typ, properties...).Service("Distributed Cache Service",
		component.Service("test.Cache", "Holds values.", func(*component.Spec) *memory { return m }))
}

func newMemory() *memory { return &memory{entries: map[string]string{}} }

var byID = []string{"Release Signal Identifier", "${id}"}

func keeping(properties ...string) []string {
	return slices.Concat(byID, []string{"Wait Mode", keepUpstream}, properties)
}

// eventually gives the processor time until some FlowFiles have come out.
func eventually(t *testing.T, run *componenttest.Run, relationship string, count int) (outputs []*componenttest.Output) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); len(outputs) < count; time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%d FlowFiles went to %s, want %d", len(outputs), relationship, count)
		}
		run.Settle()
		outputs = append(outputs, run.All(relationship)...)
	}
	return outputs
}

func TestANotifyWhoseReplyIsLostCountsOnce(t *testing.T) {
	m := newMemory()
	m.losesReply = true
	run := m.run(t, Notify, byID...)
	run.Enqueue("", "id", "x")
	run.Drain()
	run.Next("success")
	if want := `{"counts":{"default":1},"attributes":{},"releasableCount":0}`; m.entries["x"] != want {
		t.Errorf("the signal is %s", m.entries["x"])
	}
}

func TestAWaitWhoseReplyIsLostKeepsItsRelease(t *testing.T) {
	m := newMemory()
	m.entries["x"], m.losesReply = `{"counts":{"default":1},"attributes":{"from":"ann"},"releasableCount":0}`, true
	run := m.run(t, Wait, keeping()...)
	run.Enqueue("first", "id", "x")
	run.Enqueue("second", "id", "x")
	run.Drain()
	run.Next("success").Content("first").Attr("from", "ann").Attr("wait.counter.total", "1").NoAttr(receiptsAttribute)
	if run.None("success"); len(m.entries) != 0 || run.Queued() != 1 {
		t.Errorf("%d wait, and the cache has %v", run.Queued(), m.entries)
	}
}

func TestSignalsReleaseInOrderAndCostNoLookAtTheRest(t *testing.T) {
	const waiting, signals = 5000, 50
	m := newMemory()
	wait, notify := m.run(t, Wait, keeping("Wait Penalty Duration", "1 hour")...), m.run(t, Notify, byID...)
	for i := range waiting {
		wait.Enqueue(strconv.Itoa(i), "id", "x")
	}
	wait.Settle()
	m.reads = 0
	for i := range signals {
		notify.Enqueue("", "id", "x")
		notify.Settle()
		wait.Settle() // no poll is due, so Notify has woken it
		wait.Next("success").Content(strconv.Itoa(i))
	}
	if wait.None("success"); m.reads > 15*signals {
		t.Errorf("the cache was read %d times", m.reads)
	}
}

func TestPollsFindSignalsFromElsewhereAndExpiry(t *testing.T) {
	const many = 3 * chunk
	m := newMemory()
	run := m.run(t, Wait, keeping("Wait Penalty Duration", "1 millis", "Expiration Duration", "1 hour")...)
	soon := strconv.FormatInt(time.Now().Add(-time.Hour+300*time.Millisecond).UnixMilli(), 10)
	for i := range many {
		run.Enqueue(strconv.Itoa(i), "id", "x")
		run.Enqueue("late", "id", "x", startAttribute, soon)
	}
	eventually(t, run, "expired", many)
	m.set("x", fmt.Sprintf(`{"counts":{"default":%d}}`, many))
	for i, output := range eventually(t, run, "success", many) {
		output.Content(strconv.Itoa(i))
	}
}

func TestABufferIsToldTheSameCounts(t *testing.T) {
	m := newMemory()
	m.entries["x"] = `{"counts":{"default":9}}`
	run := m.run(t, Wait, keeping("Wait Buffer Count", "2")...)
	run.Enqueue("", "id", "other") // the first batch is of one
	for range 3 {
		run.Enqueue("", "id", "x")
	}
	run.Settle()
	for _, total := range []string{"9", "9", "0"} {
		run.Next("success").Attr("wait.counter.total", total)
	}
}

func TestALongerLoopSeesTheFlowFileAgain(t *testing.T) {
	run := newMemory().run(t, Wait, append(byID, "Wait Penalty Duration", "1 millis")...)
	start := strconv.FormatInt(time.Now().UnixMilli(), 10)
	run.Enqueue("", "id", "x", startAttribute, start)
	eventually(t, run, "wait", 1)[0].Attr(startAttribute, start)
}

func TestAsManyPassAsAreAdmitted(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		s, _ := parseSignal(nil)
		for range rng.IntN(4) {
			s.add([]string{"a", "b"}[rng.IntN(2)], rng.IntN(12)-2)
		}
		wanted := terms{counter: []string{"", "a"}[rng.IntN(2)], target: 1 + rng.IntN(3), releasable: 1 + rng.IntN(3)}
		before, admitted, passed := string(s.encode()), s.admits(wanted), 0
		for ; s.pass(wanted); passed++ {
			s, _ = parseSignal(s.encode())
		}
		if passed != admitted {
			t.Fatalf("%s admits %d on %v, and %d passed", before, admitted, wanted, passed)
		}
	}
}

func TestDetectReadsNiFisEntriesAndRenewsOldOnes(t *testing.T) {
	m := newMemory()
	inNiFi := func(at time.Time) string {
		return strings.TrimSuffix(string(sighting{millis: at.UnixMilli(), description: "in NiFi"}.encode()), "\x00")
	}
	m.entries["new"], m.entries["old"], m.entries["short"] = inNiFi(time.Now()), inNiFi(time.Now().Add(-2*time.Hour)), "1"
	run := m.run(t, DetectDuplicate, "Age Off Duration", "1 hour", "FlowFile Description", "here")
	for _, key := range []string{"new", "old", "old", "short"} {
		run.Enqueue(key, "hash.value", key)
	}
	run.Drain()
	run.Next("non-duplicate").Content("old")
	for _, description := range []string{"in NiFi", "here", ""} {
		run.Next("duplicate").Attr("original.flowfile.description", description)
	}
}

func TestADetectWhoseReplyIsLostFindsNoDuplicate(t *testing.T) {
	m := newMemory()
	m.losesReply = true
	run := m.run(t, DetectDuplicate)
	run.Enqueue("first", "hash.value", "k")
	run.Enqueue("second", "hash.value", "k")
	run.Drain()
	run.Next("non-duplicate").Content("first")
	run.Next("duplicate").Content("second")
}

func FuzzCachedValues(f *testing.F) {
	f.Add([]byte(`{"counts":{"a":3},"attributes":{"signal.receipts":"[{\"visits\":[\"v\"],\"seen\":{}}]"},"releasableCount":1}`))
	f.Add(sighting{description: "d", uuid: strings.Repeat("0", 36)}.encode())
	f.Fuzz(func(t *testing.T, value []byte) {
		parseSighting(value)
		s, err := parseSignal(value)
		if err != nil {
			return
		}
		s.pass(terms{target: 2, releasable: 3})
		s.forget(map[string]bool{"v": true})
		if _, err := parseSignal(s.encode()); err != nil {
			t.Errorf("%q does not read back: %v", s.encode(), err)
		}
	})
}
