package jsonrecord

import (
	"bytes"
	"testing"

	"runnel.example/runnel/record/recordtest"
)

// A deeper path, though it matches nothing, makes the reader build a document, which paths to members alone do not.
func TestMembersAreReadAsAnyPathIs(t *testing.T) {
	const content = `{"a":1.10,"b":"x\/y","c":{"d": [1e3, null]}} {"b":"one","b":"two","a":null} {} {"\u0061":"é", "c" : true}`
	writer := recordtest.Writer(t, JsonRecordSetWriter, "Output Grouping", "output-oneline")
	paths := []string{"a", "$.a", "b", "$['b']", "c", "$.c"}
	var results [2]bytes.Buffer
	for i, more := range [][]string{{"z", "$.z"}, {"z", "$.z.z"}} {
		if err := convert(recordtest.Reader(t, JsonPathReader, append(more, paths...)...), writer, recordtest.NewInput([]byte(content)), &results[i]); err != nil {
			t.Fatal(err)
		}
	}
	if got, want := results[0].String(), results[1].String(); got != want || bytes.Count(results[0].Bytes(), []byte("\n")) != 3 {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
