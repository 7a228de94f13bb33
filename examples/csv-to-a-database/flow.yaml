# Loads the CSV files of a folder into a table, which it creates and gives any new columns.
# Each file needs a header with the column id. From the root of the repository:
#
#   runnel run examples/csv-to-a-database/flow.yaml --param in=/srv/orders \
#     --param url=jdbc:postgresql://db.example.com/shop --param user=loader --param password=PASSWORD
name: CSV to a database
parameters:
  in: .work/example/orders
  rejected: .work/example/rejected
  url: jdbc:sqlite:.work/example/shop.db
  user: runnel
  password: {sensitive: true}
  table: orders

services:
  # With this pool, Load sends a file to retry while the database is away.
  Database:
    type: HikariCPConnectionPool
    properties: {Database Connection URL: "#{url}", Database User: "#{user}", Password: "#{password}"}
  CSV:
    type: CSVReader
    properties: {Date Format: yyyy-MM-dd}

processors:
  Take:
    type: GetFile
    schedule: 1 sec
    properties: {Input Directory: "#{in}", Polling Interval: 0 sec, File Filter: '[^.].*\.csv'}
    to: Prepare

  # While the database is away, files wait before this processor.
  Prepare:
    type: UpdateDatabaseTable
    properties:
      Record Reader: CSV
      Database Connection Pooling Service: Database
      Table Name: "#{table}"
      Create Table Strategy: Create If Not Exists
      Primary Key Fields: id
      Translate Field Names: false
    to: {success: Load, failure: Set aside}

  # With UPSERT, a file that is loaded twice, as after a crash, adds no row twice.
  Load:
    type: PutDatabaseRecord
    properties:
      Record Reader: CSV
      Database Connection Pooling Service: Database
      Table Name: "#{table}"
      Statement Type: UPSERT
    to: {retry: Load, failure: Set aside}
    terminate: success

  Set aside:
    type: PutFile
    properties: {Directory: "#{rejected}"}
    to: {failure: Set aside}
    terminate: success
