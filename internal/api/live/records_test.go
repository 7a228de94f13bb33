package live_test

import (
	"encoding/base64"
	"fmt"
	"io"
	"strings"
	"testing"

	"runnel.example/runnel/catalog/avro"
	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/internal/api/apitest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/recordtest"
)

const recordFlow = `
services:
  Reader: {type: CSVReader}
  Writer: {type: JsonRecordSetWriter}
processors:
  Count: {type: Count, to: Query}
  Query:
    type: QueryRecord
    state: DISABLED
    properties: {Record Reader: Reader, Record Writer: Writer}
    terminate: [original, failure]
`

// avroOf returns an Avro file of so many records.
func avroOf(t *testing.T, count int) string {
	var json strings.Builder
	for n := range count {
		fmt.Fprintf(&json, `{"n":%d,"big":9007199254740993,"to":{"city":"Oslo","lines":["a"]}}`, n+1)
	}
	schema, records, err := recordtest.ReadAll(recordtest.Reader(t, jsonrecord.JsonTreeReader), recordtest.NewInput(json.String()), record.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	written, err := recordtest.WriteAll(recordtest.Writer(t, avro.RecordSetWriter), schema, records)
	if err != nil {
		t.Fatal(err)
	}
	content, _ := io.ReadAll(written.Open()) // it is in memory
	return string(content)
}

func (r *rig) records(request object) wire.Records {
	r.Helper()
	return apitest.As[wire.Records](r.Do("POST", "/runnel-api/records", request).Want(200))
}

func TestRecordsComeInPagesAndAreRecordedAsDownloads(t *testing.T) {
	r := newRig(t, recordFlow)
	queue := r.out("Count")
	r.feed(queue, avroOf(t, 2500))
	request := object{"flowFile": object{"connectionId": queue}, "format": "avro", "offset": 1999, "limit": 2}
	page := r.records(request)
	r.equal("the columns", page.Columns, []string{"n", "big", "to"})
	r.equal("a row", page.Rows[1], []wire.RecordValue{
		{Kind: "int", Text: "2001"}, {Kind: "long", Text: "9007199254740993"}, {Kind: "record", Text: `{"city":"Oslo","lines":["a"]}`},
	})
	r.equal("a nested field", page.Schema.Fields[4], wire.RecordField{Name: "lines", Depth: 1, Type: "array of string", Nullable: true})
	r.equal("the total, before the end", page.Total, nil)
	request["offset"] = 2498
	r.equal("the total", r.records(request).Total, 2500)

	r.deny(control.Data.Read(queue))
	r.Do("POST", "/runnel-api/records", request).Want(403)
	r.deny(control.Access{})
	found := apitest.As[object](r.Do("POST", "/runnel-api/provenance/search", object{"searchTerms": object{"EventType": object{"value": "DOWNLOAD"}}}).Want(200))
	r.equal("the downloads", strings.Count(show(found), "as records, from number"), 2)
}

func TestDamagedRecordsSayWhy(t *testing.T) {
	r := newRig(t, recordFlow)
	given := func(format, content string) object {
		return object{"format": format, "offset": 19_000, "flowFile": object{"base64": base64.StdEncoding.EncodeToString([]byte(content))}}
	}
	whole := avroOf(t, 20_000)
	if page := r.records(given("avro", whole[:len(whole)/2])); page.Failure == "" || page.Total != nil || len(page.Columns) != 3 {
		t.Errorf("half a file gave %s", show(page))
	}
	for _, format := range []string{"avro", "parquet", "excel"} {
		if page := r.records(given(format, "none of these")); page.Failure == "" {
			t.Errorf("text was read as %s: %s", format, show(page))
		}
	}
	r.Do("POST", "/runnel-api/records", given("csv", "")).Want(400, "avro, parquet or excel")
	r.Do("POST", "/runnel-api/records", object{"format": "avro", "limit": 1001}).Want(400, "limit")
	r.Do("POST", "/runnel-api/records", object{"format": "avro", "tapped": "gone"}).Want(404, "no longer")
}

func TestPathsAndQueriesAreTriedWithTheProcessorsReader(t *testing.T) {
	r := newRig(t, recordFlow)
	request := func(key, text string) object {
		return object{
			"processorId": r.ID("Query"), "reader": r.ID("Reader"), key: text,
			"flowFile": object{"text": "id,item\n1,tea\n2,jam\n", "attributes": object{"field": "item"}},
		}
	}
	try := func(key, text string) wire.RecordTrial {
		t.Helper()
		return apitest.As[wire.RecordTrial](r.Do("POST", "/runnel-api/records/trials", request(key, text)).Want(200))
	}
	r.equal("a disabled reader", try("path", "/id").Unreadable, `the controller service "Reader" is not enabled`)
	r.Edit(engine.Started)
	r.Eventually("the reader", func() bool { return try("path", "/id").Unreadable == "" })

	r.equal("a path", try("path", "toUpperCase(/${field})").Selected[1].Values, []wire.RecordValue{{Kind: "string", Text: "JAM"}})
	r.equal("a query", try("query", "SELECT COUNT(*) AS n FROM FLOWFILE").Result.Fields[0].Type, "long")
	for key, texts := range map[string][2]string{"path": {"/id[", "column"}, "query": {"SELECT id,\n  itme FROM FLOWFILE", "line 2, column 3"}} {
		if got := try(key, texts[0]); !strings.Contains(got.Error, texts[1]) || len(got.Schema.Fields) != 2 {
			t.Errorf("a wrong %s gave %s", key, show(got))
		}
	}
	for _, needed := range []control.Access{control.Component.Write(r.ID("Query")), control.Component.Read(r.ID("Reader"))} {
		r.deny(needed)
		r.Do("POST", "/runnel-api/records/trials", request("path", "/id")).Want(403)
	}
	r.Do("GET", "/runnel-api/records/functions", nil).Want(200, `"text, start, end"`, `"ROW_NUMBER"`, `"intSum"`)
}

func TestATappedSampleCanBeReadAfterItHasLeft(t *testing.T) {
	r := newRig(t, tapped).start()
	tap, queue := r.tap("bytes=10"), r.out("Count")
	r.feed(queue, avroOf(t, 3))
	request := object{"tapped": tap.next("sample").Handle, "format": "avro"}
	r.Eventually("an empty queue", func() bool { return r.queued(queue) == 0 })
	r.equal("the total", r.records(request).Total, 3)
	r.deny(control.Data.Read(queue))
	r.Do("POST", "/runnel-api/records", request).Want(403)
}
