processor: LookupRecord
properties: {Record Reader: reader, Record Writer: writer, Lookup Service: table, key: /code, Result RecordPath: /name}
services:
  reader: {type: JsonTreeReader}
  writer: {type: JsonRecordSetWriter, properties: {Suppress Null Values: always-suppress, Serialized JSON Input Handling: DISABLED}}
  table: {type: SimpleKeyValueLookupService, properties: {CH: Switzerland, FR: France, "7": seven, "2026-01-21": that day}}
anchors:
  - &rows
    table: {type: CSVRecordLookupService, properties: {CSV File: $TEST_DIR/t.csv, Lookup Key Column: code}}
  - &file {t.csv: "code,name,capital,zip,area\nCH,Switzerland,Bern,00731,\n"}

tests:
  - name: adds what is found
    in: '[{"code":"XX"},{"code":"CH"},{"code":7},{"code":null}]'
    out:
      success:
        content: '[{"code":"XX"},{"code":"CH","name":"Switzerland"},{"code":7,"name":"seven"},{}]'
        attributes: {record.count: "4", mime.type: application/json}
    counters: {Records Processed: 4, Records Routed to success: 4}

  - name: divides the records, in one schema
    properties: {Routing Strategy: route-to-matched-unmatched}
    services: {reader: {type: CSVReader}, writer: {type: CSVRecordSetWriter}}
    in: "code\nXX\nCH\nYY\nFR\n"
    out:
      matched: {content: "code,name\nCH,Switzerland\nFR,France\n", attributes: {record.count: "2"}}
      unmatched: "code,name\nXX,\nYY,\n"

  - name: only routes without a result path, and several values are no match
    properties: {Routing Strategy: route-to-matched-unmatched, Result RecordPath: null, key: "/codes[*]"}
    in: '[{"codes":["CH"]},{"codes":["CH","FR"]}]'
    out:
      matched: '[{"codes":["CH"]}]'
      unmatched: '[{"codes":["CH","FR"]}]'

  - name: a miss keeps the value that is there
    properties: {key: "/${field}", Cache Size: "10"}
    in: {content: '[{"code":"CH","name":"a"},{"code":"XX","name":"b"},{"code":"CH","name":"c"}]', attributes: {field: code}}
    out:
      success: '[{"code":"CH","name":"Switzerland"},{"code":"XX","name":"b"},{"code":"CH","name":"Switzerland"}]'

  - name: replaces values in place
    properties: {Record Update Strategy: replace-existing-values, Routing Strategy: route-to-matched-unmatched, more: "/also[*]"}
    in: '[{"code":"CH","also":["FR","CH"]},{"code":"FR","also":["XX"]},{"code":"FR","also":[]}]'
    out:
      matched: '[{"code":"Switzerland","also":["France","Switzerland"]},{"code":"France","also":[]}]'
      unmatched: '[{"code":"France","also":["XX"]}]'

  - name: looks up nested records
    properties: {Root Record Path: /stops, Routing Strategy: route-to-matched-unmatched}
    in: '[{"stops":[{"code":"CH","name":"?"},{"code":"FR","name":"?"}]},{"stops":[{"code":"CH","name":"?"},{"code":"XX","name":"?"}]},{"stops":[]}]'
    out:
      matched: '[{"stops":[{"code":"CH","name":"Switzerland"},{"code":"FR","name":"France"}]}]'
      unmatched: '[{"stops":[{"code":"CH","name":"Switzerland"},{"code":"XX","name":"?"}]},{"stops":[]}]'

  - name: inserts a whole row
    properties: {Result RecordPath: /country}
    services: *rows
    files: *file
    in: '{"code":"CH"}'
    out:
      success: '[{"code":"CH","country":{"zip":"00731","area":"","capital":"Bern","name":"Switzerland"}}]'

  - name: inserts the fields of a row
    properties: {Result RecordPath: /, Record Result Contents: record-fields}
    services: *rows
    files: *file
    in: '[{"name":"?","code":"CH"},{"code":"XX"}]'
    out:
      success: '[{"name":"Switzerland","code":"CH","zip":"00731","area":"","capital":"Bern"},{"code":"XX"}]'

  - name: a result at the root does not replace the record
    properties: {Result RecordPath: /}
    in: '{"code":"CH"}'
    out:
      success: '[{"code":"CH","root":"Switzerland"}]'

  - name: a date is looked up as it is spelled
    services: {reader: {type: JsonTreeReader, properties: {Date Format: yyyy-MM-dd}}}
    properties: {Result RecordPath: /code}
    in: '{"code":"2026-01-21"}'
    out:
      success: '[{"code":"that day"}]'

  - name: no records give no output
    in: "[]"
    out: {}

  - name: a malformed record fails the whole FlowFile
    in: '[{"code":"CH"},{"code":'
    out:
      failure: '[{"code":"CH"},{"code":'

  - name: needs the key that the service asks for
    properties: {key: null, code: /code}
    invalid: needs the key "key"
