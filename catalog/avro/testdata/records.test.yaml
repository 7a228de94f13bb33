# Bare Avro is compared, since a container file has a random marker.
processor: ConvertRecord
properties: {Record Reader: reader, Record Writer: writer}
varies: [record.error.message]
anchors:
  - &given {type: AvroReader, properties: {Schema Access Strategy: schema-text-property}}
  - &converting {type: AvroRecordSetWriter, properties: {Schema Write Strategy: no-schema, Schema Access Strategy: schema-text-property, Schema Text: "${to}"}}
  - &user '{"type":"record","name":"user","namespace":"shop","fields":[{"name":"id","type":"int"},{"name":"name","type":["null","string"]}]}'
  - &users "\x02\x02\x06Ann\x04\0\x06\x02\x04Cy"
services:
  reader: {type: AvroReader}
  writer: {type: AvroRecordSetWriter, properties: {Schema Write Strategy: full-schema-attribute}}

tests:
  - name: reads a container file
    in: {file: users.avro}
    out:
      success: {content: *users, attributes: {record.count: "3", mime.type: application/avro-binary, avro.schema: *user}}

  - name: reads a container file that has the given schema
    services: {reader: *given}
    in: {file: users.avro, attributes: {avro.schema: *user}}
    out: {success: {content: *users}}

  - name: fails a container file that has another
    services: {reader: *given}
    in: {file: users.avro, attributes: {avro.schema: '{"type":"record","name":"r","fields":[{"name":"f","type":"int"}]}'}}
    out: {failure: {file: users.avro}}

  - name: spells a schema as NiFi does
    services: {reader: *given}
    in:
      content: "\0\0"
      attributes:
        avro.schema: >-
          {"name": "a.b.R", "x": [1, 2], "aliases": ["Old"], "doc": "d", "type": "record", /* comment */ "fields": [
          {"y": true, "aliases": ["k"], "order": "descending", "doc": "f", "name": "kind",
          "type": {"default": "A", "symbols": ["A"], "type": "enum", "name": "K", "namespace": "c"}},
          {"default": null, "name": "next", "type": [{"type": "null"}, "a.b.R", "c.K", {"logicalType": "date", "type": "int"}, {"size": 2, "type": "fixed", "name": "F"}]}]}
    out: {success: "\0\0"}

  - name: sets the schema's name
    services:
      writer: {type: AvroRecordSetWriter, properties: {Schema Write Strategy: schema-name}}
    in: {file: users.avro}
    out:
      success: {content: *users, attributes: {schema.name: user, avro.schema: null}}

  - name: writes in another schema, by alias and default
    services: {writer: *converting}
    in:
      file: users.avro
      attributes:
        to: '{"type":"record","name":"r","fields":[{"name":"unit","type":"string","default":"kg"},{"name":"key","type":"string","aliases":["id"]}]}'
    out: {success: "\x04kg\x021\x04kg\x022\x04kg\x023"}

  - name: fails a null where the schema has none
    services: {writer: *converting}
    in: {file: users.avro, attributes: {to: '{"type":"record","name":"r","fields":[{"name":"name","type":"string"}]}'}}
    out: {failure: {file: users.avro}}

  - name: keeps every digit of a decimal
    services: {reader: *given, writer: *converting}
    in:
      base64: EgCrVKmM6x8K0w==
      attributes:
        avro.schema: &decimal '{"type":"record","name":"r","fields":[{"name":"f","type":{"type":"bytes","logicalType":"decimal","precision":20,"scale":2}}]}'
        to: &text '{"type":"record","name":"r","fields":[{"name":"f","type":"string"}]}'
    out: {success: "*123456789012345678.91"}

  - name: does not round a decimal
    services: {reader: *given, writer: *converting}
    in: {content: "\x0a0.125", attributes: {avro.schema: *text, to: *decimal}}
    out: {failure: "\x0a0.125"}
    differs: NiFi rounds it to 0.13.

  - name: keeps microseconds
    services: {reader: *given}
    in: {content: "\x0e", attributes: {avro.schema: '{"type":"record","name":"r","fields":[{"name":"f","type":{"type":"long","logicalType":"timestamp-micros"}}]}'}}
    out: {success: "\x0e"}
    differs: NiFi keeps only milliseconds.

  - name: writes an inferred array that holds a null
    differs: NiFi infers items that cannot be null, and then fails.
    services: {reader: {type: JsonTreeReader}}
    in: '{"a": [1, null], "b": [[null], []], "c": [1]}'
    out:
      success:
        content: "\0\x04\0\x02\x02\0\0\x04\x02\x02\0\0\0\0\x02\x02\0"
        attributes:
          avro.schema: {matches: '.*"items":\["int","null"\].*"items":\["string","null"\].*"items":"int".*'}

  - name: keeps a null that has a default
    services: {reader: *given}
    in: {content: "\x02", attributes: {avro.schema: '{"type":"record","name":"r","fields":[{"name":"f","type":["int","null"],"default":5}]}'}}
    out: {success: "\x02"}
    differs: NiFi writes the default in its place.

  - name: fails a record that has fewer fields than the schema
    services: {reader: *given}
    in: {content: "\x02", attributes: {avro.schema: *user}}
    out: {failure: "\x02"}

  - name: fails a container file that is cut short
    in: {base64: T2JqAQQUYXZyby5jb2RlYwhudWxsFmF2cm8uc2NoZW1hggF7InR5cGUiOiJyZWNvcmQiLCJuYW1lIjoiciIsImZpZWxkcyI6W3sibmFtZSI6ImYiLCJ0eXBlIjoiaW50In1dfQAwMTIzNDU2Nzg5YWJjZGVmAgICMDEyMzQ1Njc4OWFiY2RlZgICBDAxMjM0NTY3ODlh}
    out: {failure: {}}
    differs: NiFi gives the records of the whole blocks.

  - name: fails when the schema's attribute is absent
    services: {reader: *given}
    in: "\x02"
    out: {failure: "\x02"}

  - name: compresses only a container file
    services:
      writer: {type: AvroRecordSetWriter, properties: {Schema Write Strategy: no-schema, Compression Format: SNAPPY}}
    invalid: Compression Format
