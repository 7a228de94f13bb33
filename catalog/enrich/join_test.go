package enrich

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"runnel.example/runnel/catalog/csv"
	"runnel.example/runnel/catalog/internal/binning"
	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
)

// joining reads originals as JSON and enrichments as CSV, whose batches end at other records.
func joining(t testing.TB, properties ...string) *componenttest.Run {
	return componenttest.New(t, JoinEnrichment, properties...).Service("Original Record Reader", jsonrecord.JsonTreeReader).
		Service("Enrichment Record Reader", csv.CSVReader).Service("Record Writer", jsonrecord.JsonRecordSetWriter, "Output Grouping", "output-oneline")
}

func as(role string, group int) []string {
	return []string{roleAttr, role, groupAttr, strconv.Itoa(group)}
}

func lines(from, to int, format string) (text string) {
	var b strings.Builder
	for i := from; i < to; i++ {
		b.WriteString(strings.ReplaceAll(format, "#", strconv.Itoa(i)) + "\n")
	}
	return b.String()
}

func TestLongInputsKeepStep(t *testing.T) {
	const originals, enrichments = 9000, 8500
	for strategy, want := range map[string][2]string{
		byWrapper:   {`{"original":{"id":#},"enrichment":{"id":#,"tier":"t#"}}`, `{"original":{"id":#},"enrichment":null}`},
		byInsertion: {`{"id":#,"tier":"t#"}`, `{"id":#,"tier":null}`},
		bySQL:       {`{"id":#,"id0":#,"tier":"t#"}`, `{"id":#,"id0":null,"tier":null}`},
	} {
		run := joining(t, "Join Strategy", strategy)
		run.Enqueue(lines(0, originals, `{"id":#}`), as(originalRole, 1)...)
		run.Enqueue("id,tier\n"+lines(0, enrichments, "#,t#"), as(enrichmentRole, 1)...)
		run.Drain()
		run.Next("joined").Content(strings.TrimSpace(lines(0, enrichments, want[0]) + lines(enrichments, originals, want[1])))
	}
}

func TestFieldsInsertedOnlyInALateRecordAreKept(t *testing.T) {
	run := joining(t, "Join Strategy", byInsertion, "Insertion Record Path", "/c")
	run.Enqueue(lines(0, 600, `{"c":null}`)+`{"c":{"id":1}}`, as(originalRole, 1)...)
	run.Enqueue("tier\n"+lines(0, 603, "t#"), as(enrichmentRole, 1)...)
	run.Drain()
	run.Next("joined").Content(lines(0, 600, `{"c":null}`) + `{"c":{"id":1,"tier":"t600"}}`)
	if logs := strings.Join(run.Logs(), "\n"); !strings.Contains(logs, "original=601 enrichment=603") {
		t.Errorf("the further enrichments are not in the log: %s", logs)
	}
}

func TestAnErrorSaysWhichSideIsMalformed(t *testing.T) {
	for _, strategy := range []string{byWrapper, byInsertion, bySQL} {
		run := joining(t, "Join Strategy", strategy)
		run.Enqueue(`{"id":`, as(originalRole, 1)...)
		run.Enqueue("id\n1\n", as(enrichmentRole, 1)...)
		run.Enqueue(`{"id":1}`, as(originalRole, 2)...)
		run.Enqueue("id\n1\n\"2\n", as(enrichmentRole, 2)...)
		run.Drain()
		for _, name := range []string{"original", "original", "enrichment", "enrichment"} {
			run.Next("failure").Reason("reading the " + name)
		}
		run.None("joined", "original")
	}
}

func TestPairsMeetAcrossARestart(t *testing.T) {
	const pairs = 500
	run := joining(t, "Join Strategy", byInsertion)
	for i := range pairs {
		run.Enqueue(fmt.Sprintf(`{"id":%d}`, i), as(originalRole, i)...)
	}
	run.Settle()
	run.Restart()
	for i := range pairs {
		run.Enqueue(fmt.Sprintf("twin\n%d", pairs-1-i), as(enrichmentRole, pairs-1-i)...)
	}
	run.Drain()
	for range pairs {
		joined := run.Next("joined")
		joined.Content(strings.ReplaceAll(`{"id":#,"twin":#}`, "#", joined.Attributes[groupAttr]))
	}
	run.None("joined", "timeout", "failure")
}

func TestMoreThanTheMaximumWaitWithAWarning(t *testing.T) {
	run := joining(t, maxBinsName, "1")
	for _, role := range []string{originalRole, enrichmentRole} {
		for i := range crowding {
			run.Enqueue("", as(role, i)...)
		}
		run.Settle()
	}
	logs := run.Logs()
	if joined := len(run.All("joined")); joined != crowding || len(logs) != 1 || !strings.Contains(logs[0], maxBinsName) {
		t.Errorf("%d were joined, and the log has %q", joined, logs)
	}
}

type holdingBin struct{ component.Bin }

func (holdingBin) Hold(component.FlowFile, int64) *component.Relationship { return component.Held }

type marked struct {
	component.FlowFile
	attributes []string
}

func (m marked) Get(name string) string { return m.attributes[slices.Index(m.attributes, name)+1] }

func TestACrowdTurnsAwayOnlyNewGroups(t *testing.T) {
	j := &joinEnrichment{usual: 1, bins: binning.NewSet[string](func() component.Bin { return holdingBin{} })}
	offer := func(role string, group int, wantHeld bool) {
		t.Helper()
		route, err := j.add(t.Context(), marked{attributes: as(role, group)})
		if _, retried := errors.AsType[*component.RetryError](err); retried == wantHeld || (route == component.Held) != wantHeld {
			t.Errorf("the %s of %d went to %v: %v", role, group, route, err)
		}
	}
	for i := range crowding {
		offer(originalRole, i, true)
	}
	offer(originalRole, crowding, false)
	offer(enrichmentRole, 0, true)
	offer(originalRole, crowding, true)
}

func TestReasons(t *testing.T) {
	run := joining(t)
	run.Enqueue("", as("original", 1)...)
	run.Enqueue("", as(enrichmentRole, 2)...)
	run.Drain()
	run.Next("failure").Reason(`enrichment.role is "original"`)
	run.Next("timeout").Reason(`the ENRICHMENT of the group "2" got no partner`)
}

// An operation is one pair of records.
func BenchmarkJoinEnrichment(b *testing.B) {
	for _, strategy := range []string{byWrapper, byInsertion, bySQL} {
		for _, size := range []int{1, 10_000} {
			b.Run(fmt.Sprint(strategy, "/", size), func(b *testing.B) {
				run := joining(b, "Join Strategy", strategy).Start()
				original, enrichment := lines(0, size, `{"id":#,"name":"Ada Lovelace"}`), "id,tier\n"+lines(0, size, "#,gold")
				for i := range (b.N + size - 1) / size {
					run.Enqueue(original, as(originalRole, i)...)
					run.Enqueue(enrichment, as(enrichmentRole, i)...)
				}
				b.ReportAllocs()
				b.ResetTimer()
				run.Drain()
			})
		}
	}
}
