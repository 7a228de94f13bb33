anchors:
  - &orders '[{"id":1,"buyer":{"name":"Ann"},"lines":[{"qty":2},{"qty":5}]},{"id":"2","lines":[]}]'
processor: ConvertRecord
properties: {Record Reader: in, Record Writer: out}
services:
  out: {type: JsonRecordSetWriter}

tests:
  - name: fills a schema from paths
    services:
      in:
        type: JsonPathReader
        properties:
          Schema Access Strategy: schema-text-property
          Schema Text: |
            {"type":"record","name":"r","fields":[{"name":"id","type":"long"},{"name":"who","type":"string","default":"nobody"},
             {"name":"many","type":{"type":"array","items":"int"}},{"name":"unread","type":["null","int"]}]}
          id: $.id
          who: $.buyer.name
          many: $.lines[?(@.qty > 2)].qty
          unknown: $.id
    in: *orders
    out:
      success: '[{"id":1,"who":"Ann","many":[5],"unread":null},{"id":2,"who":"nobody","many":[],"unread":null}]'

  - name: infers the schema of what the paths find
    differs: NiFi infers the schema of the whole object, and so drops a field that has another name.
    services:
      in: {type: JsonPathReader, properties: {who: $.buyer.name, count: $.lines.length()}}
    in: *orders
    out:
      success: '[{"count":2,"who":"Ann"},{"count":0,"who":null}]'

  - name: needs a path
    services:
      in: {type: JsonPathReader}
    invalid: add a property for each field
