# Every minute, copies the rows of a table that were added or changed to a table of the same
# name in another database. Both have a primary key, and each write to the source sets the
# tracked column, as a timestamp or a version. Rows that are deleted stay in the copy.
#
#   runnel run examples/incremental-table-copy/flow.yaml --param table=orders \
#     --param source=jdbc:postgresql://HOST/shop --param source_password=... \
#     --param target=jdbc:mariadb://HOST/reports --param target_password=...
name: Incremental table copy
parameters:
  table: orders
  tracked: updated_at
  source: jdbc:postgresql://127.0.0.1/shop
  source_user: runnel
  source_password: {sensitive: true}
  target: jdbc:mariadb://127.0.0.1/reports
  target_user: runnel
  target_password: {sensitive: true}

services:
  Source:
    type: DBCPConnectionPool
    properties: {Database Connection URL: "#{source}", Database User: "#{source_user}", Password: "#{source_password}"}
  Target:
    type: DBCPConnectionPool
    properties: {Database Connection URL: "#{target}", Database User: "#{target_user}", Password: "#{target_password}"}
  Avro writer: {type: AvroRecordSetWriter}
  Avro reader: {type: AvroReader}

processors:
  Read:
    type: QueryDatabaseTableRecord
    properties:
      Database Connection Pooling Service: Source
      Table Name: "#{table}"
      Maximum-value Columns: "#{tracked}"
      Record Writer: Avro writer
      Max Rows Per FlowFile: 10000
      Output Batch Size: 1
    schedule: 1 min
    to: Write

  Write:
    type: PutDatabaseRecord
    properties:
      Database Connection Pooling Service: Target
      Table Name: "#{table}"
      Statement Type: UPSERT
      Record Reader: Avro reader
      # What cannot be written holds up what follows, so an old version never replaces a newer one.
      Rollback On Failure: true
    terminate: [success, retry, failure]
