processor: SplitRecord
properties: {Record Reader: json, Record Writer: writer, Records Per Split: "2"}
services:
  json: {type: JsonTreeReader}
  csv: {type: CSVReader}
  writer: {type: JsonRecordSetWriter}
  csvWriter: {type: CSVRecordSetWriter}

tests:
  - name: numbers the splits, and leaves the rest for the last
    in: {content: '[{"n":1},{"n":2},{"n":3}]', attributes: {filename: a.json, kept: "yes"}}
    out:
      splits:
        - content: '[{"n":1},{"n":2}]'
          attributes: {fragment.index: "0", fragment.count: "2", record.count: "2", segment.original.filename: a.json, mime.type: application/json, kept: "yes"}
        - content: '[{"n":3}]'
          attributes: {fragment.index: "1", fragment.count: "2", record.count: "1"}
      original: {content: '[{"n":1},{"n":2},{"n":3}]', attributes: {fragment.count: "2", segment.original.filename: null, record.count: null}}
    counters: {Records Split: 3}

  - name: writes single records bare
    properties: {Records Per Split: "${size}"}
    in: {content: '[{"n":1},{"n":2}]', attributes: {size: "1"}}
    out: {splits: ['{"n":1}', '{"n":2}'], original: {}}

  - name: repeats the header
    properties: {Record Reader: csv, Record Writer: csvWriter}
    in: "id,name\n1,a\n2,b\n3,c\n4,d\n"
    out: {splits: ["id,name\n1,a\n2,b\n", "id,name\n3,c\n4,d\n"], original: {}}

  - name: repeats the header for single records
    properties: {Record Reader: csv, Record Writer: csvWriter, Records Per Split: "1"}
    in: "id,name\n1,a\n2,b\n"
    out: {splits: ["id,name\n1,a\n", "id,name\n2,b\n"], original: {}}

  - name: makes nothing of no records
    in: "[]"
    out: {original: {attributes: {fragment.count: "0"}}}

  - name: sends no split if a later record is malformed
    services:
      json:
        type: JsonTreeReader
        properties:
          Schema Access Strategy: schema-text-property
          Schema Text: '{"type":"record","name":"r","fields":[{"name":"n","type":"int"}]}'
    in: '[{"n":1},{"n":2},{"n":3},{"n":'
    out: {failure: {content: '[{"n":1},{"n":2},{"n":3},{"n":', attributes: {fragment.count: null}}}
    differs: NiFi counts the records of the splits that it discards.

  - name: fails a size that is not positive
    properties: {Records Per Split: "${size}"}
    in: {content: '{"n":1}', attributes: {size: "0"}}
    out: {failure: {attributes: {failure.reason: {matches: ".*Records Per Split.*"}}}}
    differs: NiFi takes it as 1.
