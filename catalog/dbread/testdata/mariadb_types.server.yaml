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
varies: [executesql.query.duration, executesql.query.executiontime, executesql.query.fetchtime]

tests:
  - name: spells values as JDBC does
    differs: NiFi gives a record writer dates and times as counts of milliseconds, which drops microseconds.
    files:
      1.sql: |
        CREATE TABLE t (i INT UNSIGNED, l BIGINT, n DECIMAL(22,2), d DOUBLE, t TEXT, y VARBINARY(4), day DATE, at DATETIME(6), e ENUM('a','b'));
        INSERT INTO t VALUES (4294967295, -9007199254740993, 123456789012345678.90, 0.1, 'é', x'01ff', '2024-03-10', '2024-03-10 02:30:00.123456', 'b');
    in:
      - SELECT * FROM t
      - {content: "SELECT * FROM t WHERE n = ?", attributes: {sql.args.1.type: "3", sql.args.1.value: "123456789012345678.90"}}
    out:
      success:
        count: 2
        content: '[{"i":4294967295,"l":-9007199254740993,"n":"123456789012345678.90","d":0.1,"t":"é","y":[1,-1],"day":"2024-03-10","at":"2024-03-10 02:30:00.123456","e":"b"}]'

  - name: keeps what Java's types cannot
    differs: NiFi reads a TINYINT(1) of 2 as true, and a long time as one of day.
    files:
      1.sql: |
        CREATE TABLE t (flag TINYINT(1), big BIGINT UNSIGNED, span TIME, bits BIT(12), never DATE);
        INSERT INTO t VALUES (2, 18446744073709551615, '838:59:59', 258, '0000-00-00');
    in: SELECT * FROM t
    out:
      success: '[{"flag":2,"big":"18446744073709551615","span":"838:59:59","bits":258,"never":null}]'

  - name: calls a procedure that has two results
    files:
      1.sql: CREATE PROCEDURE pair(x INT) BEGIN SELECT x AS n; SELECT x + 1 AS n; END
    in: {content: "{call pair(?)}", attributes: {sql.args.1.type: "4", sql.args.1.value: "5"}}
    differs: NiFi writes nothing of a second result.
    out:
      success: ['[{"n":5}]', '[{"n":6}]']
