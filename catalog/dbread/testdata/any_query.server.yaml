processor: QueryDatabaseTable
services:
  db:
    type: DBCPConnectionPool
    properties:
      Database Connection URL: $JDBC_PREFIX$SERVER_PLACE
      Database Driver Class Name: $JDBC_CLASS
      Database Driver Locations: $JDBC_JAR
      Database User: runnel
      Password: runnel-test-4711
      Max Wait Time: 10 sec
  json: {type: JsonRecordSetWriter}
properties: {Database Connection Pooling Service: db, Table Name: items, Maximum-value Columns: id}
varies: [content]
files:
  1.sql: |
    CREATE TABLE items (id INTEGER PRIMARY KEY, name VARCHAR(20));
    INSERT INTO items VALUES (1, 'one'), (2, 'two'), (3, NULL);

tests:
  - name: writes Avro, in a transaction
    properties: {Transaction Isolation Level: "8"}
    out:
      success:
        matches: 'Obj.*"items".*one.*two.*'
        attributes: {querydbtable.row.count: "3", maxvalue.id: "3", mime.type: application/avro-binary}
    then:
      - files: {2.sql: "INSERT INTO items VALUES (4, 'four')"}
        out:
          success: {matches: 'Obj.*four.*', attributes: {querydbtable.row.count: "1"}}
