anchors:
  - &long {Schema Access Strategy: schema-text-property, Schema Text: '{"type":"record","name":"r","fields":[{"name":"n","type":["null","long"]},{"name":"s","type":["null","string"]}]}'}
  - &page '{"total":2,"data":{"items":[{"id":1},{"id":2}]},"next":null}'
processor: ConvertRecord
properties: {Record Reader: in, Record Writer: out}
varies: [record.error.message]
services:
  in: {type: JsonTreeReader}
  out: {type: JsonRecordSetWriter, properties: {Serialized JSON Input Handling: DISABLED}}

tests:
  - name: reads arrays, lines and a mix
    in: ["\uFEFF[{\"a\":1},\r\n{\"a\":2}]", "{\"a\":1}\n\n{\"a\":2}\n", '[[{"a":1}]] {"a":2}']
    out:
      success: {content: '[{"a":1},{"a":2}]', count: 3}

  - name: infers NiFi's types
    services:
      in: {type: JsonTreeReader, properties: {Date Format: yyyy-MM-dd}}
      out: {type: JsonRecordSetWriter, properties: {Schema Write Strategy: full-schema-attribute, Date Format: dd.MM.yyyy}}
    in: '{"i":1,"l":3000000000,"d":1.0,"s":"7","on":"2024-05-06","z":null,"a":[true]}'
    out:
      success: '[{"i":1,"l":3000000000,"d":1.0,"s":"7","on":"06.05.2024","z":null,"a":[true]}]'

  - name: applies a schema
    services:
      in: {type: JsonTreeReader, properties: *long}
    in: '{"s":12,"x":[{}],"n":"5"} {"s":{"k": [1]}}'
    out:
      success: '[{"n":5,"s":"12"},{"n":null,"s":"{\"k\":[1]}"}]'

  - name: copies a record without the fields that its schema lacks
    services:
      in: {type: JsonTreeReader, properties: *long}
      out: {type: JsonRecordSetWriter}
    in: '{"s":"a","x":[{}],"n":5} {"s":"b"}'
    out:
      success: '[{"s":"a","n":5},{"s":"b"}]'

  - name: does not copy a record that its schema changed
    differs: NiFi copies the string, although the schema says long.
    services:
      in: {type: JsonTreeReader, properties: *long}
      out: {type: JsonRecordSetWriter}
    in: '{"n":"5"}'
    out:
      success: '[{"n":5,"s":null}]'

  - name: does not narrow
    differs: NiFi cuts the fraction off, and wraps the large number.
    services:
      in: {type: JsonTreeReader, properties: *long}
    in: ['{"n":7.9}', '{"n":123456789012345678901}']
    out:
      failure: ['{"n":7.9}', '{"n":123456789012345678901}']

  - name: keeps every digit
    differs: NiFi rounds to a double.
    in: '{"n":123456789012345678.91,"big":123456789012345678901}'
    out:
      success: '[{"n":123456789012345678.91,"big":123456789012345678901}]'

  - name: fails what is not JSON
    in: ['[{"a":1},{"a":', '[{"a":1}', '{"a":1} x', '{"a":NaN}', '{"a":1,}', '{"a":1} // c']
    out:
      failure: ['[{"a":1},{"a":', '[{"a":1}', '{"a":1} x', '{"a":NaN}', '{"a":1,}', '{"a":1} // c']

  - name: fails what would be lost
    differs: NiFi keeps the last of two values, and drops the records after a value that is no object.
    in: ['{"a":1,"a":2}', '[1,{"a":1}]']
    out:
      failure: ['{"a":1,"a":2}', '[1,{"a":1}]']

  - name: is lenient
    services:
      in: {type: JsonTreeReader, properties: {Parsing Strategy: LENIENT}}
    in: |
      # a comment
      [{a: +007, /* b */ 'it\'s': 'say "hi"', "l": [1,,2,], "t": "a	b",}, // c
      ]
    out:
      success: '[{"a":7,"it''s":"say \"hi\"","l":[1,null,2],"t":"a\tb"}]'

  - name: limits strings
    services:
      in: {type: JsonTreeReader, properties: {Max String Length: 3 B}}
    in: ['{"a":"abc"}', '{"a":"abcd"}']
    out:
      success: '[{"a":"abc"}]'
      failure: '{"a":"abcd"}'

  - name: starts at a nested field
    services:
      in: {type: JsonTreeReader, properties: {Starting Field Strategy: NESTED_FIELD, Starting Field Name: items}}
    in: [*page, '{"items":{"id":3},"x":{"id":4}}', '{"g":[{"items":[{"id":1}]},{"items":[{"id":2}]}]}', '{"items":[]}']
    out:
      success: ['[{"id":1},{"id":2}]', '[{"id":3}]', '[{"id":1},{"id":2}]', '[]']

  - name: fails content without the starting field
    differs: NiFi gives no records.
    services:
      in: {type: JsonTreeReader, properties: {Starting Field Strategy: NESTED_FIELD, Starting Field Name: itmes}}
    in: *page
    out:
      failure: *page

  - name: finds the records' schema in that of the whole
    services:
      in:
        type: JsonTreeReader
        properties:
          Starting Field Strategy: NESTED_FIELD
          Starting Field Name: items
          Schema Application Strategy: WHOLE_JSON
          Schema Access Strategy: schema-text-property
          Schema Text: |
            {"type":"record","name":"page","fields":[{"name":"data","type":{"type":"record","name":"data","fields":[
             {"name":"items","type":{"type":"array","items":{"type":"record","name":"item","fields":[{"name":"id","type":"string"}]}}}]}}]}
    in: *page
    out:
      success: '[{"id":"1"},{"id":"2"}]'
