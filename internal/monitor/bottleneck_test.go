package monitor_test

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/flowio"
)

// marksOver runs a flow in which all is started except what is named Stopped. It returns each
// different set of bottlenecks that the flow had in 40 seconds, as in ">A>A+B>".
func marksOver(t *testing.T, yaml string, eachSecond func(r *rig, second int)) string {
	r := open(t, t.TempDir())
	r.edit(func(old *flow.Document) *flow.Document {
		doc, err := flowio.Read("flow.yaml", []byte("id: "+old.Root().ID+strings.ReplaceAll(yaml, "\t", "  ")), r.Catalog)
		r.must(err)
		doc = engine.Started(doc)
		for p := range flow.All[*flow.Processor](doc) {
			if p = flow.Copy(p); p.Name == "Stopped" {
				p.State = flow.Enabled
				doc = doc.With(p)
			}
		}
		return doc
	})
	leave, err := r.Monitor.Watch()
	r.must(err)
	defer leave()
	seen := []string{""}
	time.Sleep(50 * time.Millisecond)
	for second := range 40 {
		time.Sleep(time.Second)
		eachSecond(r, second)
		synctest.Wait()
		var marked []string
		for _, item := range r.Monitor.Frame().Items {
			if meta := item.Component.Info(); item.Bottleneck && meta.GroupID != "" {
				marked = append(marked, strings.ToUpper(string(item.Component.Kind())[:1])+":"+meta.Name)
			}
		}
		slices.Sort(marked)
		seen = append(seen, strings.Join(marked, "+"))
	}
	return strings.Join(slices.Compact(seen), ">")
}

func TestTheBottleneckIsWhereTheJamEnds(t *testing.T) {
	const start = `
anchors:
	- &step {type: UpdateAttribute}
	- &slow {type: UpdateAttribute, schedule: 300 ms}
	- &merge {type: MergeContent, terminate: [merged, original, failure], properties: {Minimum Number of Entries: 1000}}
defaultBackPressureCount: `
	const source = "\nprocessors:\n\tSource: {type: GenerateFlowFile, schedule: 100 ms, to: A}\n\t"
	for name, c := range map[string]struct{ limit, flow, want string }{
		"all keep up":     {"5", "A: {<<: *step, terminate: success}", ""},
		"a chain":         {"5", "A: {<<: *step, to: B}\n\tB: {<<: *slow, to: C}\n\tC: {<<: *step, terminate: success}", ">P:B"},
		"growth":          {"10000", "A: {<<: *slow, terminate: success}", ">P:A"},
		"a stopped one":   {"5", "A: {<<: *step, to: F}\n\tStopped: {<<: *step, terminate: success}\nfunnels: {F: {to: Stopped}}", ">P:Stopped"},
		"an invalid one":  {"10000", "A: {type: PutFile}", ">P:A"},
		"a group":         {"5", "A: {<<: *step, to: G}\ngroups: {G: {inputPorts: {in: {to: B}}, processors: {B: {<<: *slow, terminate: success}}}}", ">G:G+P:B"},
		"bins":            {"5", "A: *merge", ""},
		"parking":         {"10000", "A: {<<: *step, to: F}\nfunnels: [F]", ""},
		"a dead end":      {"5", "A: {<<: *step, to: F}\nfunnels: [F]", ">F:"},
		"a loop of one":   {"5", "A: {<<: *slow, to: A}", ">P:A"},
		"a ring":          {"5", "A: {<<: *slow, to: F}\nfunnels: {F: {to: A}}", ">P:A"},
		"a nightly run":   {"10000", "A: {<<: *step, terminate: success, strategy: CRON_DRIVEN, schedule: '0 0 3 * * ?'}", ""},
		"penalized input": {"10000", "A: {<<: *step, terminate: success, retry: success, penalty: 1 min}", ""},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				if got := marksOver(t, start+c.limit+source+c.flow, func(*rig, int) {}); got != c.want {
					t.Errorf("marked %q, want %q", got, c.want)
				}
			})
		})
	}
}

func TestABurstIsNoBottleneckAndAMarkGoesWithTheJam(t *testing.T) {
	const yaml = `
funnels: [In]
processors: {A: {type: UpdateAttribute, schedule: 100 ms, terminate: success}}
connections: [{id: first, from: In, to: A, backPressureCount: 50}]`
	for burst, want := range map[int]string{80: "", 200: ">P:A>"} {
		synctest.Test(t, func(t *testing.T) {
			got := marksOver(t, yaml, func(r *rig, second int) {
				if second == 2 {
					r.must(r.Engine.Inject("first", make([]engine.Sample, burst)...))
				}
			})
			if got != want {
				t.Errorf("a burst of %d marked %q, want %q", burst, got, want)
			}
		})
	}
}
