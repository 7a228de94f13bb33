processor: ExtractRecordSchema
properties: {Record Reader: json}
services:
  json: {type: JsonTreeReader}

tests:
  - name: infers a schema
    in: '[{"id":1,"tags":["a"]},{"id":2,"at":{"city":"x"}}]'
    out:
      success:
        content: '[{"id":1,"tags":["a"]},{"id":2,"at":{"city":"x"}}]'
        attributes:
          avro.schema: {matches: '\{"type":"record","name":"nifiRecord".*"id".*"int".*"tags".*"array".*"at".*"city".*'}

  - name: puts a given schema on one line
    services:
      json:
        type: JsonTreeReader
        properties:
          Schema Access Strategy: schema-text-property
          Schema Text: |
            { "name": "r", "type": "record", "doc": "Rows.",
              "fields": [ {"name": "n", "type": "long", "default": 1} ] }
    in: {content: "{}", count: 2}
    out:
      success:
        count: 2
        attributes:
          avro.schema: '{"type":"record","name":"r","doc":"Rows.","fields":[{"name":"n","type":"long","default":1}]}'

  - name: fails content that has none
    in: '{"a":'
    varies: [record.error.message]
    out: {failure: {attributes: {record.error.message: {matches: ".+"}, avro.schema: null}}}
