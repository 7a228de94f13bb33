package recordedit

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"runnel.example/runnel/catalog/avro"
	"runnel.example/runnel/catalog/csv"
	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordtest"
)

// rows is enough for several batches.
const rows = 4*record.BatchSize + 1

func lines(n int, line func(i int) string) string {
	var out strings.Builder
	for i := range n {
		out.WriteString(line(i) + "\n")
	}
	return out.String()
}

func onCSV(t testing.TB, processor *component.Type, properties ...string) *componenttest.Run {
	return componenttest.New(t, processor, properties...).Service("Record Reader", csv.CSVReader).Service("Record Writer", csv.CSVRecordSetWriter)
}

func TestAFieldThatOnlyTheLastRecordGetsIsKept(t *testing.T) {
	run := onCSV(t, UpdateRecord, fmt.Sprintf("/.[./n = %d]/last", rows-1), "${record.index}")
	run.Enqueue("n\n" + lines(rows, strconv.Itoa))
	run.Drain()
	run.Next("success").Attr("record.count", strconv.Itoa(rows)).
		Content("n,last\n" + lines(rows-1, func(i int) string { return strconv.Itoa(i) + "," }) + fmt.Sprintf("%d,%d\n", rows-1, rows))
	if n := run.Counter(recordsProcessed); n != rows {
		t.Errorf("counted %d records", n)
	}
}

func TestATypeThatOnlyTheLastRecordHasReachesAvro(t *testing.T) {
	run := componenttest.New(t, UpdateRecord, fmt.Sprintf("/n[. = %d]", rows-1), "007").
		Service("Record Reader", csv.CSVReader).Service("Record Writer", avro.RecordSetWriter)
	run.Enqueue("n\n" + lines(rows, strconv.Itoa))
	run.Drain()
	_, records, err := recordtest.ReadAll(recordtest.Reader(t, avro.Reader), recordtest.NewInput(run.Next("success").Bytes), record.ReadOptions{})
	if err != nil || len(records) != rows {
		t.Fatalf("%d records, %v", len(records), err)
	}
	if first, last := records[1].Values[0], records[rows-1].Values[0]; !first.Equal(record.Int(1)) || !last.Equal(record.String("007")) {
		t.Errorf("got %v and %v", first, last)
	}
}

func TestNamesThatDifferOnEachReadingFail(t *testing.T) {
	run := onCSV(t, RenameRecordField, "/n", "${UUID()}")
	content := "n\n" + lines(record.BatchSize+1, strconv.Itoa)
	run.Enqueue(content)
	run.Drain()
	run.Next("failure").Content(content).Reason("give the writer a schema")
}

func TestManyPartitionsKeepTheirRecordsAsTheyCame(t *testing.T) {
	const groups = 2 * eagerPartitions
	// Half of the records are in the first group. Only some have the member "odd".
	groupOf := func(i int) int { return i % 2 * (i / 2 % groups) }
	line := func(i int) string {
		return fmt.Sprintf(`{"g":%d,"in":{"i":%d}%s}`, groupOf(i), i, strings.Repeat(`,"odd":true`, i%2))
	}
	run := componenttest.New(t, PartitionRecord, "g", "/g").Service("Record Reader", jsonrecord.JsonTreeReader).
		Service("Record Writer", jsonrecord.JsonRecordSetWriter, "Output Grouping", "output-oneline")
	run.Enqueue(lines(rows, line))
	run.Drain()
	want := make([][]string, groups)
	for i := range rows {
		want[groupOf(i)] = append(want[groupOf(i)], line(i))
	}
	for g := range groups {
		run.Next("success").Attr("g", strconv.Itoa(g)).Attr("fragment.index", strconv.Itoa(g)).Content(strings.Join(want[g], "\n"))
	}
	run.None("success", "failure")
}

func TestForksAnArrayOfSeveralBatches(t *testing.T) {
	run := componenttest.New(t, ForkRecord, "Mode", extractMode, "Include Parent Fields", "true", "a", "/a").
		Service("Record Reader", jsonrecord.JsonTreeReader).Service("Record Writer", csv.CSVRecordSetWriter)
	run.Enqueue(`{"id":"x","a":[` + lines(rows, func(i int) string { return fmt.Sprintf(`{"n":%d},`, i) }) + `null]}`)
	run.Drain()
	run.Next("fork").Content("n,id\n" + lines(rows, func(i int) string { return strconv.Itoa(i) + ",x" }))
}

// BenchmarkProcessors takes 100,000 rows of CSV through the engine, with an inferred schema.
func BenchmarkProcessors(b *testing.B) {
	content := "id,name,city,total\n" + lines(100_000, func(i int) string { return fmt.Sprintf("%d,name%d,city%d,%d.25", i, i, i%10, i%1000) })
	for _, c := range []struct {
		name       string
		processor  *component.Type
		properties []string
	}{
		{"literal", UpdateRecord, []string{"/source", "shop", "/id", "${field.value:plus(1)}"}},
		{"path", UpdateRecord, []string{"Replacement Value Strategy", pathValue, "/label", "concat(/name, ' of ', /city)"}},
		{"remove", RemoveRecordField, []string{"name", "/name"}},
		{"rename", RenameRecordField, []string{"/name", "title"}},
		{"partition", PartitionRecord, []string{"city", "/city"}},
	} {
		b.Run(c.name, func(b *testing.B) {
			run := onCSV(b, c.processor, c.properties...)
			b.SetBytes(int64(len(content)))
			b.ReportAllocs()
			for b.Loop() {
				run.Enqueue(content)
				run.Drain()
				if len(run.All("success")) == 0 {
					b.Fatal(run.Logs())
				}
			}
		})
	}
}
