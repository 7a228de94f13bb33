package monitor_test

import (
	"bytes"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"runnel.example/runnel/catalog"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/monitor"
	"runnel.example/runnel/internal/node"
	"runnel.example/runnel/internal/store"
)

// rig is a node whose flow is: a source that never runs -> in -> group( LogMessage ) -> out -> funnel.
type rig struct {
	*testing.T
	*node.Node
	log bytes.Buffer
}

func open(t *testing.T, dir string) *rig {
	r := &rig{T: t}
	var err error
	r.Node, err = node.Open(node.Options{
		Store: store.Options{Dir: dir, Reserve: 1 << 10}, Catalog: plan.NewCatalog(catalog.All...), Log: slog.New(slog.NewTextHandler(&r.log, nil)),
	})
	r.must(err)
	t.Cleanup(func() { r.must(r.Close()) })
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) edit(change func(*flow.Document) *flow.Document) {
	r.Helper()
	_, err := r.Control.Edit(r.Context(), control.Edit{User: "test", Change: func(s *control.Snapshot) (*flow.Document, error) { return change(s.Document), nil }})
	r.must(err)
	synctest.Wait()
}

func build(t *testing.T, dir string, executedBy flow.Engine) *rig {
	r := open(t, dir)
	r.edit(func(doc *flow.Document) *flow.Document {
		root := doc.Root()
		g, in, out := flow.NewGroup(root), flow.NewPort(false), flow.NewPort(true)
		g.ID, g.Name, g.Engine, g.LogFileSuffix = "group", "G", executedBy, "orders"
		source, work := flow.NewProcessor(r.Catalog.FlowType(flow.KindProcessor, "GenerateFlowFile")), flow.NewProcessor(r.Catalog.FlowType(flow.KindProcessor, "LogMessage"))
		source.Meta, work.Meta = flow.Meta{ID: "source", GroupID: root.ID, Name: "Source"}, flow.Meta{ID: "work", GroupID: g.ID, Name: "Work"}
		in.Meta, out.Meta = flow.Meta{ID: "in", GroupID: g.ID, Name: "in"}, flow.Meta{ID: "out", GroupID: g.ID, Name: "out"}
		work.Properties = flow.Properties{"Log Level": new("${level:replaceNull('debug')}"), "Log Message": new("${level}")}
		in.State, work.State, out.State = flow.Running, flow.Running, flow.Running
		connect := func(id string, g *flow.Group, from, to string, relationships ...string) flow.Component {
			c := flow.NewConnection(g)
			c.ID, c.SourceID, c.DestinationID, c.Relationships = id, from, to, relationships
			return c
		}
		return doc.With(g, in, out, source, work, &flow.Funnel{Meta: flow.Meta{ID: "end", GroupID: root.ID}},
			connect("first", root, "source", "in", "success"), connect("second", g, "in", "work"),
			connect("third", g, "work", "out", "success"), connect("last", root, "out", "end"))
	})
	return r
}

// feed sends FlowFiles of ten bytes through the flow.
func (r *rig) feed(count int, attributes map[string]string) {
	r.Helper()
	r.must(r.Engine.Inject("first", slices.Repeat([]engine.Sample{{Attributes: attributes, Content: []byte("0123456789")}}, count)...))
	time.Sleep(500 * time.Millisecond)
	synctest.Wait()
}

func (r *rig) read(id string) *monitor.Reading {
	s := r.Control.Snapshot()
	return r.Monitor.Read(s.Plan, s.Document.Get(id))
}

func (r *rig) wantPassed(count int64) {
	r.Helper()
	for _, id := range []string{"first", "in", "second", "work", "third", "out", "group"} {
		if f := r.read(id).Recent; [4]int64(f[:4]) != [4]int64{count, 10 * count, count, 10 * count} {
			r.Errorf("%s: want %d in and out, got %v", id, count, f)
		}
	}
}

func TestFiguresSlide(t *testing.T) {
	for _, executedBy := range []flow.Engine{flow.EngineStandard, flow.EngineStateless} {
		synctest.Test(t, func(t *testing.T) {
			r := build(t, t.TempDir(), executedBy)
			r.feed(3, nil)
			r.wantPassed(3)
			time.Sleep(3 * time.Minute)
			r.feed(4, nil)
			time.Sleep(118 * time.Second)
			r.wantPassed(7)
			if root := r.read(r.Control.Snapshot().Document.Root().ID); root.Queued.Count != 7 || root.Transferred.Count != 7*7 ||
				root.Recent[engine.CountIn] != 0 || root.Members != (monitor.Members{Running: 3, Stopped: 1}) {
				t.Errorf("the root: %+v", root)
			}
			time.Sleep(3 * time.Second)
			r.wantPassed(4)
			time.Sleep(3 * time.Minute)
			r.wantPassed(0)
			if total := r.read("work").Total; total[engine.CountIn] != 7 || total[engine.Tasks] == 0 {
				t.Errorf("totals: %v", total)
			}
		})
	}
}

func TestFiguresAndHistorySurviveACrashAndARestart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir, crashed := t.TempDir(), t.TempDir()
		r := build(t, dir, flow.EngineStandard)
		time.Sleep(90 * time.Second)
		r.feed(5, map[string]string{"level": "error"})
		time.Sleep(100 * time.Second)
		synctest.Wait()
		r.must(os.CopyFS(crashed, os.DirFS(dir)))
		r.feed(1, nil)
		r.must(r.Close())

		for dir, count := range map[string]int64{crashed: 5, dir: 6} {
			r := open(t, dir)
			r.wantPassed(count)
			if shown := r.Monitor.Board.Of("work"); len(shown) != 2 || shown[1].Repeats != 3 || shown[1].Path != "G/Work" {
				t.Errorf("bulletins: %+v", shown)
			}
			r.must(r.Close())
		}
		r = open(t, crashed)
		time.Sleep(5*time.Minute + time.Second)
		r.wantPassed(0)
		series := func(id string, value func(monitor.Point) int64) (all []int64) {
			for _, p := range r.Monitor.History(id) {
				all = append(all, value(p))
			}
			return all
		}
		for _, id := range []string{"work", "group", "last"} {
			if got := series(id, func(p monitor.Point) int64 { return p.Recent[engine.CountIn] }); !slices.Equal(got, []int64{0, 5, 5, 5, 5, 5, 0, 0}) {
				t.Errorf("%s: %v", id, got)
			}
		}
		if got := series("last", func(p monitor.Point) int64 { return p.Queued.Bytes }); !slices.Equal(got, []int64{0, 50, 50, 50, 50, 50, 50, 50}) {
			t.Errorf("queued: %v", got)
		}
		time.Sleep(30 * time.Hour)
		if points := r.Monitor.NodeHistory(); len(points) != 24*60 || points[0].Vitals[monitor.HeapUsed] == 0 || len(r.Monitor.History("last")) != 24*60 {
			t.Errorf("%d points after 30 hours", len(points))
		}
	})
}

func stored(t *testing.T, dir string) (paths []string) {
	err := filepath.WalkDir(filepath.Join(dir, "monitor"), func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

func TestAnIdleFlowStoresOnlyTheNodesPoints(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		build(t, dir, flow.EngineStandard)
		time.Sleep(time.Hour)
		if paths := stored(t, dir); len(paths) != 1 || !strings.Contains(paths[0], "node") {
			t.Errorf("stored: %v", paths)
		}
	})
}

func TestDamagedOrUnwritableFilesStopNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		r := build(t, dir, flow.EngineStandard)
		r.feed(2, map[string]string{"level": "error"})
		time.Sleep(time.Minute)
		r.must(r.Close())
		for _, path := range stored(t, dir) {
			r.must(os.WriteFile(path, bytes.Repeat([]byte{0xff, 0, 7}, 50), 0o600))
		}
		r = open(t, dir)
		r.feed(1, nil)
		r.wantPassed(1)
		r.must(r.Close())

		r.must(os.RemoveAll(filepath.Join(dir, "monitor")))
		r.must(os.WriteFile(filepath.Join(dir, "monitor"), nil, 0o600))
		r = open(t, dir)
		r.feed(3, nil)
		time.Sleep(3 * time.Minute)
		r.wantPassed(3)
		if shown := r.Monitor.Board.Of(""); len(shown) != 1 || !strings.Contains(shown[0].Message, "cannot be stored") {
			t.Errorf("the node's bulletins: %+v", shown)
		}
	})
}

func TestTheBulletinLevelAndTheLogSuffixApply(t *testing.T) {
	for level, want := range map[string]string{"DEBUG": "debug info warn error", "INFO": "info warn error", "WARN": "warn error", "ERROR": "error", "NONE": ""} {
		synctest.Test(t, func(t *testing.T) {
			r := build(t, t.TempDir(), flow.EngineStandard)
			r.edit(func(doc *flow.Document) *flow.Document {
				p := flow.Copy(doc.Get("work").(*flow.Processor))
				p.BulletinLevel = flow.Level(level)
				return doc.With(p)
			})
			for _, at := range []string{"debug", "info", "warn", "error"} {
				r.feed(1, map[string]string{"level": at})
			}
			var got []string
			for _, b := range r.Monitor.Board.Of("work") {
				got = append(got, b.Message)
			}
			if strings.Join(got, " ") != want {
				t.Errorf("at %s: %q", level, got)
			}
			if log := r.log.String(); strings.Count(log, "component=G/Work log=orders\n") != 3 {
				t.Errorf("at %s, the log has:\n%s", level, log)
			}
		})
	}
}

func TestFramesHaveRatesAndMarkWhatChanged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := build(t, t.TempDir(), flow.EngineStandard)
		leave, err := r.Monitor.Watch()
		r.must(err)
		defer leave()
		r.feed(9, nil)
		next := func() map[string]*monitor.Item {
			time.Sleep(time.Second)
			f, changed := r.Monitor.Frame(), map[string]*monitor.Item{}
			for _, item := range f.Items {
				if item.Since == f.Number {
					changed[item.Component.Info().ID] = item
				}
			}
			if r.Monitor.Frame() != f {
				t.Error("a frame is not shared")
			}
			return changed
		}
		if first := next(); len(first) != 11 || first["group"].Recent[engine.CountIn] != 9 || first["group"].Over != 0 {
			t.Errorf("the first frame: %d items, and %+v", len(first), first["group"])
		}
		r.feed(6, map[string]string{"level": "warn"})
		busy := next()
		if g := busy["group"]; g.Step[engine.CountOut] != 6 || g.Over != 1500*time.Millisecond || g.Bulletins != 1 || g.Worst != slog.LevelWarn || busy["source"] != nil {
			t.Errorf("the group: %+v", g)
		}
		if calm := next(); calm["work"].Over != 0 {
			t.Errorf("the rate stays: %+v", calm["work"])
		}
		if idle := next(); len(idle) != 0 {
			t.Errorf("%d items changed while nothing moved", len(idle))
		}
		r.edit(func(doc *flow.Document) *flow.Document {
			c := flow.Copy(doc.Get("last").(*flow.Connection))
			c.BackPressureCount = 15
			return doc.With(c)
		})
		if out := next()["out"]; out == nil || out.Obstacle != engine.BackPressure {
			t.Errorf("the port before a full queue: %+v", out)
		}
	})
}
