processor: ConvertRecord
properties: {Record Reader: reader, Record Writer: writer}
varies: [record.error.message]
services:
  registry: {type: ConfluentSchemaRegistry, properties: {Schema Registry URLs: $TEST_URL}}
  header in: {type: ConfluentEncodedSchemaReferenceReader}
  header out: {type: ConfluentEncodedSchemaReferenceWriter}
  reader: {type: AvroReader, properties: {Schema Access Strategy: schema-reference-reader, Schema Reference Reader: header in, Schema Registry: registry}}
  writer: {type: AvroRecordSetWriter, properties: {Schema Write Strategy: schema-reference-writer, Schema Reference Writer: header out}}
responses:
  - headers: {Content-Type: application/vnd.schemaregistry.v1+json}
    content: '{"subject": "users-value", "version": 2, "id": 258, "schema": "{\"type\":\"record\",\"name\":\"user\",\"fields\":[{\"name\":\"id\",\"type\":\"int\"}]}"}'

tests:
  - name: reads the header and writes it again
    differs: NiFi also asks for the subjects of the id, which the stub cannot list.
    in: {content: "\0\0\0\x01\x02\x0e", count: 2}
    out:
      success: {content: "\0\0\0\x01\x02\x0e", count: 2}

  - name: adds the header of a subject's latest schema
    services:
      reader: {type: AvroReader, properties: {Schema Access Strategy: schema-name, Schema Name: users-value, Schema Registry: registry}}
    in: "\x0e"
    requests: {method: GET, path: /subjects/users-value/versions/latest}
    out: {success: "\0\0\0\x01\x02\x0e"}

  - name: fails content that has no header
    in: ["\0\0", "\x01\0\0\x01\x02\x0e"]
    out: {failure: ["\0\0", "\x01\0\0\x01\x02\x0e"]}

  - name: fails a schema that has no id
    services:
      reader: {type: AvroReader, properties: {Schema Access Strategy: schema-text-property, Schema Text: '{"type": "record", "name": "user", "fields": [{"name": "id", "type": "int"}]}'}}
    in: "\x0e"
    out: {failure: "\x0e"}

  - name: fails an unknown id
    responses: {status: 404, content: '{"error_code": 40403, "message": "Schema not found"}'}
    in: "\0\0\0\0\x09\x0e"
    out: {failure: "\0\0\0\0\x09\x0e"}

  - name: keeps the FlowFile while the registry is down
    responses: {status: 503}
    in: "\0\0\0\x01\x02\x0e"
    queued: 1
    differs: NiFi sends it to failure.
