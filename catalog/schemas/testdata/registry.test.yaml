processor: ConvertRecord
properties: {Record Reader: reader, Record Writer: writer}
varies: [record.error.message]
anchors:
  - &user '{"type": "record", "name": "user", "fields": [{"name": "id", "type": "int"}]}'
services:
  registry: {type: AvroSchemaRegistry, properties: {people: *user}}
  reader: {type: AvroReader, properties: {Schema Access Strategy: schema-name, Schema Registry: registry}}
  writer: {type: AvroRecordSetWriter, properties: {Schema Write Strategy: full-schema-attribute}}
in: {content: "\x02\x04", attributes: {schema.name: people}}

tests:
  - name: finds a schema by name, and keeps its text as it was written
    out:
      success: {content: "\x02\x04", attributes: {record.count: "2", avro.schema: *user}}

  - name: fails an unknown name
    in: {content: "\x02", attributes: {schema.name: pets}}
    out: {failure: "\x02"}

  - name: writes the name that the registry has for the schema
    services:
      writer: {type: AvroRecordSetWriter, properties: {Schema Write Strategy: schema-name, Schema Access Strategy: schema-name, Schema Registry: registry, Schema Name: people}}
      reader: {type: AvroReader, properties: {Schema Access Strategy: schema-text-property, Schema Text: *user}}
    in: "\x02"
    out:
      success: {content: "\x02", attributes: {schema.name: people, schema.version: null}}

  - name: puts the schema in a cache
    services:
      cache: {type: VolatileSchemaCache}
      writer: {type: AvroRecordSetWriter, properties: {Schema Write Strategy: no-schema, Schema Cache: cache}}
    out:
      success: {attributes: {schema.cache.identifier: 7IfnQApK4IiYYx1/cwD6R+o1KlqkpxFW24+r0gEXu7w}}

  - name: refuses a name that Avro does not allow
    services:
      registry: {type: AvroSchemaRegistry, properties: {people: &spaced '{"type":"record","name":"r","fields":[{"name":"the id","type":"int"}]}'}}
    invalid: the id

  - name: takes that name without validation
    services:
      registry: {type: AvroSchemaRegistry, properties: {people: *spaced, Validation Strategy: NONE}}
    out: {success: "\x02\x04"}
    differs: NiFi's AvroReader parses the schema again, strictly.

  - name: needs a registry
    services:
      reader: {type: AvroReader, properties: {Schema Access Strategy: schema-name}}
    invalid: Schema Registry

  - name: takes a branch or a version, not both
    services:
      reader: {type: AvroReader, properties: {Schema Access Strategy: schema-name, Schema Registry: registry, Schema Branch: b, Schema Version: "1"}}
    invalid: Schema Branch
