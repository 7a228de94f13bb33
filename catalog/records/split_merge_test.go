package records

import (
	"context"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"runnel.example/runnel/catalog/avro"
	"runnel.example/runnel/catalog/csv"
	"runnel.example/runnel/catalog/internal/fragment"
	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/componenttest"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordtest"
)

func TestEverySplitKnowsTheCount(t *testing.T) {
	for _, want := range []int{mostHeldSplits + 1, mostHeldSplits + 50} {
		run := onCSV(t, SplitRecord, "Records Per Split", "2")
		run.Enqueue(numbers(2*want - 1))
		run.Drain()
		splits, id := run.All("splits"), run.Next("original").Attr(fragment.Count, strconv.Itoa(want)).Attributes[fragment.ID]
		if len(splits) != want {
			t.Fatalf("%d splits, want %d", len(splits), want)
		}
		for i, split := range splits {
			split.Attr(fragment.Count, strconv.Itoa(want)).Attr(fragment.Index, strconv.Itoa(i)).Attr(fragment.ID, id)
		}
		splits[want-1].Content(fmt.Sprintf("n\n%d\n", 2*want-1))
	}
}

func TestNoSplitGoesOnIfALateRecordIsMalformed(t *testing.T) {
	run := componenttest.New(t, SplitRecord, "Records Per Split", "1").Service("Record Writer", csv.CSVRecordSetWriter).
		Service("Record Reader", csv.CSVReader, append(withSchema(`{"name":"n","type":"int"}`), "Treat First Line as Header", "true")...)
	run.Enqueue(numbers(2*mostHeldSplits) + "x\n")
	run.Drain()
	run.Next("failure").Reason("record 20001").NoAttr(fragment.ID)
	run.None("splits", "original")
}

func TestShuffledSplitsAreMergedAgainAcrossARestart(t *testing.T) {
	whole := numbers(5000)
	split, merge := onCSV(t, SplitRecord, "Records Per Split", "7"), onCSV(t, MergeRecord, "Merge Strategy", "Defragment")
	split.Enqueue(whole)
	split.Drain()
	splits := split.All("splits")
	for i, at := range rand.New(rand.NewPCG(1, 2)).Perm(len(splits)) {
		if i == len(splits)/2 {
			merge.Drain()
			merge.None("merged", "failure")
			merge.Restart()
		}
		a := splits[at].Attributes
		merge.Enqueue(string(splits[at].Bytes), fragment.ID, a[fragment.ID], fragment.Index, a[fragment.Index], fragment.Count, a[fragment.Count])
	}
	merge.Drain()
	merged := merge.Next("merged").Content(whole).Attr("record.count", "5000")
	merge.Next("original").Attr("merge.uuid", merged.Attributes["uuid"])
}

func TestAFailedBinNamesTheFlowFileAndItsRecord(t *testing.T) {
	run := componenttest.New(t, MergeRecord).Service("Record Reader", jsonrecord.JsonTreeReader).
		Service("Record Writer", jsonrecord.JsonRecordSetWriter, withSchema(`{"name":"n","type":"int"}`)...)
	run.Enqueue(`{"n":"1"}`)
	run.Enqueue(`[{"n":"2"},{"n":"x"}]`, "filename", "bad")
	run.Drain()
	run.Next("failure").Content(`{"n":"1"}`).Reason(`merging "bad": record 2: field "n"`)
	run.None("merged", "original")
}

// growingReader gains a field after its first reading, as one does whose registry gets a new version.
type growingReader struct {
	record.ReaderFactory
	readings atomic.Int64
}

func (r *growingReader) NewReader(ctx context.Context, _ record.Input, opts record.ReadOptions) (record.Reader, error) {
	content := `{"a":1}`
	if r.readings.Add(1) > 1 {
		content = `{"a":1,"b":2}`
	}
	return r.ReaderFactory.NewReader(ctx, recordtest.NewInput(content), opts)
}

func TestASchemaThatGrowsInTheBinDropsNoField(t *testing.T) {
	reader := &growingReader{ReaderFactory: recordtest.Reader(t, jsonrecord.JsonTreeReader)}
	growing := component.Service("test.GrowingReader", "Gains a field.", func(s *component.Spec) record.ReaderFactory {
		s.Provides(service.RecordReaderAPI)
		return reader
	})
	run := componenttest.New(t, MergeRecord).Service("Record Reader", growing).Service("Record Writer", jsonrecord.JsonRecordSetWriter)
	run.Enqueue("")
	run.Drain()
	run.Next("failure").Reason("schema changed")
}

// leaves lists the values that are not null with their paths, and spells equal numbers alike.
func leaves(list []string, path string, v record.Value) []string {
	switch k := v.Kind(); {
	case v.IsNull():
	case k == record.KindRecord:
		for i, field := range v.Record().Schema.Fields {
			list = leaves(list, path+"/"+field.Name, v.Record().Values[i])
		}
	case k == record.KindArray:
		for i, element := range v.Array() {
			list = leaves(list, fmt.Sprint(path, "/", i), element)
		}
	case k == record.KindMap:
		for _, e := range v.Map() {
			list = leaves(list, path+"/"+e.Key, e.Value)
		}
	default:
		text := v.String()
		if n, ok := new(big.Rat).SetString(text); ok && k.IsNumber() {
			text = n.String()
		}
		list = append(list, path+"="+text)
	}
	return list
}

func allLeaves(records []record.Record) (list []string) {
	for i := range records {
		list = leaves(list, strconv.Itoa(i), record.Nested(&records[i]))
	}
	slices.Sort(list)
	return list
}

func TestFragmentsOfAnySchemasKeepEveryValue(t *testing.T) {
	reader, writer := recordtest.Reader(t, avro.Reader), recordtest.Writer(t, avro.RecordSetWriter)
	run := componenttest.New(t, MergeRecord, "Merge Strategy", "Defragment").Service("Record Reader", avro.Reader).Service("Record Writer", avro.RecordSetWriter)
	// No Avro union holds both bytes and decimals, so that pair fails the bin.
	shape := recordtest.Shape{Kinds: slices.DeleteFunc(slices.Clone(recordtest.AvroKinds), func(k record.Kind) bool { return k == record.KindBytes })}
	rapid.Check(t, func(t *rapid.T) {
		var want []record.Record
		var inputs []*recordtest.Input
		for range rapid.IntRange(1, 3).Draw(t, "fragments") {
			s := shape.Schema(t)
			records := shape.Records(t, s)
			in, err := recordtest.WriteAll(writer, s, records)
			if err != nil {
				t.Fatal(err)
			}
			want, inputs = append(want, records...), append(inputs, in)
		}
		for _, in := range inputs {
			run.Enqueue(string(in.Content), fragment.ID, "x", fragment.Count, strconv.Itoa(len(inputs)))
		}
		run.Drain()
		merged := run.All("merged")
		run.All("original")
		if failed := run.All("failure"); len(failed) > 0 {
			t.Fatal(failed[0].Attributes[component.FailureReason])
		}
		_, got, err := recordtest.ReadAll(reader, recordtest.NewInput(merged[0].Bytes), record.ReadOptions{})
		if a, b := allLeaves(got), allLeaves(want); err != nil || len(got) != len(want) || !slices.Equal(a, b) {
			t.Fatalf("%v: got\n%q\nwant\n%q", err, strings.Join(a, " "), strings.Join(b, " "))
		}
	})
}
