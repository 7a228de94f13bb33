processor: UpdateDatabaseTable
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
properties: {Record Reader: Reader, Database Connection Pooling Service: Pool, Database Type: PostgreSQL, Table Name: people}
files:
  columns.query: SELECT column_name, data_type, is_nullable FROM information_schema.columns WHERE table_name = 'people' ORDER BY ordinal_position

tests:
  - name: creates a table
    properties: {Create Table Strategy: Create If Not Exists, Primary Key Fields: id}
    in: '{"id":1,"First_Name":"Ann","big":12345678901,"ok":true}'
    out:
      success: {attributes: {output.table: people}}
    filesAfter:
      columns.rows: |
        id|integer|NO
        firstname|text|YES
        big|bigint|YES
        ok|boolean|YES

  - name: adds a column
    files:
      people.sql: CREATE TABLE people (first_name TEXT NOT NULL)
    in: '{"firstName":"Ann","home_town":"Ulm"}'
    out: {success: {}}
    filesAfter:
      columns.rows: |
        first_name|text|NO
        hometown|text|YES

  - name: fails for a table that is not there
    in: '{"id":1}'
    out:
      failure: {attributes: {output.table: people}}
    filesAfter: {columns.rows: ""}
