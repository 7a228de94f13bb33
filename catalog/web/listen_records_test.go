package web

import (
	"testing"

	"runnel.example/runnel/catalog/csv"
	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/component/componenttest"
)

const orderSchema = `{"type":"record","name":"order","fields":[{"name":"id","type":"long"},{"name":"item","type":"string"}]}`

func recordListener(t *testing.T, readerProperties ...string) *componenttest.Run {
	return newListener(t, ListenHTTP, "HTTP Headers for Attributes", "(?i)x-schema|mime\\.type").
		Service("Record Reader", csv.CSVReader, readerProperties...).Service("Record Writer", jsonrecord.JsonRecordSetWriter)
}

func TestListenConvertsRecords(t *testing.T) {
	run := recordListener(t)
	url, client := urlOf(run), newClient(t, nil)
	send(client, "POST", url, gzipped("id,item\n1,tea\n2,jam\n"), "Content-Encoding", "gzip", "filename", "orders", "mime.type", "text/csv").want(t, 200, "")
	run.Next("success").Content(`[{"id":1,"item":"tea"},{"id":2,"item":"jam"}]`).
		Attr("record.count", "2").Attr("mime.type", "application/json").Attr("filename", "orders")

	form := "--b\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\nid\n1\r\n--b--\r\n"
	send(client, "POST", url, form, "Content-Type", "multipart/form-data; boundary=b").want(t, 200, "")
	run.Next("success").Content("id\n1").NoAttr("record.count")
}

func TestListenRefusesBadRecordsWhole(t *testing.T) {
	run := recordListener(t, "Schema Access Strategy", "schema-text-property", "Schema Text", "${x-schema}", "Treat First Line as Header", "true")
	url, client := urlOf(run), newClient(t, nil)
	body := "id,item\n"
	for range 5000 {
		body += "1,tea\n"
	}
	for _, hold := range []string{"false", "true"} {
		send(client, "POST", url, body+"seven,jam\n", "x-schema", orderSchema, "X-Prefer-Acknowledge-Uri", hold).
			want(t, 400, `line 5002: field "id"`)
	}
	send(client, "POST", url, body, "x-schema", "{").want(t, 500, "the records")
	run.None("success")
	send(client, "POST", url, body, "x-schema", orderSchema).want(t, 200, "")
	run.Next("success").Attr("record.count", "5000")
}

func TestListenNeedsAWriterWithAReader(t *testing.T) {
	newListener(t, ListenHTTP).Service("Record Reader", csv.CSVReader).Invalid("Record Writer")
}
