processor: LookupAttribute
services:
  Pool:
    type: DBCPConnectionPool
    properties: {Database Connection URL: "jdbc:postgresql://127.0.0.1:$TEST_PORT/none", Database Driver Class Name: org.postgresql.Driver}
  Towns:
    type: SimpleDatabaseLookupService
    properties: {Database Connection Pooling Service: Pool, Table Name: towns, Lookup Key Column: code, Lookup Value Column: name}
properties: {Lookup Service: Towns, town: "${code}", Include Empty Values: "false"}

tests:
  - name: asks no database for a blank key
    in: {attributes: {code: " "}}
    out: {unmatched: {}}

  - name: keeps a FlowFile while the database is away
    in: {attributes: {code: ulm}}
    queued: 1
