package store

import (
	"context"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/internal/store/content"
	"runnel.example/runnel/internal/store/flowfile"
	"runnel.example/runnel/internal/store/journal"
	"runnel.example/runnel/internal/store/lane"
	"runnel.example/runnel/internal/store/provenance"
	"runnel.example/runnel/internal/store/retention"
	"runnel.example/runnel/internal/store/vfs"
)

const block = 64 << 10

func (r *rig) peek(limit int64) (files []Queued, numbers []int) {
	r.Helper()
	for f, err := range r.Peek(r.Queue("q"), limit) {
		r.must(err)
		text, _ := f.Attr("priority")
		n, _ := strconv.Atoi(text)
		files, numbers = append(files, f), append(numbers, n)
	}
	return files, numbers
}

// reclaim frees all of the archive that it may.
func (r *rig) reclaim(shed int64) {
	r.Helper()
	r.must(r.Sync(r.Context()))
	r.upkeep.sealContent(0)
	_, err := r.content.Reclaim(r.log.Durable(), retention.Policy{Shed: shed})
	r.must(err)
}

func (r *rig) read(c flowfile.Claim) (string, error) {
	stream, err := r.OpenContent(c)
	if err != nil {
		return "", err
	}
	defer stream.Close()
	data, err := io.ReadAll(stream)
	return string(data), err
}

func TestPeekAndFindReachEveryPartOfAQueue(t *testing.T) {
	r := newRig(t, Options{Tuning: Tuning{SpillAt: 300}})
	q := r.Queue("q")
	r.must(r.Configure(QueueConfig{Queue: q, Order: lane.PriorityAttribute}))
	for first := 950; first >= 0; first -= 50 {
		r.put(first, 50, 4)
	}
	_, numbers := r.peek(400)
	r.expect(numbers, 0, 400)

	txn, bin := r.NewTxn(&Actor{ID: "test"}), r.NewBin()
	defer txn.Close()
	_, err := txn.Take(q, Size{2, math.MaxInt64}, 1)
	r.must(err)
	txn.Hold(0, bin, 0)
	txn.Penalize(1, math.MaxInt64)
	txn.Release()
	_, err = txn.Take(q, Size{1, math.MaxInt64}, 1)
	r.must(err)

	files, numbers := r.peek(math.MaxInt64)
	r.expect(numbers[:997], 3, 997)
	if got := []Standing{files[997].Standing, files[998].Standing, files[999].Standing}; !slices.Equal(numbers[997:], []int{1, 2, 0}) || !slices.Equal(got, []Standing{Penalized, InUse, Held}) {
		t.Errorf("the listing ends with %v, which are %v", numbers[997:], got)
	}
	for _, want := range files {
		if got, err := r.Find(t.Context(), q, want.UUID()); err != nil || got.ID != want.ID || got.Standing != want.Standing {
			t.Fatalf("looking for %+v: got %+v, %v", want, got, err)
		}
	}
	if _, err := r.Find(t.Context(), q, flowfile.UUID(r.epoch^1, files[0].ID)); !errors.Is(err, ErrNotQueued) {
		t.Errorf("a stranger's uuid gave %v", err)
	}
	txn.Release()
	r.expect(r.take("q", 1000, nil), 2, 998)
}

func TestPeekOutlivesTheRunsThatItSaw(t *testing.T) {
	r := newRig(t, Options{Tuning: Tuning{SpillAt: 100}})
	r.put(0, 350, 4)
	seen := 0
	files := r.Peek(r.Queue("q"), 350)
	r.take("q", 350, nil)
	r.must(r.Checkpoint())
	r.upkeep.expire(0, 0)
	for _, err := range files {
		r.must(err)
		seen++
	}
	if seen != 53 {
		t.Errorf("saw %d FlowFiles, want the 50 in memory and the head of each run", seen)
	}
}

func TestFreedContentIsGoneAlsoAfterARestart(t *testing.T) {
	for _, tornList := range []bool{false, true} {
		r := newRig(t, Options{})
		r.put(0, 4, block)
		files, _ := r.peek(4)
		r.take("q", 2, nil)
		r.reclaim(0)
		r.take("q", 1, nil)
		check := func(gone int) {
			t.Helper()
			for n, f := range files {
				text, err := r.read(f.Content)
				if errors.Is(err, content.ErrGone) != (n < gone) || r.HasContent(f.Content) != (n >= gone) || err == nil && text != body(n, block) {
					t.Errorf("with a torn list %v, FlowFile %d reads as %.10q, %v", tornList, n, text, err)
				}
			}
		}
		check(2)
		r.crash()
		gone := 2
		if tornList {
			gone = 3
			r.must(vfs.WriteFile(r.disk.Start(nil), "data/content/"+vfs.NumberedName(files[0].Content.File, ".holes1"), nil))
		}
		r.must(r.start())
		check(gone)
		r.take("q", 1, nil)
		r.reclaim(0)
		check(4)
		if left, _ := r.process.List("data/content"); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
	}
}

func TestAReaderPinsUntilTheDiskIsShort(t *testing.T) {
	for _, survivors := range []int{0, 1} { // a deleted file, and a hole
		r := newRig(t, Options{})
		r.put(0, 1+survivors, block)
		files, _ := r.peek(1)
		stream, err := r.OpenContent(files[0].Content)
		r.must(err)
		r.take("q", 1, nil)
		r.reclaim(0)
		half := make([]byte, block/2)
		if _, err := io.ReadFull(stream, half); err != nil || strings.TrimSpace(string(half)) != "" {
			t.Fatalf("the pinned content reads as %.10q, %v", half, err)
		}
		r.reclaim(1)
		if n, err := stream.Read(half); n > 0 || !errors.Is(err, content.ErrGone) {
			t.Errorf("the freed content gave %d bytes and %v", n, err)
		}
		r.must(stream.Close())
	}
}

func TestReplayCountsContentAcrossACrash(t *testing.T) {
	r := newRig(t, Options{})
	r.put(0, 3, block)
	r.take("q", 1, nil)
	r.reclaim(0)
	r.take("q", 2, nil)
	r.must(r.Checkpoint()) // one that has no reference to the file
	var events []*provenance.Event
	for e, err := range r.NewHistory().Each(t.Context(), provenance.Query{Type: provenance.Drop}) {
		r.must(err)
		events = append(events, &e)
	}
	txn := r.NewTxn(&Actor{ID: "test"})
	_, refused, err := txn.Replay(events, "again", func(*provenance.Event) error { return nil })
	txn.Close()
	if r.must(err); !slices.Equal(refused, []error{content.ErrGone, nil, nil}) {
		t.Fatalf("refused: %v", refused)
	}
	for range 2 { // from the record, and then from a checkpoint
		r.crash()
		r.must(r.start())
		r.reclaim(math.MaxInt64)
	}
	files, _ := r.peek(2)
	if name, _ := files[0].Attr("filename"); name != events[1].UUID || files[0].UUID() == name {
		t.Errorf("the replay %s is called %s", files[0].UUID(), name)
	}
	r.expect(r.take("q", 3, nil), 1, 2)
	if r.reclaim(0); r.disk.Used("data/content") > 0 {
		t.Error("content is left")
	}
}

func TestANoteLeavesItsFlowFileQueued(t *testing.T) {
	r := newRig(t, Options{})
	r.put(0, 1, 10)
	files, _ := r.peek(1)
	txn := r.NewTxn(&Actor{ID: "test"})
	_, err := txn.Note(Past{UUID: files[0].UUID(), Content: files[0].Content, LineageStart: time.Now()}, journal.Event{Type: provenance.Download})
	txn.Close()
	r.must(err)
	r.crash()
	r.must(r.start())
	r.reclaim(0)
	r.expect(r.take("q", 2, nil), 0, 1)
	r.must(r.Sync(t.Context()))
	l, err := r.NewHistory().Lineage(t.Context(), files[0].UUID())
	if r.must(err); len(l.Events) != 3 || l.Events[1].Type != provenance.Download || l.Events[1].UUID != files[0].UUID() || l.Events[1].Size != 10 {
		t.Errorf("the lineage is %+v", l.Events)
	}
}

func TestEmptyingEndsWhileMoreArrivesAtTheHead(t *testing.T) {
	r := newRig(t, Options{Tuning: Tuning{SpillAt: 100, LargeCommit: 50}})
	r.must(r.Configure(QueueConfig{Queue: r.Queue("q"), Order: lane.PriorityAttribute}))
	r.put(10_000, 500, 4)
	txn, arrived := r.NewTxn(&Actor{ID: "test"}), 0
	defer txn.Close()
	dropped, err := txn.Drop(t.Context(), r.Doom(r.Queue("q")), "", func(Size) {
		r.put(arrived, 100, 4)
		arrived += 100
	})
	if r.must(err); dropped != (Size{500, 2000}) {
		t.Errorf("dropped %v", dropped)
	}
	r.expect(r.take("q", 10_000, nil), 0, arrived)
}

func TestEmptyingThatIsCutShortLeavesTheRestInOrder(t *testing.T) {
	for _, crash := range []bool{false, true} {
		r := newRig(t, Options{Tuning: Tuning{SpillAt: 100, LargeCommit: 50}})
		r.put(0, 500, 4)
		ctx, cancel := context.WithCancel(t.Context())
		txn := r.NewTxn(&Actor{ID: "test"})
		_, err := txn.Drop(ctx, r.Doom(r.Queue("q")), "", func(dropped Size) {
			switch dropped.Count {
			case 100:
				r.put(500, 10, 4)
				r.must(r.Checkpoint())
			case 150:
				if cancel(); crash {
					r.crash()
				}
			}
		})
		if txn.Close(); !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		if cancel(); crash {
			r.must(r.start())
		}
		r.expect(r.take("q", 1000, nil), 150, 360)
	}
}
