processor: RemoveRecordField
services:
  json: {type: JsonTreeReader}
  csv: {type: CSVReader}
  lines: {type: JsonRecordSetWriter, properties: {Output Grouping: output-oneline}}
  table: {type: CSVRecordSetWriter}
properties: {Record Reader: json, Record Writer: lines}

tests:
  - name: removes columns
    properties:
      Record Reader: csv
      Record Writer: table
      one: '/b'
      two: '${also}'
      absent: '/z'
    in:
      content: "a,b,c,d\n1,2,3,4\n5,6,7,8\n"
      attributes: {also: /c}
    out:
      success:
        - content: "a,d\n1,4\n5,8\n"

  - name: removes at any depth
    differs: NiFi leaves null in the records of an array
    properties:
      pin: '//pin'
    in:
      content: '{"pin":1,"a":{"pin":2,"b":3},"c":[{"pin":4,"d":5}]}'
    out:
      success:
        - content: '{"a":{"b":3},"c":[{"d":5}]}'

  - name: removes from a record that is null at first
    properties:
      zip: '/address/zip'
    in:
      content: |-
        {"id":1,"address":null}
        {"id":2,"address":{"zip":1,"city":"York"}}
    out:
      success:
        - content: |-
            {"id":1,"address":null}
            {"id":2,"address":{"city":"York"}}

  - name: removes an element
    properties:
      last: '/a[-1]'
    in:
      content: '{"a":[1,2,3]}'
    out:
      success:
        - content: '{"a":[1,2]}'

  - name: removes several elements
    differs: NiFi removes only the last of them
    properties:
      ends: '/a[0, 2]'
    in:
      content: '{"a":[1,2,3]}'
    out:
      success:
        - content: '{"a":[2]}'

  - name: removes elements by a predicate
    differs: NiFi removes only the last of them
    properties:
      small: '/a[*][. < 3]'
    in:
      content: '{"a":[1,2,3]}'
    out:
      success:
        - content: '{"a":[3]}'

  - name: empties an array
    properties:
      all: '/a[*]'
    in:
      content: '{"a":[1,2],"b":1}'
    out:
      success:
        - content: '{"a":[],"b":1}'

  - name: removes a field from only some records
    differs: NiFi drops the column from every record
    properties:
      Record Reader: csv
      Record Writer: table
      x: "/b[. = 'x']"
    in:
      content: "a,b\n1,x\n2,y\n"
    out:
      success:
        - content: "a,b\n1,\n2,y\n"

  - name: refuses the root
    properties:
      root: '/'
    invalid: whole record

  - name: refuses the root from an attribute
    properties:
      root: '${path}'
    in:
      content: '{"a":1}'
      attributes: {path: /}
    out:
      failure:
        - content: '{"a":1}'
    varies: [record.error.message]

  - name: needs a property
    invalid: at least one
