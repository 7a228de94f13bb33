processor: PutDatabaseRecord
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
properties:
  Record Reader: Reader
  Database Connection Pooling Service: Pool
  Database Type: PostgreSQL
  Table Name: people
  Statement Type: INSERT
files:
  people.sql: |
    CREATE TABLE people (id INTEGER PRIMARY KEY, first_name TEXT, born DATE, balance NUMERIC(10, 2), active BOOLEAN, photo BYTEA);
    INSERT INTO people (id, first_name) VALUES (1, 'Ann'), (2, NULL)
  people.query: SELECT id, first_name, born::text, balance, active, encode(photo, 'hex') FROM people ORDER BY id
varies: [putdatabaserecord.error]

anchors:
  - &unchanged
    people.rows: |
      1|Ann|NULL|NULL|NULL|NULL
      2|NULL|NULL|NULL|NULL|NULL

tests:
  - name: inserts
    properties: {Binary String Format: Base64}
    in: '[{"ID":3,"firstName":"Zoë","born":"1990-02-03","balance":"12.50","active":true,"photo":"AP8=","other":1},{"ID":4,"photo":"AA=="}]'
    out: {success: {}}
    counters: {INSERT updates performed: 2, Batches Executed: 1}
    filesAfter:
      people.rows: |
        1|Ann|NULL|NULL|NULL|NULL
        2|NULL|NULL|NULL|NULL|NULL
        3|Zoë|1990-02-03|12.50|true|00ff
        4|NULL|NULL|NULL|NULL|00

  - name: upserts in batches
    properties: {Statement Type: UPSERT, Maximum Batch Size: "2"}
    in: '[{"id":1,"balance":1},{"id":3,"balance":3},{"id":3,"balance":4}]'
    out: {success: {}}
    counters: {UPSERT updates performed: 3, Batches Executed: 2}
    filesAfter:
      people.rows: |
        1|Ann|NULL|1.00|NULL|NULL
        2|NULL|NULL|NULL|NULL|NULL
        3|NULL|NULL|4.00|NULL|NULL

  - name: ignores a key that is there
    properties: {Statement Type: INSERT_IGNORE}
    in: '{"id":1,"first_name":"Other"}'
    out: {success: {}}
    filesAfter: *unchanged

  - name: deletes where null equals null
    properties: {Statement Type: Use statement.type Attribute}
    in: {content: '[{"id":1,"first_name":"Other"},{"id":2,"first_name":null}]', attributes: {statement.type: DELETE}}
    out: {success: {}}
    filesAfter:
      people.rows: "1|Ann|NULL|NULL|NULL|NULL\n"

  - name: follows change events
    properties: {Statement Type: Use Record Path, Statement Type Record Path: /op, Data Record Path: /after, Delete Keys: id}
    in: '[{"op":"u","after":{"id":1,"first_name":"Anne"}},{"op":"d","after":{"id":2}},{"op":"c","after":{"id":2,"first_name":"Bo"}}]'
    out: {success: {}}
    filesAfter:
      people.rows: |
        1|Anne|NULL|NULL|NULL|NULL
        2|Bo|NULL|NULL|NULL|NULL

  - name: runs the SQL of a field between two scripts
    properties:
      Statement Type: Use statement.type Attribute
      Field Containing SQL: sql
      Pre-Processing SQL: DELETE FROM people WHERE id = 1; DELETE FROM people WHERE id = 2
      Post-Processing SQL: UPDATE people SET first_name = 'a\;b'
    in: {content: '[{"sql":"INSERT INTO people (id) VALUES (1)"},{"sql":"UPDATE people SET active = false"}]', attributes: {statement.type: SQL}}
    out: {success: {}}
    filesAfter:
      people.rows: "1|a;b|NULL|NULL|false|NULL\n"

  - name: fails without a required column
    in: '{"first_name":"Cy"}'
    out:
      failure: {attributes: {putdatabaserecord.error: {matches: ".*equired column .id.*"}}, penalized: false}
    filesAfter: *unchanged

  - name: fails for a table that is not there
    properties: {Table Name: nobody}
    in: '{"id":3}'
    out: {failure: {}}
    filesAfter: *unchanged

  - name: fails while the database refuses the password
    services:
      Pool:
        type: DBCPConnectionPool
        properties:
          Database Connection URL: $JDBC_PREFIX$SERVER_PLACE
          Database Driver Class Name: $JDBC_CLASS
          Database Driver Locations: $JDBC_JAR
          Database User: runnel
          Password: not-the-password
    in: '{"id":3}'
    out: {failure: {penalized: false}}
    filesAfter: *unchanged

  - name: counts no row that was rolled back
    differs: NiFi's counters include them.
    in: '[{"id":3},{"id":1}]'
    out: {failure: {}}
    filesAfter: *unchanged

  - name: refuses a fraction for a whole number
    differs: NiFi stores 7.
    in: '{"id":7.9}'
    out: {failure: {}}
    filesAfter: *unchanged
