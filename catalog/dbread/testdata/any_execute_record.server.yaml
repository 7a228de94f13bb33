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
files:
  1.sql: |
    CREATE TABLE items (id INTEGER PRIMARY KEY, name VARCHAR(20));
    INSERT INTO items VALUES (1, 'one'), (2, 'two'), (3, NULL);

tests:
  - name: runs the content
    in: {content: SELECT * FROM items ORDER BY id, attributes: {kept: "yes"}}
    out:
      success:
        content: '[{"id":1,"name":"one"},{"id":2,"name":"two"},{"id":3,"name":null}]'
        attributes: {kept: "yes", executesql.row.count: "3", record.count: "3", executesql.resultset.index: "0", mime.type: application/json, fragment.index: null}
    counters: {Records Written: 3}

  - name: binds attributes before properties, and passes over quoted marks
    properties:
      SQL Query: SELECT id FROM items WHERE (name = ? OR id = ?) AND name <> '?' /* ? */ ORDER BY id
      sql.args.1.type: "12"
      sql.args.1.value: one
      sql.args.2.type: "4"
      sql.args.2.value: "2"
    in:
      - content: ""
      - {content: "", attributes: {sql.args.1.value: "' OR ''='"}}
    out:
      success: ['[{"id":1},{"id":2}]', '[{"id":2}]']

  - name: cuts a result into numbered pieces
    properties: {Max Rows Per FlowFile: 2}
    in: SELECT id FROM items ORDER BY id
    out:
      success:
        - {content: '[{"id":1},{"id":2}]', attributes: {fragment.index: "0", fragment.count: "2"}}
        - {content: '[{"id":3}]', attributes: {fragment.index: "1", fragment.count: "2"}}

  - name: makes no empty last piece, and no count in batches
    properties: {Max Rows Per FlowFile: 1, Output Batch Size: 2}
    in: SELECT id FROM items ORDER BY id
    out:
      success:
        - {content: '[{"id":1}]', attributes: {fragment.count: null}}
        - '[{"id":2}]'
        - {content: '[{"id":3}]', attributes: {fragment.index: "2"}}

  - name: gives an empty result a FlowFile
    in: SELECT id FROM items WHERE id > 9
    out:
      success: {content: "[]", attributes: {executesql.row.count: "0"}}

  - name: runs statements before and after
    properties:
      SQL Pre-Query: INSERT INTO items VALUES (4, 'a\;b'); DELETE FROM items WHERE id < 3
      SQL Post-Query: DELETE FROM items WHERE id = 3
    files: {left.query: SELECT id FROM items}
    in: SELECT name FROM items ORDER BY id
    out:
      success: '[{"name":null},{"name":"a;b"}]'
    filesAfter: {left.rows: "4\n"}

  - name: undoes a transaction whose post-query fails
    properties: {Set Auto Commit: false, SQL Pre-Query: DELETE FROM items, SQL Post-Query: DELETE FROM nowhere}
    files: {left.query: SELECT COUNT(*) FROM items}
    in: SELECT id FROM items
    out:
      failure: SELECT id FROM items
    filesAfter: {left.rows: "3\n"}

  - name: fails with the server's reason
    in: SELECT * FROM nowhere
    out:
      failure: {content: SELECT * FROM nowhere, penalized: true, attributes: {executesql.error.message: {matches: ".*nowhere.*"}}}

  - name: fails a value that is not of its type
    in: {content: "SELECT * FROM items WHERE id = ?", attributes: {sql.args.1.type: "4", sql.args.1.value: "1.5"}}
    out:
      failure: {attributes: {executesql.error.message: {matches: ".*sql.args.1.value.*"}}}
