anchors:
  - &o {enrichment.group.id: g, enrichment.role: ORIGINAL, same: x, least: "9"}
  - &e {enrichment.group.id: g, enrichment.role: ENRICHMENT, same: x, least: "2"}
processor: JoinEnrichment
properties: {Original Record Reader: json, Enrichment Record Reader: json, Record Writer: writer}
services:
  json: {type: JsonTreeReader}
  csv: {type: CSVReader}
  writer: {type: JsonRecordSetWriter}
ordered: false

tests:
  - name: wraps by position, whichever comes first
    in:
      - {content: '{"tier":2}', attributes: *e}
      - {content: '[{"id":1},{"id":2}]', attributes: *o}
    out:
      joined:
        content: '[{"original":{"id":1},"enrichment":{"tier":2}},{"original":{"id":2},"enrichment":null}]'
        attributes: {record.count: "2", mime.type: application/json, enrichment.group.id: g, enrichment.role: null, same: x, least: null}
      original: ['{"tier":2}', '[{"id":1},{"id":2}]']
    counters: {Records Written: 2}

  - name: wraps a longer enrichment
    properties: {Enrichment Record Reader: csv}
    in:
      - {content: '{"id":1}', attributes: *o}
      - {content: "tier\n2\n3\n", attributes: *e}
    out:
      joined: '[{"original":{"id":1},"enrichment":{"tier":2}},{"original":null,"enrichment":{"tier":3}}]'
      original: {count: 2}

  - name: wraps an empty enrichment
    in: [{content: '{"id":1}', attributes: *o}, {content: "[]", attributes: *e}]
    out: {joined: '[{"original":{"id":1}}]', original: {count: 2}}

  - name: wraps nothing
    in: [{content: "[]", attributes: *o}, {content: "[]", attributes: *e}]
    out: {joined: "[]", original: {count: 2}}

  - name: writes the result's schema, not the writer's
    services:
      writer:
        type: JsonRecordSetWriter
        properties:
          Schema Access Strategy: schema-text-property
          Schema Text: '{"type":"record","name":"r","fields":[{"name":"id","type":"int"}]}'
    properties: {Join Strategy: Insert Enrichment Fields}
    in: [{content: '{"id":1}', attributes: *o}, {content: '{"tier":2}', attributes: *e}]
    out: {joined: '[{"id":1,"tier":2}]', original: {count: 2}}

  - name: inserts fields, and replaces those of the same name
    properties: {Join Strategy: Insert Enrichment Fields}
    in:
      - {content: '[{"id":1,"name":"a"},{"id":2,"name":"b"},{"id":3,"name":"c"}]', attributes: *o}
      - {content: '[{"name":"A","tier":2},{"tier":3}]', attributes: *e}
    out:
      joined: '[{"id":1,"name":"A","tier":2},{"id":2,"name":"b","tier":3},{"id":3,"name":"c","tier":null}]'
      original: {count: 2}

  - name: leaves out further enrichments
    properties: {Join Strategy: Insert Enrichment Fields}
    in: [{content: '{"id":1}', attributes: *o}, {content: '[{"t":2},{"t":3}]', attributes: *e}]
    out: {joined: '[{"id":1,"t":2}]', original: {count: 2}}

  - name: inserts at a path
    properties: {Join Strategy: Insert Enrichment Fields, Insertion Record Path: /customer}
    in:
      - {content: '[{"n":1,"customer":{"id":7}},{"n":2,"customer":null}]', attributes: *o}
      - {content: '[{"tier":2},{"tier":3}]', attributes: *e}
    out:
      joined: '[{"n":1,"customer":{"id":7,"tier":2}},{"n":2,"customer":null}]'
      original: {count: 2}

  - name: inserts in each element
    properties: {Join Strategy: Insert Enrichment Fields, Insertion Record Path: "/lines[*]"}
    in: [{content: '{"lines":[{"a":1},{"a":2}]}', attributes: *o}, {content: '{"t":3}', attributes: *e}]
    out: {joined: '[{"lines":[{"a":1,"t":3},{"a":2,"t":3}]}]', original: {count: 2}}

  - name: inserts at a path that the first record lacks
    properties: {Join Strategy: Insert Enrichment Fields, Insertion Record Path: /customer}
    in:
      - {content: '[{"customer":null},{"customer":{"id":7}}]', attributes: *o}
      - {content: '[{"tier":2},{"tier":3}]', attributes: *e}
    out:
      joined: '[{"customer":null},{"customer":{"id":7,"tier":3}}]'
      original: {count: 2}
    differs: NiFi drops the inserted fields from every record.

  - name: inserts in no records
    properties: {Join Strategy: Insert Enrichment Fields}
    in: [{content: "[]", attributes: *o}, {content: "[]", attributes: *e}]
    out: {joined: "[]", original: {count: 2}}
    differs: NiFi fails both.

  - name: joins on id by default
    properties: {Join Strategy: SQL, Enrichment Record Reader: csv}
    in:
      - {content: '[{"id":1,"name":"a"},{"id":2,"name":"b"}]', attributes: *o}
      - {content: "id,tier\n3,x\n2,y\n", attributes: *e}
    out:
      joined: '[{"id":1,"name":"a","id0":null,"tier":null},{"id":2,"name":"b","id0":2,"tier":"y"}]'
      original: {count: 2}

  - name: runs a query that sees the enrichment's attributes first
    properties:
      Join Strategy: SQL
      SQL: SELECT o.name, SUM(e.qty) AS total FROM ORIGINAL o JOIN Enrichment e ON o.id = e.id WHERE e.qty >= ${least} GROUP BY o.name ORDER BY o.name
    in:
      - {content: '[{"id":1,"name":"a"},{"id":2,"name":"b"}]', attributes: *o}
      - {content: '[{"id":1,"qty":1},{"id":1,"qty":2},{"id":2,"qty":3},{"id":2,"qty":4}]', attributes: *e}
    out: {joined: '[{"name":"a","total":2},{"name":"b","total":7}]', original: {count: 2}}

  - name: fails both for a wrong column
    properties: {Join Strategy: SQL}
    in: [{content: '{"id":1}', attributes: *o}, {content: '{"key":1}', attributes: *e}]
    out: {failure: ['{"id":1}', '{"key":1}']}

  - name: fails both if one is malformed
    in: [{content: '{"id":1}', attributes: *o}, {content: '{"t":', attributes: *e}]
    out: {failure: {count: 2}}

  - name: fails two of one role
    in: {content: "{}", attributes: *o, count: 2}
    out: {failure: {count: 2}}

  - name: fails what was not forked
    properties: {Timeout: 1 sec}
    in: "{}"
    out: {failure: {attributes: {failure.reason: {matches: ".*enrichment.group.id.*"}}}}
    differs: NiFi has it wait, and pairs it with any other that has no group.

  - name: waits for the partner
    in: {content: '{"id":1}', attributes: *o}
    queued: 1
    then:
      - in: {content: '{"t":2}', attributes: *e}
        out: {joined: '[{"original":{"id":1},"enrichment":{"t":2}}]', original: {count: 2}}

  - name: times out
    properties: {Timeout: 1 sec}
    in: {content: '{"id":1}', attributes: *o}
    out: {timeout: '{"id":1}'}
