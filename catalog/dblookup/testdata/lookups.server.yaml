services:
  Pool:
    type: DBCPConnectionPool
    properties:
      Database Connection URL: $JDBC_PREFIX$SERVER_PLACE
      Database Driver Class Name: $JDBC_CLASS
      Database Driver Locations: $JDBC_JAR
      Database User: runnel
      Password: runnel-test-4711
  Reader: {type: JsonTreeReader}
  Writer: {type: JsonRecordSetWriter}
files:
  towns.sql: |
    CREATE TABLE towns (id INTEGER PRIMARY KEY, code TEXT, name TEXT, people BIGINT DEFAULT 0, big BOOLEAN);
    INSERT INTO towns VALUES (1, 'ulm', 'Ulm', 130000, false), (2, 'gnt', NULL, 270000, true)

tests:
  - name: finds a record
    processor: LookupRecord
    services:
      Towns:
        type: DatabaseRecordLookupService
        properties: {Database Connection Pooling Service: Pool, Table Name: towns, Lookup Key Column: id, Lookup Value Columns: "name, people", Cache Size: "10"}
    properties: {Record Reader: Reader, Record Writer: Writer, Lookup Service: Towns, Result RecordPath: /town, key: /id, Routing Strategy: route-to-matched-unmatched}
    in: '[{"id":1},{"id":3},{"id":2},{"id":1}]'
    out:
      matched: '[{"id":1,"town":{"name":"Ulm","people":130000}},{"id":2,"town":{"name":null,"people":270000}},{"id":1,"town":{"name":"Ulm","people":130000}}]'
      unmatched: '[{"id":3,"town":null}]'

  - name: finds a value
    processor: LookupAttribute
    services:
      Towns:
        type: SimpleDatabaseLookupService
        properties: {Database Connection Pooling Service: Pool, Table Name: "${table}", Lookup Key Column: code, Lookup Value Column: name}
    properties: {Lookup Service: Towns, town: "${code}", Include Empty Values: "false"}
    in:
      - attributes: {table: towns, code: ulm}
      - attributes: {table: towns, code: gnt}
    out:
      matched: {attributes: {town: Ulm}}
      unmatched: {attributes: {code: gnt}}

  - name: reads by a table's schema
    processor: ConvertRecord
    services:
      Tables:
        type: DatabaseTableSchemaRegistry
        properties: {Database Connection Pooling Service: Pool, Schema Name: public}
      Reader:
        type: JsonTreeReader
        properties: {Schema Access Strategy: schema-name, Schema Registry: Tables, Schema Name: towns}
    properties: {Record Reader: Reader, Record Writer: Writer}
    in: '{"id":7,"code":"12","name":null,"people":5,"big":true,"other":1}'
    out:
      success: '[{"id":7,"code":"12","name":null,"people":5,"big":true}]'
