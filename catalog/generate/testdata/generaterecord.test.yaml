processor: GenerateRecord
services:
  json: {type: JsonRecordSetWriter, properties: {Output Grouping: output-oneline}}
properties: {Record Writer: json, Number of Records: "1"}

tests:
  - name: makes the number of records asked for
    varies: [content]
    properties: {Number of Records: "700", n: Number.Integer}
    out:
      success: {matches: '(\{"n":-?\d+\}\n?)+', attributes: {record.count: "700", mime.type: application/json}}

  - name: makes values of a kind
    varies: [content]
    properties: {hash: Crypto.SHA-256}
    out:
      success: {matches: '\{"hash":"[0-9a-f]{64}"\}'}

  - name: makes nulls
    properties: {Null Value Percentage: "100", name: Name.fullName}
    out:
      success: '{"name":null}'

  - name: follows a schema, whose required fields are never null
    differs: NiFi cannot make a boolean.
    properties:
      Null Value Percentage: "100"
      Schema Text: |
        {"type": "record", "name": "r", "fields": [
          {"name": "on", "type": "boolean"},
          {"name": "note", "type": ["null", "string"]},
          {"name": "size", "type": {"type": "enum", "name": "size", "symbols": ["S", "M"]}}]}
    out:
      success: {matches: '\{"on":(true|false),"note":null,"size":"[SM]"\}'}

  - name: has ready schemas
    varies: [content]
    properties: {Predefined Schema: PERSON}
    out:
      success: {matches: '\{"identifier":"[-0-9a-f]{36}","givenName":".+,"age":\d+,"active":\w+,"address":\{"streetAddress":.+\}\}'}

  - name: needs a schema
    invalid: Schema Text

  - name: takes only one schema
    properties: {Predefined Schema: PERSON, n: Number.Integer}
    invalid: Schema Text
