processor: JoltTransformRecord
services:
  json: {type: JsonTreeReader}
  out: {type: JsonRecordSetWriter}
properties: {Record Reader: json, Record Writer: out, Jolt Transform: jolt-transform-shift}
tests:
  - name: reshapes each record
    properties: {Jolt Specification: '{"id":"key.id","tags":"key.tags","at":{"city":"city"}}'}
    in: &people '[{"id":1,"tags":["a"],"at":{"city":"Köln"}},{"id":2,"tags":["b","c"],"at":{"city":"Oslo"}}]'
    out:
      original: *people
      success:
        content: '[{"key":{"id":1,"tags":["a"]},"city":"Köln"},{"key":{"id":2,"tags":["b","c"]},"city":"Oslo"}]'
        attributes: {record.count: "2", mime.type: application/json}

  - name: makes a record of each element
    properties: {Jolt Specification: '{"tags":{"*":{"@(2,id)":"[&1].id","@":"[&1].tag"}}}'}
    in: *people
    out:
      original: *people
      success: {content: '[{"id":1,"tag":"a"},{"id":2,"tag":"b"},{"id":2,"tag":"c"}]', attributes: {record.count: "3"}}

  - name: reads CSV and computes
    services: {csv: {type: CSVReader}}
    properties: {Record Reader: csv, Jolt Transform: jolt-transform-modify-overwrite, Jolt Specification: '{"name":"=toUpper","twice":"=multiply(@(1,n),2)"}'}
    in: "name,n\nann,2\nbo,4\n"
    out:
      original: {}
      success: '[{"name":"ANN","n":2,"twice":4},{"name":"BO","n":4,"twice":8}]'

  - name: keeps fields that only later results have
    differs: NiFi takes the schema from the first result, and drops the rest.
    properties: {Jolt Specification: '{"v":["@(1,k)","in.@(1,k)","list[].@(1,k)"]}'}
    in: '[{"k":"a","v":1},{"k":"b","v":"x"},{"k":"a","v":2.5}]'
    out:
      original: {}
      success: '[{"a":1.0,"in":{"a":1.0,"b":null},"list":[{"a":1.0,"b":null}],"b":null},{"a":null,"in":{"a":null,"b":"x"},"list":[{"a":null,"b":"x"}],"b":"x"},{"a":2.5,"in":{"a":2.5,"b":null},"list":[{"a":2.5,"b":null}],"b":null}]'

  - name: leaves out a first record that gives nothing
    differs: NiFi fails the FlowFile, although it leaves out any later one.
    properties: {Jolt Specification: '{"id":{"2":{"@(2,id)":"id"}}}'}
    in: *people
    out: {original: *people, success: '[{"id":2}]'}

  - name: fails if no record gives a result
    properties: {Jolt Specification: '{"other":"id"}'}
    in: *people
    out: {failure: *people}

  - name: fails on a result that is no object
    properties: {Jolt Specification: '{"id":""}'}
    in: *people
    out: {failure: *people}

  - name: passes an input without records
    properties: {Jolt Specification: '{"a":"b"}'}
    in: "[]"
    out:
      original: "[]"
      success: {content: "[]", attributes: {record.count: "0"}}

  - name: fails on bad input
    properties: {Jolt Specification: '{"a":"b"}'}
    in: '[{"a":1},{"a"'
    out: {failure: '[{"a":1},{"a"'}

  - name: writes objects as the maps of a given schema
    services:
      out:
        type: JsonRecordSetWriter
        properties:
          Schema Access Strategy: schema-text-property
          Schema Text: '{"type":"record","name":"r","fields":[{"name":"id","type":"string"},{"name":"at","type":{"type":"map","values":"string"}}]}'
    properties: {Jolt Specification: '{"*":"&"}'}
    in: *people
    out: {original: *people, success: '[{"id":"1","at":{"city":"Köln"}},{"id":"2","at":{"city":"Oslo"}}]'}

  - name: keeps a field that first comes in a later batch
    differs: NiFi drops it.
    services: {csv: {type: CSVReader}}
    properties: {Record Reader: csv, Jolt Specification: '{"k":{"*":{"#y":"in.&1"}}}'}
    in:
      content: "k\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\na\nb\n"
    out:
      original: {}
      success: {matches: '\[(\{"in":\{"a":"y","b":null\}\},){300}\{"in":\{"a":null,"b":"y"\}\}\]'}
