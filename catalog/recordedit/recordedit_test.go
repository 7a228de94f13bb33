package recordedit

import (
	"slices"
	"testing"

	"runnel.example/runnel/catalog/csv"
	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/compat"
)

func TestFlows(t *testing.T) {
	compat.Run(t, "testdata", slices.Concat(All, csv.All, jsonrecord.All)...)
}

func TestFailuresSayWhereAndWhy(t *testing.T) {
	const content = "a,b\n1,2\nx,3\n"
	for _, c := range []struct {
		processor  *component.Type
		properties []string
		reason     string
	}{
		{UpdateRecord, []string{"Replacement Value Strategy", pathValue, "/n", "add(/a, 1)"}, `record 2: property /n: field "a": add: "x" is not a number`},
		{UpdateRecord, []string{"Replacement Value Strategy", pathValue, "/n", "arrayOf(${unset}"}, "property /n: the RecordPath is wrong at column 9"},
		{UpdateRecord, []string{"/a", "${field.value:toDate('yyyy')}"}, `record 2: property /a: field "a"`},
		{RenameRecordField, []string{"/a", "b"}, `record 1: property /a: field "a": the record would have two fields named "b"`},
		{RemoveRecordField, []string{"x", "count(/a)"}, "record 1: property x: the RecordPath gives a computed value"},
		{PartitionRecord, []string{"n", "toNumber(/a)"}, `record 2: property n: field "a"`},
		{ForkRecord, []string{"n", "toNumber(/a)"}, `record 2: property n: field "a"`},
	} {
		run := onCSV(t, c.processor, c.properties...)
		run.Enqueue(content)
		run.Drain()
		run.Next("failure").Content(content).Reason(c.reason)
	}
}
