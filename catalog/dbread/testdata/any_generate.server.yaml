processor: GenerateTableFetch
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
properties: {Database Connection Pooling Service: db, Table Name: '${table}', Partition Size: 2}
varies: [generatetablefetch.sql.error]
files:
  1.sql: |
    CREATE TABLE items (id INTEGER PRIMARY KEY, name VARCHAR(20));
    INSERT INTO items VALUES (1, 'one'), (2, 'two'), (3, NULL);
in: &table {content: "", attributes: {table: items}}

tests:
  - name: pages by ranges of the tracked column
    differs: NiFi pages by offset, which loses rows if the table changes before the queries run.
    properties: {Maximum-value Columns: id}
    out:
      success:
        - {content: SELECT * FROM items WHERE id <= 2 ORDER BY id, attributes: {fragment.count: "2", generatetablefetch.whereClause: id <= 2}}
        - {content: SELECT * FROM items WHERE id > 2 AND id <= 3 ORDER BY id, attributes: {generatetablefetch.offset: "0"}}
    then:
      - in: *table
      - files: {2.sql: "INSERT INTO items VALUES (7, 'seven')"}
        in: *table
        out:
          success: SELECT * FROM items WHERE id > 3 AND id <= 7 ORDER BY id

  - name: pages by offset when no column is tracked
    properties: {Custom ORDER BY Column: id, Columns to Return: "id, name"}
    out:
      success:
        - SELECT id, name FROM items WHERE 1=1 ORDER BY id LIMIT 2
        - content: SELECT id, name FROM items WHERE 1=1 ORDER BY id LIMIT 2 OFFSET 2
          attributes: {generatetablefetch.limit: "2", generatetablefetch.offset: "2", generatetablefetch.tableName: items, fragment.index: "1"}

  - name: writes another database's SQL
    properties: {Custom ORDER BY Column: id, Database Type: MS SQL 2008, Partition Size: 3}
    out:
      success: SELECT * FROM (SELECT TOP 3 *, ROW_NUMBER() OVER(ORDER BY id asc) rnum FROM items WHERE 1=1 ORDER BY id) A WHERE rnum > 0 AND rnum <= 3

  - name: asks a dialect service
    differs: NiFi counts the rows with an empty WHERE, which fails.
    services:
      dialect: {type: StandardDatabaseDialectService}
    properties: {Custom ORDER BY Column: id, Database Type: Database Dialect Service, Database Dialect Service: dialect, Partition Size: 3}
    out:
      success: SELECT * FROM items WHERE 1=1 ORDER BY id LIMIT 3 OFFSET 0

  - name: partitions by value
    properties: {Column for Value Partitioning: id}
    out:
      success:
        - SELECT * FROM items WHERE 1=1 AND id >= 1 AND id < 3
        - SELECT * FROM items WHERE id <= 3 AND id >= 3

  - name: partitions new rows by value
    properties: {Column for Value Partitioning: id, Maximum-value Columns: id, initial.maxvalue.id: "1"}
    out:
      success: SELECT * FROM items WHERE id > 1 AND id <= 3 AND id >= 2 AND id < 4

  - name: writes one query for size 0
    properties: {Partition Size: 0, Maximum-value Columns: id, Additional WHERE Clause: id <> 2}
    out:
      success: SELECT * FROM items WHERE (id <> 2) AND id <= 3

  - name: can say that there is nothing
    properties: {Maximum-value Columns: id, initial.maxvalue.id: "3", Output Empty FlowFile on Zero Results: true}
    out:
      success: {content: "", attributes: {fragment.count: "0"}}

  - name: fails for a table that is not there
    in: {content: kept, attributes: {table: nowhere}}
    out:
      failure: {content: kept, attributes: {generatetablefetch.sql.error: {matches: ".*nowhere.*"}}}
