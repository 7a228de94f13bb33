processor: QueryDatabaseTableRecord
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
properties: {Database Connection Pooling Service: db, Record Writer: json, Table Name: items, Maximum-value Columns: id}
files:
  1.sql: |
    CREATE TABLE items (id INTEGER PRIMARY KEY, name VARCHAR(20));
    INSERT INTO items VALUES (1, 'one'), (2, 'two'), (3, NULL);

tests:
  - name: reads each row once
    out:
      success:
        content: '[{"id":1,"name":"one"},{"id":2,"name":"two"},{"id":3,"name":null}]'
        attributes: {tablename: items, querydbtable.row.count: "3", record.count: "3", maxvalue.id: "3"}
    then:
      - files: {2.sql: "INSERT INTO items VALUES (10, 'ten'); UPDATE items SET name = 'changed' WHERE id = 3"}
        out:
          success: {content: '[{"id":10,"name":"ten"}]', attributes: {maxvalue.id: "10"}}

  - name: starts from an initial value, with columns and a condition
    properties: {initial.maxvalue.id: "1", Columns to Return: id, Additional WHERE Clause: name = 'one' OR name = 'two'}
    out:
      success: '[{"id":2}]'

  - name: starts at the present maximum
    properties: {Initial Load Strategy: Start at Current Maximum Values}
    out: {}
    then:
      - files: {2.sql: "INSERT INTO items VALUES (4, 'four')"}
        out:
          success: '[{"id":4,"name":"four"}]'

  - name: reads a custom query in pieces
    properties: {Custom Query: SELECT id FROM items WHERE id <> 0, Table Name: picked, Max Rows Per FlowFile: 2}
    out:
      success:
        - {content: '[{"id":1},{"id":2}]', attributes: {fragment.index: "0", fragment.count: "2", maxvalue.id: "3"}}
        - {content: '[{"id":3}]', attributes: {fragment.index: "1"}}

  - name: sends batches without a count
    properties: {Columns to Return: id, Max Rows Per FlowFile: 2, Output Batch Size: 1}
    out:
      success:
        - {content: '[{"id":1},{"id":2}]', attributes: {fragment.count: null, maxvalue.id: null}}
        - '[{"id":3}]'

  - name: reads a row that commits late, once
    differs: NiFi never reads a row below the stored maximum.
    files: {2.sql: "INSERT INTO items VALUES (5, 'five')"}
    out:
      success: {attributes: {record.count: "4"}}
    then:
      - files: {3.sql: "INSERT INTO items VALUES (4, 'late'); UPDATE items SET name = 'changed' WHERE id = 5"}
        out:
          success: {content: '[{"id":4,"name":"late"}]', attributes: {maxvalue.id: "5"}}

  - name: reads a later row that equals the maximum, without a key
    differs: NiFi never reads a row that equals the stored maximum.
    properties: {Table Name: events, Maximum-value Columns: day}
    files: {2.sql: "CREATE TABLE events (day DATE, n INTEGER); INSERT INTO events VALUES ('2024-03-10', 1)"}
    out:
      success: '[{"day":"2024-03-10","n":1}]'
    then:
      - files: {3.sql: "INSERT INTO events VALUES ('2024-03-10', 1)"}
        out:
          success: '[{"day":"2024-03-10","n":1}]'
      - files: {4.sql: "UPDATE events SET n = 7; INSERT INTO events VALUES ('2024-03-11', 2)"}
        out:
          success: '[{"day":"2024-03-11","n":2}]'

  - name: loses no row where a run's fragments end among equal values
    differs: NiFi stores the highest value that it has read, and skips the rest.
    properties: {Table Name: ties, Maximum-value Columns: n, Columns to Return: n, Max Rows Per FlowFile: 1, Maximum Number of Fragments: 1}
    files: {2.sql: "CREATE TABLE ties (n INTEGER); INSERT INTO ties VALUES (2), (1), (1)"}
    out:
      success: ['[{"n":1}]', '[{"n":1}]', '[{"n":2}]']

  - name: quotes a maximum that is text
    differs: NiFi puts the text into its query as it is.
    properties: {Maximum-value Columns: name, Additional WHERE Clause: id > 3}
    files: {2.sql: "INSERT INTO items VALUES (4, 'o''brien')"}
    out:
      success: {attributes: {maxvalue.name: "o'brien"}}
    then:
      - files: {3.sql: "INSERT INTO items VALUES (5, 'smith')"}
        out:
          success: '[{"id":5,"name":"smith"}]'

  - name: needs a column to start at its maximum
    properties: {Initial Load Strategy: Start at Current Maximum Values, Maximum-value Columns: null}
    invalid: Maximum-value Columns
