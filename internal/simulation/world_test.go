package simulation

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"strings"
	"sync"
)

// world is what lies outside the node and outlives its crashes: the items that
// senders hold until they are acknowledged, and the lines that destinations got.
type world struct {
	items []string

	mu        sync.Mutex
	acked     []bool
	delivered map[string]map[string]bool // by sink, then line
	uuids     map[string]bool
	faults    []string
}

func newWorld(rng *rand.Rand) *world {
	w := &world{delivered: map[string]map[string]bool{}, uuids: map[string]bool{}}
	for item := range 10 + rng.IntN(30) {
		lines, width := 1+rng.IntN(3), rng.IntN(200)
		switch rng.IntN(12) {
		case 0:
			lines = 20 + rng.IntN(30) // a large commit, when split
		case 1:
			width = 3000 + rng.IntN(3000) // content with a file of its own
		case 2:
			lines, width = 8, rng.IntN(20_000) // several blocks, some of which die early
		}
		var text strings.Builder
		for line := range lines {
			body := fmt.Sprintf("%d.%d %s", item, line, strings.Repeat(string(rune('a'+rng.IntN(26))), width))
			fmt.Fprintf(&text, "%s %08x\n", body, crc32.ChecksumIEEE([]byte(body)))
		}
		w.items = append(w.items, text.String())
	}
	w.acked = make([]bool, len(w.items))
	return w
}

func (w *world) fault(format string, args ...any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.faults = append(w.faults, fmt.Sprintf(format, args...))
}

func (w *world) unacked() (items []int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for item, acked := range w.acked {
		if !acked {
			items = append(items, item)
		}
	}
	return items
}

func (w *world) ack(item int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.acked[item] = true
}

func lineID(line string) string { return line[:max(0, strings.IndexByte(line, ' '))] }

// intact reports whether content is whole lines, and finds fault if not.
func (w *world) intact(reader, content string) bool {
	for line := range strings.Lines(content) {
		end := len(line) - 10
		if end < 0 || line[end:] != fmt.Sprintf(" %08x\n", crc32.ChecksumIEEE([]byte(line[:end]))) {
			w.fault("%s got corrupt content: %.60q", reader, line)
			return false
		}
	}
	return true
}

func (w *world) deliver(sink, uuid, content string) {
	if !w.intact(sink, content) {
		return
	}
	for line := range strings.Lines(content) {
		w.mu.Lock()
		if w.delivered[sink] == nil {
			w.delivered[sink] = map[string]bool{}
		}
		w.delivered[sink][lineID(line)], w.uuids[uuid] = true, true
		w.mu.Unlock()
	}
}

// checkDelivered finds the lines that a sink never got.
func (w *world) checkDelivered(sinks []string) {
	for _, sink := range sinks {
		for _, item := range w.items {
			for line := range strings.Lines(item) {
				if !w.delivered[sink][lineID(line)] {
					w.fault("%s never got line %s", sink, lineID(line))
					return
				}
			}
		}
	}
}
