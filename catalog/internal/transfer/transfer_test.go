package transfer

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
)

func TestDownload(t *testing.T) {
	whole, broke := bytes.Repeat([]byte("0123456"), 500_000), errors.New("it broke")
	size := int64(len(whole))
	for name, c := range map[string]struct {
		piece, size int64
		fails       bool
	}{
		"in one piece":               {size + 1, size, false},
		"in pieces":                  {leastProgress, size, false},
		"in pieces that are small":   {1000, size, true},
		"with an error at its end":   {size, size, true},
		"shorter than it should be":  {size + 1, size + 1, true},
		"of unknown size":            {size + 1, -1, false},
		"of unknown size, in pieces": {leastProgress, -1, true},
	} {
		from := func(offset int64) (io.ReadCloser, error) {
			if offset+c.piece > size {
				return io.NopCloser(bytes.NewReader(whole[offset:])), nil
			}
			return io.NopCloser(io.MultiReader(bytes.NewReader(whole[offset:offset+c.piece]), iotest.ErrReader(broke))), nil
		}
		var got bytes.Buffer
		body, _ := from(0)
		if err := Download(&got, body, c.size, from); IsPassing(err) != c.fails || !c.fails && !bytes.Equal(got.Bytes(), whole) {
			t.Errorf("%s: got %d bytes and the error %v", name, got.Len(), err)
		}
	}
}

// courier runs jobs whose attributes say how they go, and returns the contents in the order that they were read.
func courier(t *testing.T, width int) (*componenttest.Run, *[]string) {
	var mu sync.Mutex
	var read []string
	return componenttest.New(t, component.Sink("test.Courier", "", func(s *component.Spec) component.SinkFunc {
		success, failure := s.Relationship("success", ""), s.Failure("failure", "")
		c := &Courier{Spec: s, Width: width, Fail: func(f component.FlowFile, err error) error { return Fail(f, failure, err, nil) }}
		c.Plan = func(f component.FlowFile) (Job, error) {
			fault := map[string]error{"down": Down(errors.New("down")), "refused": errors.New("refused")}[f.Get("fault")]
			return Job{
				Server: f.Get("server"), Target: f.Get("target"), Barrier: f.Get("barrier") != "",
				Run: func(_ context.Context, content *io.SectionReader) error {
					text, err := io.ReadAll(iotest.OneByteReader(content))
					mu.Lock()
					defer mu.Unlock()
					read = append(read, strings.TrimSpace(string(text)))
					return errors.Join(err, fault)
				},
				Done: func(component.FlowFile) *component.Relationship { return success },
			}, nil
		}
		return func(ctx context.Context, batch []component.Parcel) error {
			mu.Lock()
			read = append(read, "|")
			mu.Unlock()
			return c.Deliver(ctx, batch)
		}
	})), &read
}

func TestACourierKeepsTheOrderOfATargetAndOfABarrier(t *testing.T) {
	run, read := courier(t, 8)
	slow := strings.Repeat(" ", 20_000)
	for range 10 {
		run.Enqueue("a1"+slow, "target", "a")
		run.Enqueue("b"+slow+slow, "target", "b")
		run.Enqueue("a2", "target", "a")
		run.Enqueue("end", "target", "c", "barrier", "yes")
	}
	run.Drain()
	counts := map[string]int{}
	for _, name := range *read {
		if counts[name]++; counts["a2"] > counts["a1"] || counts["end"] > min(counts["a2"], counts["b"]) {
			t.Fatalf("the order was %q", *read)
		}
	}
	if got := len(run.All("success")); got != 40 || counts["end"] != 10 {
		t.Errorf("%d succeeded, in the order %q", got, *read)
	}
}

func TestACourierTriesAServerThatIsDownOnceInABatch(t *testing.T) {
	run, read := courier(t, 1)
	for range 30 {
		run.Enqueue("down", "server", "a", "fault", "down")
		run.Enqueue("refused", "server", "b", "fault", "refused")
		run.Enqueue("fine", "server", "b")
	}
	run.Drain()
	for batch := range strings.SplitSeq(strings.Join(*read, " "), "|") {
		if strings.Count(batch, "down") > 1 {
			t.Errorf("one batch tried %q", batch)
		}
	}
	failed := run.All("failure")
	if fine := len(run.All("success")); fine != 30 || len(failed) != 60 || slices.ContainsFunc(failed, func(o *componenttest.Output) bool { return !o.Penalized }) {
		t.Errorf("%d succeeded and %d failed, or one has no penalty", fine, len(failed))
	}
}

func TestClimbs(t *testing.T) {
	for name, want := range map[string]bool{"..": true, "a/../b": true, `..\a`: true, "a..b": false, "...": false, "a/b": false} {
		if Climbs(name) != want {
			t.Errorf("Climbs(%q) is not %t", name, want)
		}
	}
}
