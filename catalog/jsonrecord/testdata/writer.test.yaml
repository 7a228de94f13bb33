anchors:
  - &mixed |
    {"b": 1.50, "a": "é😀\u0041\/\n\u0001", "o": {"x": [1, 2], "y": {}}, "l": [{"k": null}, {}], "e": []}
    {"a": null, "t": true}
  - &numbers '{"d":12345678.9} {"d":1e7} {"d":0.0001} {"d":2} {"d":-1.25E-10}'
processor: ConvertRecord
properties: {Record Reader: in, Record Writer: out}
services:
  in: {type: JsonTreeReader}

tests:
  - name: copies unchanged records that have no null
    services:
      out: {type: JsonRecordSetWriter}
    in: ['{"b": 1.50, "a": "😀\u0041", "l": [{"k": 1}, {}]} {"t":true,"b":2} {"l":[{"j":1},{"k":null}]}', "[]"]
    out:
      success:
        - content: '[{"b":1.5,"a":"😀A","l":[{"k":1},{}]},{"t":true,"b":2},{"b":null,"a":null,"l":[{"j":1},{"k":null,"j":null}],"t":null}]'
          attributes: {record.count: "3", mime.type: application/json}
        - "[]"

  - name: writes every field when it does not copy
    services:
      out: {type: JsonRecordSetWriter, properties: {Serialized JSON Input Handling: DISABLED, Output Grouping: output-oneline}}
    in: *mixed
    out:
      success: |-
        {"b":1.5,"a":"é\uD83D\uDE00A/\n\u0001","o":{"x":[1,2],"y":{}},"l":[{"k":null},{"k":null}],"e":[],"t":null}
        {"b":null,"a":null,"o":null,"l":null,"e":null,"t":true}

  - name: pretty prints
    services:
      out: {type: JsonRecordSetWriter, properties: {Pretty Print JSON: "true", Suppress Null Values: suppress-missing}}
    in: [*mixed, "[]"]
    out:
      success:
        - |-
          [ {
            "b" : 1.5,
            "a" : "é\uD83D\uDE00A/\n\u0001",
            "o" : {
              "x" : [ 1, 2 ],
              "y" : { }
            },
            "l" : [ {
              "k" : null
            }, { } ],
            "e" : [ ]
          }, {
            "a" : null,
            "t" : true
          } ]
        - "[ ]"

  - name: suppresses nulls
    services:
      out: {type: JsonRecordSetWriter, properties: {Suppress Null Values: always-suppress, Serialized JSON Input Handling: DISABLED}}
    in: '{"a":null,"b":[null,1]}{"a":1}'
    out:
      success: '[{"b":[null,1]},{"a":1}]'

  - name: spells numbers out
    services:
      out: {type: JsonRecordSetWriter, properties: {Allow Scientific Notation: "false", Serialized JSON Input Handling: DISABLED}}
    in: *numbers
    out:
      success: '[{"d":12345678.9},{"d":10000000},{"d":0.00010},{"d":2.0},{"d":-0.000000000125}]'

  - name: allows exponents
    services:
      out: {type: JsonRecordSetWriter, properties: {Allow Scientific Notation: "true"}}
    in: *numbers
    out:
      success: '[{"d":1.23456789E7},{"d":1.0E7},{"d":1.0E-4},{"d":2},{"d":-1.25E-10}]'

  - name: writes in another schema
    services:
      out:
        type: JsonRecordSetWriter
        properties:
          Allow Scientific Notation: "true"
          Timestamp Format: "yyyy-MM-dd'T'HH"
          Schema Access Strategy: schema-text-property
          Schema Text: |
            {"type":"record","name":"r","fields":[{"name":"id","type":"string","aliases":["n"]},{"name":"c","type":"string","default":"EU"},
             {"name":"raw","type":"bytes"},{"name":"tiny","type":{"type":"bytes","logicalType":"decimal","precision":12,"scale":9}},
             {"name":"at","type":{"type":"long","logicalType":"timestamp-millis"}}]}
    in: '{"n":7,"raw":"é","tiny":"0.000000120","at":"2024-05-06T07","other":1}'
    out:
      success: '[{"id":"7","c":"EU","raw":[-61,-87],"tiny":1.20E-7,"at":"2024-05-06T07"}]'

  - name: follows a date format of digits
    differs: NiFi writes milliseconds when the formatted date looks like a number.
    services:
      in: {type: JsonTreeReader, properties: {Date Format: yyyy-MM-dd}}
      out: {type: JsonRecordSetWriter, properties: {Date Format: yyyyMMdd, Serialized JSON Input Handling: DISABLED}}
    in: '{"on":"2024-05-06"}'
    out:
      success: '[{"on":"20240506"}]'

  - name: compresses
    varies: [content]
    services:
      out: {type: JsonRecordSetWriter, properties: {Compression Format: gzip}}
    in: '{"a":1}'
    out:
      success: {attributes: {mime.type: application/gzip, record.count: "1"}}

  - name: refuses pretty lines
    services:
      out: {type: JsonRecordSetWriter, properties: {Pretty Print JSON: "true", Output Grouping: output-oneline}}
    invalid: Pretty Print JSON
