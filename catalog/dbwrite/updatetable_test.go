//go:build unix

package dbwrite_test

import (
	"fmt"
	"strings"

	"runnel.example/runnel/catalog/dbwrite"
	"runnel.example/runnel/catalog/jsonrecord"
	"runnel.example/runnel/component/componenttest"
	"runnel.example/runnel/component/service"
)

func (d database) updateTable(reader []string, properties ...string) *componenttest.Run {
	return d.processor(dbwrite.UpdateDatabaseTable, poolProperty, append([]string{"Table Name", "t"}, properties...)...).Service("Record Reader", jsonrecord.JsonTreeReader, reader...)
}

var tableScenarios = []scenario{
	{"a new table holds its records exactly", func(d database) {
		reader := []string{"Timestamp Format", "yyyy-MM-dd HH:mm:ss.SSSSSS", "Schema Access Strategy", "schema-text-property", "Schema Text", `{"type":"record","name":"r","fields":[
			{"name":"shop","type":"string"}, {"name":"order","type":"long"}, {"name":"ratio","type":["null","double"]},
			{"name":"unit_price","type":{"type":"bytes","logicalType":"decimal","precision":20,"scale":2}},
			{"name":"at","type":{"type":"long","logicalType":"timestamp-micros"}}, {"name":"tags","type":{"type":"array","items":"string"}}]}`}
		const content = `{"shop":"a","order":9007199254740993,"ratio":0.123456789012,"unit_price":123456789012345678.91,"at":"2024-02-29 01:02:03.456789","tags":["x","y z"]}`
		run := d.updateTable(reader, "Create Table Strategy", "Create If Not Exists", "Primary Key Fields", "shop, order")
		succeed(run, content).Content(content).Attr("output.table", "t")
		succeed(run, content)
		put := d.bare("UPSERT").Service("Record Reader", jsonrecord.JsonTreeReader, reader...)
		succeed(put, content+content)
		d.want("SELECT shop, "+d.spell(`"order", ratio, unitprice, at::text`, "`order`, ratio, unitprice, at", `"order", ratio, unitprice, at || ''`)+", tags FROM t",
			`a|9007199254740993|0.123456789012|123456789012345678.91|2024-02-29 01:02:03.456789|["x","y z"]`)
	}},
	{"a table gets the columns that it lacks", func(d database) {
		run := d.updateTable(nil).Tasks(4)
		fail(run, `{"id":1}`, "no such table").Attr("output.table", "t")
		d.exec(twoPeople)
		for i := range 20 {
			run.Enqueue(fmt.Sprintf(`{"id":1,"FirstName":"x","town":"Ulm","n%d; --":1.5}`, i%2))
		}
		d.wantRouted(run, 20, 0, 0)
		d.want(allPeople, "1|Ann|30|NULL|NULL|NULL", "2|Bob|NULL|NULL|NULL|NULL")
		if d.vendor != service.SQLite {
			fail(run, `{"`+strings.Repeat("long", 20)+`":1}`, "")
		}
	}},
	{"fields get the names of their columns", func(d database) {
		d.exec(people)
		run := d.updateTable(nil, "Update Field Names", "true").Service("Record Writer", jsonrecord.JsonRecordSetWriter)
		succeed(run, `{"ID":1,"firstName":"Ann","town":"Ulm"}`).Content(`[{"id":1,"first_name":"Ann","town":"Ulm"}]`).Attr("record.count", "1")
		succeed(run, `{"id": 1}`).Content(`{"id": 1}`)
	}},
}
