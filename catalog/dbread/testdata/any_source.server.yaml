files:
  1.sql: |
    CREATE TABLE items (id INTEGER PRIMARY KEY, name VARCHAR(20));
    INSERT INTO items VALUES (1, 'one'), (2, 'two'), (3, NULL);
anchors:
  - &services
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

tests:
  - name: runs on its own, and marks rows once they are stored
    differs: NiFi marks the rows before their FlowFiles are safe, and reads on for ever.
    flow:
      services: *services
      processors:
        Read:
          type: ExecuteSQLRecord
          properties:
            Database Connection Pooling Service: db
            Record Writer: json
            SQL Query: SELECT id FROM items ORDER BY id
            SQL Post-Query: DELETE FROM items
            Set Auto Commit: false
            Max Rows Per FlowFile: 2
            Output Batch Size: 1
          terminate: [success, failure]
    allow: [Read]
    files: {left.query: SELECT COUNT(*) FROM items}
    out:
      Read/success: ['[{"id":1},{"id":2}]', '[{"id":3}]']
    filesAfter: {left.rows: "0\n"}

  - name: goes on with its result after back pressure
    flow:
      defaultBackPressureCount: 2
      services: *services
      processors:
        Read:
          type: QueryDatabaseTableRecord
          properties:
            Database Connection Pooling Service: db
            Record Writer: json
            Table Name: items a, items b, items c, items d
            Columns to Return: a.id
            Max Rows Per FlowFile: 1
            Output Batch Size: 1
          schedule: 1 hour
          to: Pass
        Pass: {type: UpdateAttribute, terminate: success}
    allow: [Read]
    ordered: false
    out:
      Pass/success: [{content: '[{"id":1}]', count: 27}, {content: '[{"id":2}]', count: 27}, {content: '[{"id":3}]', count: 27}]

  - name: keeps an input queued while the database is down, if failure would drop it
    differs: NiFi drops it.
    flow:
      services:
        db: {type: DBCPConnectionPool, properties: {Database Connection URL: "jdbc:postgresql://127.0.0.1:$TEST_PORT/none"}}
      processors:
        Read: {type: ExecuteSQL, properties: {Database Connection Pooling Service: db}, terminate: [success, failure]}
    allow: [Read]
    in: {to: Read, content: SELECT 1}
    queued: 1
