processor: ExecuteSQL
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
properties: {Database Connection Pooling Service: db}
varies: [content, executesql.query.duration, executesql.query.executiontime, executesql.query.fetchtime]
files:
  1.sql: |
    CREATE TABLE items (id INTEGER PRIMARY KEY, name VARCHAR(20));
    INSERT INTO items VALUES (1, 'one'), (2, 'two'), (3, NULL);

tests:
  - name: writes Avro
    in: SELECT * FROM items
    out:
      success:
        matches: 'Obj.*any.data.*one.*two.*'
        attributes: {executesql.row.count: "3", mime.type: application/avro-binary, record.count: null}

  - name: normalizes names, and compresses
    properties: {Normalize Table and Column Names: true, Compression Format: DEFLATE}
    in: SELECT name AS "1st name" FROM items
    out:
      success: {matches: 'Obj.*(deflate.*"_1st_name"|"_1st_name".*deflate).*'}

  - name: empties the input of a statement that has no result
    files: {left.query: SELECT COUNT(*) FROM items}
    in: DELETE FROM items WHERE id = 1
    out:
      success: {matches: 'Obj.*NiFi_ExecuteSQL_Record.*', attributes: {executesql.row.count: "0"}}
    filesAfter: {left.rows: "2\n"}

  - name: or keeps it
    properties: {Content Output Strategy: ORIGINAL}
    in: DELETE FROM items
    out:
      success: {content: DELETE FROM items, attributes: {executesql.row.count: null}}
