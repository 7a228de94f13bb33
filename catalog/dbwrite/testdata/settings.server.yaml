services:
  Pool:
    type: DBCPConnectionPool
    properties: {Database Connection URL: $JDBC_PREFIX$SERVER_PLACE, Database Driver Class Name: $JDBC_CLASS, Database Driver Locations: $JDBC_JAR}
  Reader: {type: JsonTreeReader}

tests:
  - name: PutDatabaseRecord cannot roll back what it has committed
    processor: PutDatabaseRecord
    properties:
      Record Reader: Reader
      Database Connection Pooling Service: Pool
      Statement Type: INSERT
      Table Name: t
      Maximum Batch Size: "0"
      Database Session AutoCommit: "true"
      Rollback On Failure: "true"
    invalid: Rollback On Failure

  - name: PutSQL needs a transaction for fragments
    processor: PutSQL
    properties: {JDBC Connection Pool: Pool, Database Session AutoCommit: "true"}
    invalid: Support Fragmented Transactions

  - name: UpdateDatabaseTable needs a writer to rename fields
    processor: UpdateDatabaseTable
    properties: {Record Reader: Reader, Database Connection Pooling Service: Pool, Table Name: t, Update Field Names: "true"}
    invalid: Record Writer
