package jsonrecord

import (
	"bytes"
	"context"
	"testing"

	"runnel.example/runnel/component"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordtest"
)

var ctx = context.Background()

// fields returns the properties for a schema with some fields, written in Avro.
func fields(list string) []string {
	return []string{"Schema Access Strategy", "schema-text-property", "Schema Text", `{"type":"record","name":"r","fields":[` + list + `]}`}
}

// convert reads content and writes it again, batch by batch.
func convert(from record.ReaderFactory, to record.WriterFactory, in *recordtest.Input, out *bytes.Buffer) error {
	r, err := from.NewReader(ctx, in, record.ReadOptions{})
	if err != nil {
		return err
	}
	defer r.Close()
	w, err := to.NewWriter(ctx, out, in, r.Schema(), record.WriteOptions{})
	if err != nil {
		return err
	}
	for batch, err := range record.Batches(r) {
		if err == nil {
			err = w.Write(batch)
		}
		if err != nil {
			return err
		}
	}
	_, err = w.Finish()
	return err
}

// reading is some content, and its records as JSON lines or else its error.
type reading struct {
	name, content string
	properties    []string
	want          string
}

func checkReadings(t *testing.T, service *component.Type, cases []reading) {
	t.Helper()
	writer := recordtest.Writer(t, JsonRecordSetWriter, "Output Grouping", asLines, "Serialized JSON Input Handling", rewriteInput, "Suppress Null Values", suppressMissing)
	for _, c := range cases {
		var out bytes.Buffer
		if err := convert(recordtest.Reader(t, service, c.properties...), writer, recordtest.NewInput(c.content), &out); err != nil {
			out.Reset()
			out.WriteString(err.Error())
		}
		if out.String() != c.want {
			t.Errorf("%s:\n got %.500s\nwant %.500s", c.name, &out, c.want)
		}
	}
}
