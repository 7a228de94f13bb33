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

tests:
  - name: spells values as JDBC does
    differs: NiFi gives a record writer dates and times as counts of milliseconds, which drops microseconds.
    in: >-
      SELECT true AS b, 7::int2 AS s, 9007199254740993 AS l, 0.1::float8 AS d, 123456789012345678.90::numeric(22,2) AS n, 'é' AS t, '\x01ff'::bytea AS y,
      date '2024-03-10' AS day, time '02:30:00' AS clock, timestamp '2024-03-10 02:30:00.123456' AS at, timestamp '2024-01-02 03:04:05' AS whole,
      '{"a": 1}'::jsonb AS j, 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::uuid AS u, ARRAY[1,2] AS ints, ARRAY['a b','"'] AS texts
    out:
      success: >-
        [{"b":true,"s":7,"l":9007199254740993,"d":0.1,"n":"123456789012345678.90","t":"é","y":[1,-1],"day":"2024-03-10","clock":"02:30:00","at":"2024-03-10
        02:30:00.123456","whole":"2024-01-02 03:04:05.0","j":"{\"a\": 1}","u":"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11","ints":[1,2],"texts":["a b","\""]}]

  - name: keeps the digits of a decimal of no size
    properties: {Use Avro Logical Types: true}
    in: SELECT 1.53::numeric AS n
    out:
      success: '[{"n":1.53}]'

  - name: keeps what Java's types cannot
    differs: NiFi drops the fraction of a time, and takes the first of two columns of one name.
    in: SELECT time '01:02:03.456789' AS t, 'infinity'::date AS d, 'NaN'::numeric AS n, 1 AS x, 2 AS x
    out:
      success: '[{"t":"01:02:03.456789","d":"infinity","n":"NaN","x":1,"x_1":2}]'

  - name: keeps the names of columns when it normalizes
    properties: {Normalize Table/Column Names: true}
    in: SELECT 1 AS "a b"
    out:
      success: '[{"a b":1}]'

  - name: binds each type
    in:
      content: SELECT ? AS i, ? AS n, ? AS b, encode(?, 'hex') AS y, ?::date::text AS d, ?::timestamp::text AS t, ? IS NULL AS none, '{"a":1}'::jsonb ?? 'a' AS has
      attributes:
        {sql.args.1.type: "-5", sql.args.1.value: "9007199254740993", sql.args.2.type: "3", sql.args.2.value: "19999999.99",
         sql.args.3.type: "16", sql.args.3.value: "true", sql.args.4.type: "-2", sql.args.4.value: "Af8=", sql.args.4.format: base64,
         sql.args.5.type: "91", sql.args.5.value: 10.03.2024, sql.args.5.format: dd.MM.yyyy,
         sql.args.6.type: "93", sql.args.6.value: "2024-01-02 03:04:05.678", sql.args.7.type: "4"}
    out:
      success: '[{"i":9007199254740993,"n":"19999999.99","b":true,"y":"01ff","d":"2024-03-10","t":"2024-01-02 03:04:05.678","none":true,"has":true}]'

  - name: gives each result of a script its FlowFile
    differs: NiFi writes every result in the schema of the first.
    in:
      content: CREATE TABLE t (n int); INSERT INTO t VALUES (?); SELECT n FROM t; SELECT ? AS other;
      attributes: {sql.args.1.type: "4", sql.args.1.value: "5", sql.args.2.type: "12", sql.args.2.value: x}
    out:
      success:
        - {content: '[{"n":5}]', attributes: {executesql.resultset.index: "0"}}
        - {content: '[{"other":"x"}]', attributes: {executesql.resultset.index: "1"}}

  - name: sends nothing on from a result that fails midway
    properties: {Max Rows Per FlowFile: 100}
    in: SELECT 1 / (900 - n) AS q FROM generate_series(1, 1000) n
    out:
      failure: {attributes: {executesql.error.message: {matches: ".*division by zero.*"}}}

  - name: gives up after Max Wait Time
    properties: {Max Wait Time: 1 sec}
    in: SELECT 1 AS one FROM pg_sleep(60)
    out:
      failure: {}

  - name: gives a writer's formats the types that they apply to
    services:
      json: {type: JsonRecordSetWriter, properties: {Timestamp Format: yyyy/MM/dd HH.mm.ss.SSSSSS, Date Format: dd.MM.yyyy}}
    properties: {Use Avro Logical Types: true}
    in: SELECT timestamp '2024-01-02 03:04:05.123456' AS at, date '2024-03-10' AS day
    out:
      success: '[{"at":"2024/01/02 03.04.05.123456","day":"10.03.2024"}]'
