package listing

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
	_ "runnel.example/runnel/internal/rapidseed"
)

type thing struct {
	name string
	at   int64
}

func (t thing) Identity() string { return t.name }
func (t thing) Modified() int64  { return t.at }

// store is a bucket whose pages and whose flow fail when a test says so.
type store struct {
	place  string
	things map[string]int64
	// pages replaces things, for a bucket too large to hold.
	pages func() Pages[thing]
	group int
	// trouble is asked before each page and each unit of work.
	trouble func(what string) error
}

func (st *store) page() Pages[thing] {
	after := ""
	return func(context.Context) (page []thing, last bool, err error) {
		if err := st.trouble("page"); err != nil {
			return nil, false, err
		}
		for _, name := range slices.Sorted(maps.Keys(st.things)) {
			if name > after && len(page) < 3 {
				page, after = append(page, thing{name, st.things[name]}), name
			}
		}
		return page, len(page) < 3, nil
	}
}

type troubled struct {
	component.Emitter
	*store
}

func (t troubled) Do(work func(component.Session) error) error {
	if err := t.trouble("pause"); err != nil {
		return err
	}
	return t.Emitter.Do(func(s component.Session) error { return errors.Join(work(s), t.trouble("unit")) })
}

// run lists the store. Each FlowFile has a line for each thing of its unit, or only their number if they are many.
func (st *store) run(t testing.TB, properties ...string) *componenttest.Run {
	if st.trouble == nil {
		st.trouble = func(string) error { return nil }
	}
	if st.pages == nil {
		st.pages = st.page
	}
	return componenttest.New(t, component.Source("test.List", "", func(s *component.Spec) component.SourceFunc {
		b := &Bucket[thing]{Tracking: Tracking{Spec: s, Noun: "object", Resets: "the place"}}
		b.DeclareStrategy()
		b.DeclareEntities(true)
		s.Stateful("", component.Cluster)
		success := s.Relationship("success", "")
		b.Begin = func() (string, Pages[thing], error) { return "in " + st.place, st.pages(), nil }
		b.Group = func() (int, bool) { return st.group, st.group > 3 }
		b.Emit = func(_ context.Context, s component.Session, things []thing) error {
			f := s.Create()
			f.Set("count", strconv.Itoa(len(things)))
			w := f.Write()
			for _, each := range things[:min(len(things), 100)] {
				fmt.Fprintln(w, each.name)
			}
			return s.Transfer(f, success)
		}
		pass := b.Source()
		return func(ctx context.Context, out component.Emitter) error { return pass(ctx, troubled{out, st}) }
	}), properties...)
}

func drain(run *componenttest.Run) (names []string) {
	run.Drain()
	for _, out := range run.All("success") {
		names = append(names, strings.Fields(string(out.Bytes))...)
	}
	return names
}

func want(t *testing.T, run *componenttest.Run, names ...string) {
	t.Helper()
	if got := drain(run); !slices.Equal(got, names) {
		t.Errorf("listed %q, want %q", got, names)
	}
}

func TestABucketListsEachThingOnceWhateverFails(test *testing.T) {
	rapid.Check(test, func(t *rapid.T) {
		st := &store{things: map[string]int64{}, group: rapid.IntRange(1, 5).Draw(t, "group")}
		var faults []string
		st.trouble = func(what string) error {
			if len(faults) == 0 {
				return nil
			}
			fault := faults[0]
			if faults = faults[1:]; fault != what {
				return nil
			} else if what == "pause" {
				return component.ErrPause
			}
			return errors.New("it failed")
		}
		run, listed := st.run(test), map[string]int64{}
		defer run.Stop()
		for range 4 {
			st.things = rapid.MapOf(rapid.StringMatching(`[a-m]`), rapid.Int64()).Draw(t, "things")
			faults = rapid.SliceOfN(rapid.SampledFrom([]string{"", "", "page", "pause", "unit"}), 0, 20).Draw(t, "faults")
			restarts := rapid.Bool().Draw(t, "restarts")
			var got, news []string
			for len(faults) > 0 {
				if got = append(got, drain(run)...); restarts {
					run.Stop()
				}
			}
			got = append(append(got, drain(run)...), drain(run)...)
			for name := range st.things {
				if _, known := listed[name]; !known {
					news = append(news, name)
				}
			}
			slices.Sort(got)
			if slices.Sort(news); !slices.Equal(got, news) {
				t.Fatalf("listed %q, want %q", got, news)
			}
			listed = st.things
		}
	})
}

func TestTrapThingsAddedDuringAListing(t *testing.T) {
	st := &store{things: map[string]int64{"b": 9, "d": 9, "f": 9, "h": 9}, group: 1}
	pages := 0
	st.trouble = func(what string) error {
		if what == "page" {
			if pages++; pages == 2 {
				st.things["a"], st.things["g"] = 1, 9
			}
		}
		return nil
	}
	want(t, st.run(t), "b", "d", "f", "g", "h", "a")
}

func TestABucketMayStartWithAWindow(t *testing.T) {
	now := time.Now().UnixNano()
	st := &store{things: map[string]int64{"a": 1, "b": now, "c": 1, "d": 1, "e": now}, group: 1}
	pages := 0
	st.trouble = func(what string) error {
		if what == "page" {
			if pages++; pages == 2 {
				return errors.New("it failed")
			}
		}
		return nil
	}
	run := st.run(t, "Listing Strategy", ByEntities, "Entity Tracking Initial Listing Target", initialWindow)
	got := drain(run)
	run.Stop()
	if got = append(got, drain(run)...); !slices.Equal(got, []string{"b", "e"}) {
		t.Errorf("listed %q", got)
	}
	st.things["old"] = 1
	want(t, run, "old")
}

func TestABucketStartsAgainInAnotherPlace(t *testing.T) {
	st := &store{things: map[string]int64{"a": 1}, group: 1}
	run := st.run(t)
	want(t, run, "a")
	st.place = "another"
	want(t, run, "a")
	if logs := strings.Join(run.Logs(), "\n"); strings.Count(logs, "will be listed again") != 1 {
		t.Errorf("the log has:\n%s", logs)
	}
	st.place = "untracked"
	run.Set("Listing Strategy", NoTracking).Stop()
	want(t, run, "a")
	want(t, run, "a")
}

func TestALargeBucketTakesElevenBytesOfStateAThing(t *testing.T) {
	from, to := 0, 300_000
	st := &store{group: 1000, pages: func() Pages[thing] {
		next := from
		return func(context.Context) (page []thing, last bool, err error) {
			for ; next < to && len(page) < 1000; next++ {
				page = append(page, thing{name: strconv.Itoa(next)})
			}
			return page, next == to, nil
		}
	}}
	run := st.run(t)
	check := func(news int) {
		t.Helper()
		run.Drain()
		for _, out := range run.All("success") {
			count, _ := strconv.Atoi(out.Attributes["count"])
			news -= count
		}
		state, size := run.State(component.Cluster), 0
		for key, value := range state {
			size += len(key) + len(value)
		}
		if news != 0 || size > 11*(to-from) || len(state) > (to-from)/perEntry+3 {
			t.Errorf("%d too few were listed, and the state has %d entries with %d bytes", news, len(state), size)
		}
	}
	check(to)
	from, to = 200_000, 300_010
	run.Stop()
	check(10)
}
