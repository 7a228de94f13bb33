processor: PartitionRecord
services:
  json: {type: JsonTreeReader}
  csv: {type: CSVReader}
  lines: {type: JsonRecordSetWriter, properties: {Output Grouping: output-oneline}}
  table: {type: CSVRecordSetWriter}
properties: {Record Reader: json, Record Writer: lines}

tests:
  - name: groups by a value
    properties:
      kind: '/k'
    in:
      content: |-
        {"k":"a","n":1}
        {"k":"b","n":2}
        {"k":"a","n":3}
        {"k":null,"n":4}
      attributes: {filename: in.json}
    out:
      success:
        - content: |-
            {"k":"a","n":1}
            {"k":"a","n":3}
          attributes: {kind: a, record.count: "2", fragment.count: "3", segment.original.filename: in.json}
        - content: '{"k":"b","n":2}'
          attributes: {kind: b}
        - content: '{"k":null,"n":4}'
          attributes: {kind: null}
      original:
        - content: |-
            {"k":"a","n":1}
            {"k":"b","n":2}
            {"k":"a","n":3}
            {"k":null,"n":4}
          attributes: {fragment.count: null}
    counters: {Record Processed: 4}
    ordered: false
    varies: [fragment.index]

  - name: groups by two values
    properties:
      Record Reader: csv
      Record Writer: table
      a: '/a'
      b: '/b'
    in:
      content: "a,b\nx,yz\nxy,z\nx,yz\n"
      attributes: {filename: in.json}
    out:
      success:
        - content: "a,b\nx,yz\nx,yz\n"
          attributes: {a: x, b: yz}
        - content: "a,b\nxy,z\n"
          attributes: {a: xy, b: z}
      original:
        - content: "a,b\nx,yz\nxy,z\nx,yz\n"
          attributes: {fragment.count: null}
    ordered: false
    varies: [fragment.index]

  - name: groups by a test
    properties:
      large: '/n > 10'
    in:
      content: |-
        {"n":1}
        {"n":11}
        {"n":2}
      attributes: {filename: in.json}
    out:
      success:
        - content: |-
            {"n":1}
            {"n":2}
          attributes: {large: "false"}
        - content: '{"n":11}'
          attributes: {large: "true"}
      original:
        - content: |-
            {"n":1}
            {"n":11}
            {"n":2}
          attributes: {fragment.count: null}
    ordered: false
    varies: [fragment.index]

  - name: groups by an array, which gives no attribute
    properties:
      t: '/t'
    in:
      content: |-
        {"t":[1,2]}
        {"t":[12]}
        {"t":[1,2]}
      attributes: {filename: in.json}
    out:
      success:
        - content: |-
            {"t":[1,2]}
            {"t":[1,2]}
          attributes: {t: null}
        - content: '{"t":[12]}'
          attributes: {t: null}
      original:
        - content: |-
            {"t":[1,2]}
            {"t":[12]}
            {"t":[1,2]}
          attributes: {fragment.count: null}
    ordered: false
    varies: [fragment.index]

  - name: numbers from zero
    properties:
      k: '/k'
    in:
      content: '{"k":1}'
      attributes: {filename: in.json}
    out:
      success:
        - content: '{"k":1}'
          attributes: {fragment.index: "0"}
      original:
        - content: '{"k":1}'
          attributes: {fragment.count: null}

  - name: makes nothing of no records
    properties:
      k: '/k'
    in:
      content: '[]'
      attributes: {filename: in.json}
    out:
      original:
        - content: '[]'
          attributes: {fragment.count: null}

  - name: sends no group on if a record fails
    properties:
      n: 'toNumber(/a)'
    in:
      content: |-
        {"a":"1"}
        {"a":"x"}
    out:
      failure:
        - content: |-
            {"a":"1"}
            {"a":"x"}

  - name: needs a property
    invalid: at least one
