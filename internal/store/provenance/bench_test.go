package provenance_test

import (
	"fmt"
	"strconv"
	"syscall"
	"testing"

	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/journal"
	"runnel.example/runnel/internal/store/provenance"
	"runnel.example/runnel/internal/store/vfs"
)

const (
	batch = 1024
	// hopCount is the operations on each FlowFile. Each has an event.
	hopCount = 5
)

// hops sends FlowFiles through five processors on the real disk, and returns some
// of their uuids.
func hops(b *testing.B, files int, segmentBytes int64) (n *node, uuids []string) {
	dir := b.TempDir()
	n = &node{TB: b, dir: store.JournalDir(dir), files: vfs.OS}
	n.Store = must(store.Open(store.Options{Dir: dir, Reserve: 1, Tuning: store.Tuning{SegmentBytes: segmentBytes}}))
	b.Cleanup(func() { check(n.Close()) })
	var txns [hopCount]*store.Txn
	for i := range txns {
		txns[i] = n.txn(strconv.Itoa(i))
	}
	routed, done, q := []journal.Event{{Type: "ROUTE"}}, layer("stage", "done"), n.Queue("q")
	for first := 0; first < files; first += batch {
		ops := make([]store.Op, batch)
		for i := range ops {
			ops[i] = create(txns[0], q, journal.Op{Origin: journal.Created})
		}
		uuids = append(uuids, ops[first/batch%batch].File.UUID())
		commit(txns[0], ops...)
		for hop := 1; hop < hopCount; hop++ {
			ops = take(txns[hop], q, q, batch)
			for i := range ops {
				switch op := &ops[i]; hop {
				case 1:
					op.Edits = layer("order", strconv.Itoa(first+i), "shard", op.File.UUID()[:2], "size", "1024")
				case 2:
					op.Events = routed
				case 3:
					op.Edits = done
				case 4:
					op.Target = nil
				}
			}
			commit(txns[hop], ops...)
		}
	}
	check(n.Sync(b.Context()))
	return n, uuids
}

func cpuNanos() float64 {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return float64(usage.Utime.Nano() + usage.Stime.Nano())
}

type rewriter struct {
	vfs.File
	size int64
}

func (w *rewriter) Write(p []byte) (int, error) {
	w.size += int64(len(p))
	return w.WriteAt(p, w.size-int64(len(p)))
}

func BenchmarkSeal(b *testing.B) {
	const files = 256 * batch
	n, _ := hops(b, files, 1<<30)
	raw, out := must(vfs.OS.Open(journal.Path(n.dir, 1))), &rewriter{File: must(vfs.OS.Create(b.TempDir() + "/sealed"))}
	defer raw.Close()
	defer out.Close()
	var s provenance.Sealer
	check(s.Seal(raw, 1, out))
	b.ReportAllocs()
	start := cpuNanos()
	for b.Loop() {
		out.size = 0
		check(s.Seal(raw, 1, out))
	}
	const operations = files * hopCount
	b.ReportMetric((cpuNanos()-start)/float64(b.N)/operations, "cpu-ns/operation")
	b.ReportMetric(float64(must(raw.Size()))/operations, "raw-B/operation")
	b.ReportMetric(float64(out.size)/operations, "sealed-B/operation")
}

func BenchmarkQuery(b *testing.B) {
	for _, events := range []int{1e6, 1e7} {
		b.Run(fmt.Sprint(events), func(b *testing.B) {
			// Short segments, so that there are hundreds.
			n, uuids := hops(b, events/hopCount, 512<<10)
			n.sealAll()
			warm := n.reader()
			run := func(name string, want int, query func(i int) []provenance.Event) {
				b.Run(name, func(b *testing.B) {
					start := cpuNanos()
					for i := 0; b.Loop(); i++ {
						if got := len(query(i * 7919 % len(uuids))); got != want {
							b.Fatalf("got %d events, want %d", got, want)
						}
					}
					b.ReportMetric((cpuNanos()-start)/float64(b.N), "cpu-ns/op")
					b.ReportMetric(float64(len(n.names(".provenance"))), "segments")
				})
			}
			search := func(name, value string) []provenance.Event {
				return must(warm.Search(b.Context(), provenance.Query{Attributes: map[string]string{name: value}}))
			}
			run("lineage", hopCount, func(i int) []provenance.Event { return must(warm.Lineage(b.Context(), uuids[i])).Events })
			run("first-lineage", hopCount, func(i int) []provenance.Event { return must(n.reader().Lineage(b.Context(), uuids[i])).Events })
			run("rare-attribute", hopCount-1, func(i int) []provenance.Event { return search("order", strconv.Itoa(i*batch)) })
			run("common-attribute", provenance.DefaultLimit, func(int) []provenance.Event { return search("stage", "done") })
			txn, q := n.txn("A"), n.Queue("growing")
			run("lineage-while-growing", hopCount, func(i int) []provenance.Event {
				commit(txn, create(txn, q, journal.Op{Origin: journal.Created}))
				check(n.Sync(b.Context()))
				return must(warm.Lineage(b.Context(), uuids[i])).Events
			})
		})
	}
}
