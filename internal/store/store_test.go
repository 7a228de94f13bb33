package store

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"runnel.example/runnel/internal/store/attr"
	"runnel.example/runnel/internal/store/content"
	"runnel.example/runnel/internal/store/journal"
	"runnel.example/runnel/internal/store/lane"
	"runnel.example/runnel/internal/store/retention"
	"runnel.example/runnel/internal/store/vfs"
)

type rig struct {
	*testing.T
	*Store
	options Options
	disk    *vfs.Disk
	process *vfs.Process
	// blocksRead counts the reads of queues' runs.
	blocksRead int
}

func newRig(t *testing.T, opts Options) *rig {
	opts.Dir = "data"
	r := &rig{T: t, options: opts, disk: vfs.NewDisk()}
	r.must(r.start())
	t.Cleanup(r.kill)
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) start() (err error) {
	r.process = r.disk.Start(func(op vfs.Op, path string) error {
		if op == vfs.OpOpen && strings.HasSuffix(path, ".run") {
			r.blocksRead++
		}
		return nil
	})
	r.options.FS = r.process
	r.Store, err = Open(r.options)
	return err
}

func (r *rig) kill() {
	if r.Store != nil {
		r.process.Kill()
		_ = r.Close() // it was killed
		r.Store = nil
	}
}

// crash loses all that is not synced, after syncing what was committed.
func (r *rig) crash() {
	r.Helper()
	r.must(r.Sync(r.Context()))
	r.kill()
	r.disk.PowerCut(nil)
}

// tryPut commits FlowFiles numbered from first on, each with that much content.
func (r *rig) tryPut(first, count, size int) error {
	t := r.NewTxn(&Actor{ID: "test"})
	defer t.Close()
	var ops []Op
	for n := first; n < first+count; n++ {
		f := t.NewFile(1)
		f.Attrs.Own = attr.Layer(attr.Append(nil, attr.Entry{Name: "priority", Value: strconv.Itoa(n)}))
		var w content.Writer
		w.Begin(t.Content)
		_, _ = w.WriteString(body(n, size)) // Finish reports it
		claim, err := w.Finish()
		if err != nil {
			return err
		}
		f.Content = claim
		ops = append(ops, Op{Op: journal.Op{File: f, Origin: journal.Created}, Target: r.Queue("q")})
	}
	_, err := t.Commit(Change{Ops: ops})
	return err
}

func (r *rig) put(first, count, size int) {
	r.Helper()
	for end := first + count; first < end; first += 100 {
		r.must(r.tryPut(first, min(100, end-first), size))
	}
}

func body(n, size int) string { return fmt.Sprintf("%*d", size, n)[:size] }

// take drops up to count FlowFiles, checks their content and returns their numbers.
// Those that keep picks move to another queue instead.
func (r *rig) take(queue string, count int64, keep func(n int) bool) (numbers []int) {
	r.Helper()
	t, q := r.NewTxn(&Actor{ID: "test"}), r.Queue(queue)
	defer t.Close()
	_, err := t.Take(q, Size{count, math.MaxInt64}, 1)
	r.must(err)
	var ops []Op
	for i, taken := range t.Taken() {
		text, _ := taken.File.Attrs.Get("priority")
		n, _ := strconv.Atoi(text)
		data := make([]byte, taken.File.Content.Length)
		r.must(t.Content.ReadFull(taken.File.Content, data))
		if string(data) != body(n, len(data)) {
			r.Fatalf("FlowFile %d has the content %.40q", n, data)
		}
		op := Op{Op: journal.Op{File: taken.File}, Source: q, Taken: i + 1}
		if keep != nil && keep(n) {
			op.Target = r.Queue("kept")
		}
		numbers, ops = append(numbers, n), append(ops, op)
	}
	_, err = t.Commit(Change{Ops: ops})
	r.must(err)
	return numbers
}

func (r *rig) expect(numbers []int, first, count int) {
	r.Helper()
	if len(numbers) != count {
		r.Fatalf("got %d FlowFiles, want %d", len(numbers), count)
	}
	for i, n := range numbers {
		if n != first+i {
			r.Fatalf("FlowFile %d is number %d, want %d", i, n, first+i)
		}
	}
}

// edit changes the bytes of the last file of a directory whose name has a suffix.
func (r *rig) edit(dir, suffix string, change func([]byte) []byte) (path string) {
	fs := r.disk.Start(nil)
	entries, _ := fs.List(dir)
	for _, e := range entries {
		if strings.HasSuffix(e.Name, suffix) {
			path = dir + "/" + e.Name
		}
	}
	data, err := vfs.ReadFile(fs, path)
	r.must(err)
	if data = change(data); data == nil {
		r.must(fs.Remove(path))
	} else {
		r.must(vfs.WriteFile(fs, path, data))
	}
	return path
}

func TestASecondProcessIsRefused(t *testing.T) {
	dir := t.TempDir()
	first, err := Open(Options{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Open(Options{Dir: dir}); !errors.Is(err, ErrInUse) {
		t.Errorf("got %v", err)
	}
	if err := first.Close(); err != nil {
		t.Fatal(err)
	}
	second, err := Open(Options{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	if err := second.Close(); err != nil {
		t.Fatal(err)
	}
}

func TestDataFoldersMayShareAVolume(t *testing.T) {
	r := newRig(t, Options{Volumes: []string{"shared"}, Archive: retention.Policy{MaxAge: 1}, Tuning: Tuning{ContentFile: 1000}})
	r.put(0, 10, 1000)
	r.crash()
	r.options.Dir = "other"
	r.must(r.start())
	r.put(100, 10, 1000)
	r.take("q", 10, nil)
	r.must(r.Close())
	r.options.Dir = "data"
	r.must(r.start())
	r.expect(r.take("q", 10, nil), 0, 10)
}

func TestOnlyATornTailIsCutOff(t *testing.T) {
	r := newRig(t, Options{})
	for n := range 3 {
		r.put(n, 1, 100)
		r.must(r.Sync(t.Context()))
	}
	r.crash()
	r.edit("data/journal", ".journal", func(data []byte) []byte { return data[:len(data)-5] })
	r.must(r.start())
	r.expect(r.take("q", 9, nil), 0, 2)
}

func TestDamageIsReportedByName(t *testing.T) {
	flip := func(data []byte) []byte { data[len(data)/3] ^= 1; return data }
	remove := func([]byte) []byte { return nil }
	for _, c := range []struct {
		dir, suffix, want string
		change            func([]byte) []byte
	}{
		{"journal", ".journal", "is damaged at byte", flip},
		{"journal", ".journal", "is damaged at byte 16", func(data []byte) []byte { data[0] = 0; return data }},
		{"queues", ".run", "is missing", remove},
		{"content", ".content1", "queued FlowFiles need it", remove},
		{"content", ".content1", "has been cut short", func(data []byte) []byte { return data[:10] }},
	} {
		r := newRig(t, Options{Tuning: Tuning{SpillAt: 50}})
		r.put(0, 100, 1000)
		r.must(r.Checkpoint())
		for n := range 5 {
			r.put(n, 1, 0)
			r.must(r.Sync(t.Context()))
		}
		r.crash()
		path := r.edit("data/"+c.dir, c.suffix, c.change)
		if err := r.start(); err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), path[len("data/"+c.dir)+1:]) {
			t.Errorf("want %q about %s, got %v", c.want, path, err)
		}
	}
}

func TestContentWithoutItsJournalIsNotDeleted(t *testing.T) {
	r := newRig(t, Options{})
	r.put(0, 1, 100)
	r.crash()
	r.edit("data/journal", ".journal", func([]byte) []byte { return nil })
	if err := r.start(); err == nil || !strings.Contains(err.Error(), "holds no journal") {
		t.Errorf("got %v", err)
	}
}

func TestRestartReadsNoMoreForALongerBacklog(t *testing.T) {
	for _, backlog := range []int{5_000, 50_000} {
		r := newRig(t, Options{Tuning: Tuning{SpillAt: 500, SegmentFiles: 1000}})
		r.put(0, backlog, 0)
		r.expect(r.take("q", 700, nil), 0, 700)
		r.crash()
		r.blocksRead = 0
		r.must(r.start())
		if size, _ := r.Queue("q").Size(); size.Count != int64(backlog-700) || r.blocksRead > 4 {
			t.Errorf("%d of %d are queued, after reading %d blocks", size.Count, backlog, r.blocksRead)
		}
		r.expect(r.take("q", math.MaxInt64, nil), 700, backlog-700)
	}
}

func TestPriorityHoldsAcrossRunsAndRestarts(t *testing.T) {
	r := newRig(t, Options{Tuning: Tuning{SpillAt: 50}})
	for first := 900; first >= 500; first -= 100 {
		r.put(first, 100, 8)
	}
	r.must(r.Configure(QueueConfig{Queue: r.Queue("q"), Order: lane.PriorityAttribute}))
	for first := 0; first < 500; first += 100 {
		r.put(first, 100, 8)
	}
	r.expect(r.take("q", 150, nil), 0, 150)
	r.crash()
	r.must(r.start())
	r.expect(r.take("q", 1000, nil), 150, 850)
}

func TestALoneSurvivorHoldsOneBlock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, Options{Archive: retention.Policy{MaxAge: time.Hour, MaxBytes: 1 << 30}, Volumes: []string{"more"}})
		r.put(0, 40_000, 1000)
		r.take("q", math.MaxInt64, func(n int) bool { return n%10_000 == 77 })
		more := r.opts.Volumes[1]
		used := func() int64 { return r.disk.Used("data/content") + r.disk.Used(more) }
		if time.Sleep(30 * time.Minute); used() != 40_000_000 || r.disk.Used(more) == 0 {
			t.Errorf("the archive holds %d bytes, %d of them in the second volume", used(), r.disk.Used(more))
		}
		if time.Sleep(time.Hour); used() > 4*2*64<<10 {
			t.Errorf("four FlowFiles hold %d bytes", used())
		}
		r.crash()
		r.must(r.start())
		if got := r.take("kept", 9, nil); len(got) != 4 {
			t.Errorf("got %v", got)
		}
	})
}

func TestAFullDiskPausesSourcesAndResumesUnaided(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, Options{MinFree: 1, Reserve: 1 << 20, Tuning: Tuning{ContentFile: 256 << 10, Inline: 1}})
		r.disk.SetCapacity(6 << 20)
		r.put(0, 2000, 1000)
		r.take("q", 2000, nil)
		time.Sleep(time.Second)

		stored := 0
		for tries := 0; !r.Short(); tries++ {
			if err := r.tryPut(stored, 10, 1000); err == nil {
				stored += 10
			} else if !vfs.IsFull(err) || tries > 10_000 {
				t.Fatal(err)
			}
			r.must(r.Sync(t.Context()))
		}
		if stored < 4000 {
			t.Errorf("only %d FlowFiles fitted, so the archive did not give way", stored)
		}
		resumed := make(chan bool, 1)
		r.OnRoom(func() { resumed <- true })
		if time.Sleep(time.Minute); !r.Short() {
			t.Error("it resumed with a full disk")
		}
		r.expect(r.take("q", math.MaxInt64, nil), 0, stored)
		if time.Sleep(time.Minute); r.Short() || len(resumed) != 1 {
			t.Error("it did not resume once the flow had drained")
		}
	})
}

func FuzzCheckpoint(f *testing.F) {
	opts := Options{Dir: "data", FS: vfs.NewDisk().Start(nil)}.withDefaults()
	s, err := Open(opts)
	if err != nil {
		f.Fatal(err)
	}
	if err := (&rig{Store: s}).tryPut(0, 3, 10); err != nil {
		f.Fatal(err)
	}
	f.Add(s.encodeCheckpoint())
	_ = s.Close()
	f.Fuzz(func(t *testing.T, data []byte) {
		opts.FS = vfs.NewDisk().Start(nil)
		s, err := newStore(opts)
		if err != nil {
			t.Fatal(err)
		}
		if s.decodeCheckpoint(data) == nil {
			s.encodeCheckpoint()
		}
	})
}
