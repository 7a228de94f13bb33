processor: ForkRecord
services:
  json: {type: JsonTreeReader}
  csv: {type: CSVReader}
  lines: {type: JsonRecordSetWriter, properties: {Output Grouping: output-oneline}}
  table: {type: CSVRecordSetWriter}
properties: {Record Reader: json, Record Writer: lines}

tests:
  - name: splits
    properties:
      items: '/items'
    in:
      content: '{"id":1,"name":"o","items":[{"name":"a","n":1},{"name":"b","n":2}]}'
    out:
      fork:
        - content: |-
            {"id":1,"name":"o","items":[{"name":"a","n":1}]}
            {"id":1,"name":"o","items":[{"name":"b","n":2}]}
          attributes: {record.count: "2"}
      original:
        - content: '{"id":1,"name":"o","items":[{"name":"a","n":1},{"name":"b","n":2}]}'
    counters: {Records Processed: 1, Records Generated: 2}

  - name: splits by several arrays in turn
    properties:
      m: '/a[*]/m'
    in:
      content: '{"a":[{"m":[1,2]},{"m":[3,4]}]}'
    out:
      fork:
        - content: |-
            {"a":[{"m":[1]},{"m":[3,4]}]}
            {"a":[{"m":[2]},{"m":[3,4]}]}
            {"a":[{"m":[2]},{"m":[3]}]}
            {"a":[{"m":[2]},{"m":[4]}]}
      original:
        - content: '{"a":[{"m":[1,2]},{"m":[3,4]}]}'

  - name: extracts
    properties:
      Mode: 'extract'
      items: '/items'
      off: '${unset}'
    in:
      content: '{"id":1,"name":"o","items":[{"name":"a","n":1},{"name":"b","n":2}]}'
    out:
      fork:
        - content: |-
            {"name":"a","n":1}
            {"name":"b","n":2}
      original:
        - content: '{"id":1,"name":"o","items":[{"name":"a","n":1},{"name":"b","n":2}]}'

  - name: adds the fields of the parent
    properties:
      Mode: 'extract'
      Include Parent Fields: 'true'
      items: '/items'
    in:
      content: '{"id":1,"name":"o","items":[{"name":"a","n":1},{"name":"b","n":2}]}'
    out:
      fork:
        - content: |-
            {"name":"a","n":1,"id":1}
            {"name":"b","n":2,"id":1}
      original:
        - content: '{"id":1,"name":"o","items":[{"name":"a","n":1},{"name":"b","n":2}]}'

  - name: adds the fields of every level
    properties:
      Mode: 'extract'
      Include Parent Fields: 'true'
      moves: '/accounts[*]/moves'
    in:
      content: '{"id":1,"accounts":[{"no":10,"moves":[{"sum":1},{"sum":2}]},{"no":20,"moves":[{"sum":3}]}]}'
    out:
      fork:
        - content: |-
            {"sum":1,"no":10,"id":1}
            {"sum":2,"no":10,"id":1}
            {"sum":3,"no":20,"id":1}
      original:
        - content: '{"id":1,"accounts":[{"no":10,"moves":[{"sum":1},{"sum":2}]},{"no":20,"moves":[{"sum":3}]}]}'

  - name: writes in the writer's own schema
    properties:
      Mode: 'extract'
      Include Parent Fields: 'true'
      moves: '/accounts[*]/moves'
    in:
      content: '{"id":1,"accounts":[{"no":10,"moves":[{"sum":1},{"sum":2}]},{"no":20,"moves":[{"sum":3}]}]}'
    out:
      fork:
        - content: |-
            {"id":1,"sum":1}
            {"id":1,"sum":2}
            {"id":1,"sum":3}
      original:
        - content: '{"id":1,"accounts":[{"no":10,"moves":[{"sum":1},{"sum":2}]},{"no":20,"moves":[{"sum":3}]}]}'
    services:
      lines:
        type: JsonRecordSetWriter
        properties:
          Output Grouping: output-oneline
          Schema Access Strategy: schema-text-property
          Schema Text: '{"type":"record","name":"r","fields":[{"name":"id","type":["null","int"]},{"name":"sum","type":["null","int"]}]}'

  - name: keeps an element's null
    differs: NiFi puts the parent's id in its place
    properties:
      Mode: 'extract'
      Include Parent Fields: 'true'
      items: '/items'
    in:
      content: '{"id":1,"items":[{"id":2},{"id":null}]}'
    out:
      fork:
        - content: |-
            {"id":2}
            {"id":null}
      original:
        - content: '{"id":1,"items":[{"id":2},{"id":null}]}'

  - name: extracts what only a later record has
    differs: NiFi takes the schema from the first record, and writes no columns
    properties:
      Mode: 'extract'
      Record Writer: table
      m: '/a[*]/m'
    in:
      content: |-
        {"a":[]}
        {"a":[{"m":[{"x":1}]}]}
    out:
      fork:
        - content: "x\n1\n"
      original:
        - content: |-
            {"a":[]}
            {"a":[{"m":[{"x":1}]}]}

  - name: passes over what is no array
    properties:
      Mode: 'extract'
      id: '/id'
    in:
      content: '{"id":1}'
    out:
      fork:
        - content: ''
          attributes: {record.count: "0"}
      original:
        - content: '{"id":1}'

  - name: fails on bad input
    properties:
      a: '/a'
    in:
      content: |-
        {"a":[1]}
        {"a":
    out:
      failure:
        - content: |-
            {"a":[1]}
            {"a":

  - name: refuses a malformed path
    properties:
      a: '/a['
    invalid: column 4

  - name: extracts a single record where others have an array
    properties: {Mode: extract, items: /items}
    in: '{"items":{"n":1}} {"items":[{"n":2},{"n":3}]}'
    out:
      fork: "{\"n\":1}\n{\"n\":2}\n{\"n\":3}"
      original: {}
    differs: NiFi loses the single record.

  - name: splits by a single record where others have an array
    properties: {items: /items}
    in: '{"items":{"n":1}} {"items":[{"n":2}]}'
    out:
      fork: "{\"items\":[{\"n\":1}]}\n{\"items\":[{\"n\":2}]}"
      original: {}
    differs: NiFi loses the single record.
