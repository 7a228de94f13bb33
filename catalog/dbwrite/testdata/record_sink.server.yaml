processor: PutRecord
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
  Sink:
    type: DatabaseRecordSink
    properties: {Database Connection Pooling Service: Pool, Table Name: people}
properties: {Record Reader: Reader, Record Destination Service: Sink}
files:
  people.sql: CREATE TABLE people (id INTEGER PRIMARY KEY, first_name TEXT)
  people.query: SELECT * FROM people ORDER BY id

tests:
  - name: inserts a set
    in: '[{"id":1,"firstName":"Ann","other":1},{"id":2}]'
    out: {success: {}}
    filesAfter:
      people.rows: "1|Ann\n2|NULL\n"

  - name: inserts none of a set that is refused
    differs: NiFi keeps the FlowFile queued, and tries it for ever.
    in: '[{"id":1},{"id":1}]'
    out: {failure: {}}
    filesAfter: {people.rows: ""}
