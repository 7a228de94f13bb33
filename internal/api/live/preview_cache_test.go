package live_test

import (
	"testing"

	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/record"
)

const caching = `
services:
  Cache: {type: VolatileSchemaCache}
  Reader: {type: JsonTreeReader, properties: {Schema Inference Cache: Cache}}
  Writer: {type: JsonRecordSetWriter, properties: {Schema Cache: Cache}}
processors:
  Count: {to: ConvertRecord}
  ConvertRecord:
    properties: {Record Reader: Reader, Record Writer: Writer}
    terminate: [success, failure]
`

func TestPreviewPutsNothingInASchemaCache(t *testing.T) {
	r := newRig(t, caching).start()
	convert := func(input object) wire.Preview {
		return r.preview(object{"processor": object{"id": r.ID("ConvertRecord")}, "flowFiles": []object{input}})
	}
	id := convert(object{"text": `{"a":1}`}).Outputs[0].Attributes[record.SchemaCacheAttribute]
	if id == "" {
		t.Fatal("the preview lacks the attribute that a run would set")
	}
	// If the first schema had been kept, the reader would take it, and skip the other field.
	second := convert(object{"text": `{"a":1,"b":2}`, "attributes": object{record.SchemaCacheAttribute: id}})
	r.equal("outputs", outputs(second), []string{`success: [{"a":1,"b":2}]`})
}
