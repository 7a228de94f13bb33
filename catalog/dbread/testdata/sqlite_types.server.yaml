processor: ExecuteSQLRecord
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
properties: {Database Connection Pooling Service: db, Record Writer: json}
varies: [executesql.query.duration, executesql.query.executiontime, executesql.query.fetchtime, executesql.error.message]

tests:
  - name: keeps each value as it is stored
    differs: NiFi takes a column's type from its first row.
    files:
      1.sql: |
        CREATE TABLE t (n INTEGER, flag BOOLEAN, price DECIMAL(9,2), at DATETIME, loose);
        INSERT INTO t VALUES (1, 1, 2, '2024-03-10T02:30:00', 1), (9007199254740993, 0, 19.99, NULL, 'text');
    in: SELECT * FROM t
    out:
      success: '[{"n":1,"flag":true,"price":"2","at":"2024-03-10T02:30:00","loose":1},{"n":9007199254740993,"flag":false,"price":"19.99","at":null,"loose":"text"}]'

  - name: opens no other file
    differs: NiFi's driver attaches any file.
    in: ["ATTACH '$TEST_DIR/other' AS other", "VACUUM INTO '$TEST_DIR/copy'"]
    out:
      failure: {count: 2, attributes: {executesql.error.message: {matches: ".*attached.*"}}}
    filesAfter: {}
