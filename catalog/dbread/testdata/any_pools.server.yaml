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
  hikari:
    type: HikariCPConnectionPool
    properties:
      Database Connection URL: $JDBC_PREFIX$SERVER_PLACE
      Database Driver Class Name: $JDBC_CLASS
      Database Driver Locations: $JDBC_JAR
      Database User: runnel
      Password: runnel-test-4711
      Validation Query: SELECT 1
      Minimum Idle Connections: 1
      Max Wait Time: 10 sec
  either: {type: DBCPConnectionPoolLookup, properties: {first: db, second: hikari}}
properties: {Database Connection Pooling Service: either, Record Writer: json, SQL Query: SELECT name FROM items WHERE id = 1}
varies: [executesql.query.duration, executesql.query.executiontime, executesql.query.fetchtime, executesql.error.message]
files:
  1.sql: |
    CREATE TABLE items (id INTEGER PRIMARY KEY, name VARCHAR(20));
    INSERT INTO items VALUES (1, 'one'), (2, 'two'), (3, NULL);

tests:
  - name: takes the pool that a FlowFile names
    in:
      - {content: "", attributes: {database.name: first}}
      - {content: "", attributes: {database.name: second}}
      - {content: "", attributes: {database.name: third}}
      - no name
    out:
      success: {count: 2, content: '[{"name":"one"}]'}
      failure: [{attributes: {database.name: third}}, no name]
