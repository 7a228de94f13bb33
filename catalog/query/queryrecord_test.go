package query

import (
	"strings"
	"testing"

	"runnel.example/runnel/catalog/avro"
	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordtest"
	"runnel.example/runnel/record/sql"
)

// Avro is the writer that holds every value to its field's type.
func TestResultsFitTheirSchemas(t *testing.T) {
	in := recordtest.NewInput(`[{"n":1,"mixed":2,"who":{"name":"Ada"}},{"n":3,"mixed":"x","who":{"name":"Bob"}}]`)
	reader, writer := recordtest.Reader(t, jsonrecord.JsonTreeReader), recordtest.Writer(t, avro.RecordSetWriter)
	table := sql.Table{Name: "FLOWFILE", Open: func(opts record.ReadOptions) (record.Reader, error) { return reader.NewReader(t.Context(), in, opts) }}
	for text, want := range map[string]string{
		"SELECT n / 3.0 AS q, n * 1.25 AS p, ROUND(n / 7.0, 2) AS r FROM FLOWFILE LIMIT 1":    "{q=0.33333333333333330000, p=1.25, r=0.14}",
		"SELECT RPATH(who, '/name') AS a, who.name, mixed FROM FLOWFILE WHERE mixed = 'x'":    "{a=Bob, name=Bob, mixed=x}",
		"SELECT b.m, NULL AS z FROM FLOWFILE LEFT JOIN (VALUES 3) b (m) ON n = m WHERE n = 1": "{m=null, z=null}",
		"SELECT SUM(n * 0.1) AS s, COLLECT(n) AS c FROM FLOWFILE":                             "{s=0.4, c=[1, 3]}",
	} {
		q, err := sql.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		var result kept
		job := sql.Job{Query: q, Start: func(*record.Schema) (sql.Sink, error) { return &result, nil }}
		if _, err := sql.Run(t.Context(), []sql.Table{table}, []sql.Job{job}, sql.Options{}); err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		written, err := recordtest.WriteAll(writer, result[0].Schema, result)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		_, back, err := recordtest.ReadAll(recordtest.Reader(t, avro.Reader), written, record.ReadOptions{})
		if got := recordtest.Lines(back); err != nil || strings.TrimSpace(got) != want {
			t.Errorf("%s: got %s, %v", text, got, err)
		}
	}
}

type kept []record.Record

func (k *kept) Write(batch []record.Record) error {
	for _, r := range batch {
		*k = append(*k, r.Clone())
	}
	return nil
}
