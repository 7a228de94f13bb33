processor: ListDatabaseTables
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
properties: {Database Connection Pooling Service: db, Catalog: $SERVER_PLACE, Table Name Pattern: "ite%"}
files:
  1.sql: |
    CREATE TABLE items (id INTEGER PRIMARY KEY, name VARCHAR(20));
    INSERT INTO items VALUES (1, 'one'), (2, 'two'), (3, NULL);

tests:
  - name: lists each table once
    properties: {Include Count: true}
    files: {2.sql: CREATE VIEW item_view AS SELECT * FROM items; CREATE TABLE other (n INTEGER)}
    out:
      success: {attributes: {db.table.name: items, db.table.type: TABLE, db.table.count: "3"}}
    then:
      - files: {3.sql: CREATE TABLE items2 (n INTEGER)}
        out:
          success: {attributes: {db.table.name: items2, db.table.count: "0"}}

  - name: lists views as records
    properties: {Table Types: VIEW, Record Writer: json, Include Count: true}
    varies: [content, mime.type]
    files: {2.sql: CREATE VIEW item_view AS SELECT * FROM items}
    out:
      success: {matches: '\[\{"tableName":"item_view","catalog":.*"tableType":"VIEW",.*"rowCount":3\}\]', attributes: {record.count: "1"}}
