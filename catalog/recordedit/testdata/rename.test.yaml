processor: RenameRecordField
services:
  json: {type: JsonTreeReader}
  csv: {type: CSVReader}
  lines: {type: JsonRecordSetWriter, properties: {Output Grouping: output-oneline}}
  table: {type: CSVRecordSetWriter}
properties: {Record Reader: json, Record Writer: lines}

tests:
  - name: renames a column
    properties:
      Record Reader: csv
      Record Writer: table
      '/b': '${to}'
      '/absent': 'x'
    in:
      content: "a,b,c\n1,2,3\n4,5,6\n"
      attributes: {to: beta}
    out:
      success:
        - content: "a,beta,c\n1,2,3\n4,5,6\n"

  - name: renames at any depth
    properties:
      '//*': '${field.name:toUpper()}'
    in:
      content: '{"a":1,"b":{"c":2},"d":[{"e":3}]}'
    out:
      success:
        - content: '{"A":1,"B":{"C":2},"D":[{"E":3}]}'

  - name: renames in each element
    properties:
      '/items[*]/n': 'qty'
    in:
      content: '{"items":[{"n":1},{"n":2}]}'
    out:
      success:
        - content: '{"items":[{"qty":1},{"qty":2}]}'

  - name: renames a field that is null in the first record
    differs: NiFi keeps the old name, and drops the later values
    properties:
      Record Reader: csv
      Record Writer: table
      '/*': 'x_${field.name}'
    in:
      content: "a,b\n1,\n2,3\n"
    out:
      success:
        - content: "x_a,x_b\n1,\n2,3\n"

  - name: renames by value
    differs: NiFi drops the names that the first record lacks
    properties:
      Record Reader: csv
      Record Writer: table
      '/v': '${field.value}'
    in:
      content: "id,v\n1,a\n2,b\n"
    out:
      success:
        - content: "id,a,b\n1,a,\n2,,b\n"

  - name: passes over a name that is right already
    differs: NiFi fails
    properties:
      '/*': '${field.name:toLower()}'
    in:
      content: '{"a":1,"B":2}'
    out:
      success:
        - content: '{"a":1,"b":2}'

  - name: refuses a name that is taken
    properties:
      '/a': 'b'
    in:
      content: '{"a":1,"b":2}'
    out:
      failure:
        - content: '{"a":1,"b":2}'
    varies: [record.error.message]

  - name: refuses an empty name
    differs: NiFi gives the field an empty name
    properties:
      '/a': '${unset}'
    in:
      content: '{"a":1}'
    out:
      failure:
        - content: '{"a":1}'
          attributes: {failure.reason: {matches: '.*its new name is empty.*'}}

  - name: needs a property
    invalid: at least one
