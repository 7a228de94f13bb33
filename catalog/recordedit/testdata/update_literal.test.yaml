processor: UpdateRecord
services:
  json: {type: JsonTreeReader}
  csv: {type: CSVReader}
  lines: {type: JsonRecordSetWriter, properties: {Output Grouping: output-oneline}}
  table: {type: CSVRecordSetWriter}
properties: {Record Reader: json, Record Writer: lines}

tests:
  - name: sets a field, and counts
    properties:
      '/name': 'Ada'
    in:
      content: |-
        {"id":1,"name":"x"}
        {"id":2,"name":"y"}
    out:
      success:
        - content: |-
            {"id":1,"name":"Ada"}
            {"id":2,"name":"Ada"}
          attributes: {record.count: "2", mime.type: application/json}
    counters: {Records Processed: 2}

  - name: adds columns in the order that NiFi does
    properties:
      Record Reader: csv
      Record Writer: table
      '/source': '${origin}'
      '/batch': '7'
      '/region': 'eu'
      '/checked': 'no'
      '/at': 'now'
    in:
      content: "id\n1\n"
      attributes: {origin: shop}
    out:
      success:
        - content: "id,batch,region,checked,source,at\n1,7,eu,no,shop,now\n"

  - name: sees the field and the index
    properties:
      '/*': '${field.name}:${field.type}:${field.value}:${record.index}'
    in:
      content: |-
        {"a":"x","b":1}
        {"a":"y","b":2}
    out:
      success:
        - content: |-
            {"a":"a:STRING:x:1","b":"b:INT:1:1"}
            {"a":"a:STRING:y:2","b":"b:INT:2:2"}

  - name: keeps a number a number
    properties:
      '/n': '${field.value:plus(1)}'
    in:
      content: '{"n":1}'
    out:
      success:
        - content: '{"n":2}'

  - name: gives a field of numbers text
    properties:
      '/n': 'none'
    in:
      content: '{"n":1}'
    out:
      success:
        - content: '{"n":"none"}'

  - name: keeps leading zeros
    differs: NiFi turns the text back into the number
    properties:
      '/zip': "${field.value:padLeft(5, '0')}"
    in:
      content: '{"zip":731}'
    out:
      success:
        - content: '{"zip":"00731"}'

  - name: gives a CSV column of whole numbers a fraction
    differs: NiFi fails
    properties:
      Record Reader: csv
      Record Writer: table
      '/n': '7.9'
    in:
      content: "n,m\n1,2\n"
    out:
      success:
        - content: "n,m\n7.9,2\n"

  - name: sets what a predicate selects
    properties:
      '/items[*][./qty > 1]/state': 'bulk'
    in:
      content: '{"items":[{"qty":1,"state":"a"},{"qty":2,"state":"b"}]}'
    out:
      success:
        - content: '{"items":[{"qty":1,"state":"a"},{"qty":2,"state":"bulk"}]}'

  - name: sets elements and descendants
    properties:
      '/tags[0, -1]': 'x'
      '//pin': '*'
    in:
      content: '{"tags":["a","b","c"],"pin":"a","card":{"pin":"b"}}'
    out:
      success:
        - content: '{"tags":["x","b","x"],"pin":"*","card":{"pin":"*"}}'

  - name: adds a nested field
    properties:
      '/address/country': 'UK'
    in:
      content: '{"address":{"city":"York"}}'
    out:
      success:
        - content: '{"address":{"city":"York","country":"UK"}}'

  - name: adds a field that only a later record gets
    differs: NiFi takes the schema from the first record, and drops the field
    properties:
      Record Reader: csv
      Record Writer: table
      '/.[./n > 1]/big': 'yes'
    in:
      content: "n\n1\n2\n"
    out:
      success:
        - content: "n,big\n1,\n2,yes\n"

  - name: adds the records that lead to a field
    differs: NiFi puts source at the top level
    properties:
      '/meta/source': 'shop'
    in:
      content: '{"id":1}'
    out:
      success:
        - content: '{"id":1,"meta":{"source":"shop"}}'

  - name: leaves a null record null
    properties:
      '/a/b': 'x'
    in:
      content: |-
        {"a":{"b":"y"}}
        {"a":null}
    out:
      success:
        - content: |-
            {"a":{"b":"x"}}
            {"a":null}

  - name: refuses a field of what is no record
    differs: NiFi puts x at the top level
    properties:
      '/id/x': '1'
    in:
      content: '{"id":1}'
    out:
      failure:
        - content: '{"id":1}'
          attributes: {failure.reason: {matches: '.*record 1: property /id/x: field "id/x": it cannot be set.*'}}

  - name: writes in the writer's own schema
    properties:
      '/n': '12'
    in:
      content: '{"id":1,"other":2}'
    out:
      success:
        - content: '{"n":12,"id":"1"}'
    services:
      lines:
        type: JsonRecordSetWriter
        properties:
          Output Grouping: output-oneline
          Schema Access Strategy: schema-text-property
          Schema Text: '{"type":"record","name":"r","fields":[{"name":"n","type":["null","long"]},{"name":"id","type":["null","string"]}]}'

  - name: passes a FlowFile with no records on
    properties:
      Record Reader: csv
      Record Writer: table
      '/a': 'x'
    in:
      content: "a,b\n"
    out:
      success:
        - content: "a,b\n"
          attributes: {record.count: "0"}

  - name: fails on bad input
    properties:
      '/a': 'x'
    in:
      content: |-
        {"a":1}
        {"a":
    out:
      failure:
        - content: |-
            {"a":1}
            {"a":
    varies: [record.error.message]

  - name: needs a property
    invalid: at least one

  - name: needs a path as the name
    properties:
      name: 'x'
    invalid: is no path
