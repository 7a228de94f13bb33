package provenance_test

import (
	"context"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"runnel.example/runnel/internal/store"
	"runnel.example/runnel/internal/store/attr"
	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/journal"
	"runnel.example/runnel/internal/store/provenance"
	"runnel.example/runnel/internal/store/vfs"
)

const (
	dataDir    = "/data"
	journalDir = "/data/journal"
)

// node is a real store on a memory disk, whose sealing a test can hold back.
type node struct {
	testing.TB
	*store.Store
	disk    *vfs.Disk
	process *vfs.Process
	dir     string
	files   vfs.FS // for looking on, without faults
	held    atomic.Bool
}

func newNode(t testing.TB) *node {
	disk := vfs.NewDisk()
	n := &node{TB: t, disk: disk, dir: journalDir, files: disk.Start(nil)}
	n.held.Store(true)
	n.start()
	t.Cleanup(n.kill)
	return n
}

func (n *node) start() {
	n.process = n.disk.Start(func(op vfs.Op, path string) error {
		if n.held.Load() && op == vfs.OpCreate && strings.Contains(path, ".provenance") {
			return syscall.ENOSPC
		}
		return nil
	})
	n.Store = must(store.Open(store.Options{FS: n.process, Dir: dataDir, Reserve: 1}))
}

func (n *node) kill() {
	if n.Store != nil {
		n.process.Kill()
		_ = n.Close() // it fails, as a killed process does
		n.Store = nil
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func (n *node) reader() *provenance.Reader {
	if n.Store != nil {
		check(n.Sync(context.Background()))
	}
	return provenance.NewReader(n.files, n.dir)
}

func (n *node) names(suffix string) (names []string) {
	for _, e := range must(n.files.List(n.dir)) {
		if strings.HasSuffix(e.Name, suffix) {
			names = append(names, e.Name)
		}
	}
	return names
}

func waitFor(done func() bool) {
	for !done() {
		time.Sleep(200 * time.Microsecond)
	}
}

func (n *node) isSealed() bool { return len(n.names(".journal")) == 1 && len(n.names(".tmp")) == 0 }

// sealAll ends the segment, and waits until all before the next are sealed.
func (n *node) sealAll() {
	n.held.Store(false)
	check(n.Checkpoint())
	waitFor(n.isSealed)
}

func (n *node) txn(name string) *store.Txn {
	return n.NewTxn(&store.Actor{ID: "id-" + name, Name: name, Type: "org.example.Type" + name})
}

func create(t *store.Txn, to *store.Queue, op journal.Op) store.Op {
	op.File = t.NewFile(time.Now().UnixNano())
	return store.Op{Op: op, Target: to}
}

// take returns operations that move FlowFiles on unchanged.
func take(t *store.Txn, from, to *store.Queue, count int) (ops []store.Op) {
	must(t.Take(from, store.Size{Count: int64(count), Bytes: math.MaxInt64}, time.Now().UnixNano()))
	for i, taken := range t.Taken() {
		ops = append(ops, store.Op{Op: journal.Op{File: taken.File}, Source: from, Target: to, Taken: i + 1})
	}
	return ops
}

func commit(t *store.Txn, ops ...store.Op) {
	must(t.Commit(store.Change{Ops: ops}))
	t.Release()
}

// layer packs names and values. An empty value removes the name.
func layer(pairs ...string) attr.Layer {
	var b []byte
	for pair := range slices.Chunk(pairs, 2) {
		b = attr.Append(b, attr.Entry{Name: pair[0], Value: pair[1], Removed: pair[1] == ""})
	}
	return attr.View(b)
}

func attributes(f *flowfile.FlowFile) map[string]string { return maps.Collect(f.All()) }

func all(r *provenance.Reader) (events []provenance.Event) {
	for e, err := range r.All(context.Background()) {
		events = append(events, must(e, err))
	}
	return events
}

func types(events []provenance.Event) string {
	var names []string
	for _, e := range events {
		names = append(names, e.Type)
	}
	return strings.Join(names, " ")
}

func same[T any](t testing.TB, what any, got, want []T) {
	t.Helper()
	for i := range min(len(got), len(want)) {
		if !reflect.DeepEqual(got[i], want[i]) {
			t.Fatalf("%+v: item %d of %d is\n%+v, and of the %d wanted\n%+v", what, i, len(got), got[i], len(want), want[i])
		}
	}
	if len(got) != len(want) {
		t.Fatalf("%+v: got %d items, want %d", what, len(got), len(want))
	}
}
