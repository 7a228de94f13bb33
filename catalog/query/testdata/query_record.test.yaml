processor: QueryRecord
properties: {Record Reader: json, Record Writer: writer}
services:
  json: {type: JsonTreeReader}
  csv: {type: CSVReader}
  writer: {type: JsonRecordSetWriter}
in:
  - content: '[{"level":"INFO","n":1},{"level":"WARN","n":2},{"level":"ERROR"}]'
    attributes: {least: "2", source: app}

tests:
  - name: routes each result, with the input's attributes
    properties:
      bad: SELECT * FROM FLOWFILE WHERE level IN ('WARN', 'ERROR')
      none: SELECT n FROM FLOWFILE WHERE n > 5
    out:
      bad:
        content: '[{"level":"WARN","n":2},{"level":"ERROR","n":null}]'
        attributes: {record.count: "2", mime.type: application/json, QueryRecord.Route: bad, source: app}
      none: {content: "[]", attributes: {record.count: "0"}}
      original: {attributes: {QueryRecord.Route: original, record.count: null}}
    counters: {Records Written: 2}

  - name: leaves out empty results
    properties:
      Include Zero Record FlowFiles: "false"
      none: SELECT n FROM FLOWFILE WHERE n > 5
    out: {original: {}}

  - name: takes attributes into the query
    properties: {some: "SELECT '${source}' AS s, n FROM FLOWFILE WHERE n >= ${least}"}
    out: {some: '[{"s":"app","n":2}]', original: {}}

  - name: writes large results side by side
    properties:
      all: SELECT n FROM FLOWFILE
      same: SELECT n + 1 AS m FROM FLOWFILE
    in: {content: '{"n":1}', repeat: 30000}
    out:
      all: {matches: '\[(\{"n":1\},?)+\]', attributes: {record.count: "30000"}}
      same: {matches: '\[(\{"m":2\},?)+\]', attributes: {record.count: "30000"}}
      original: {}

  - name: queries an inferred schema
    properties:
      Record Reader: csv
      totals: SELECT "unit name", SUM(qty) AS total, MAX(price) AS most FROM FLOWFILE GROUP BY "unit name" ORDER BY total
    in: "unit name,qty,price\na,1,2.5\nb,2,1.25\na,3,0.5\n"
    out: {totals: '[{"unit name":"b","total":2,"most":1.25},{"unit name":"a","total":4,"most":2.5}]', original: {}}

  - name: sends nothing on if one query fails
    properties:
      good: SELECT * FROM FLOWFILE
      zero: SELECT 1 / (n - 2) FROM FLOWFILE
    out:
      failure: {attributes: {QueryRecord.Route: failure}}

  - name: fails on an unknown column
    properties: {some: SELECT levle FROM FLOWFILE}
    out: {failure: {}}

  - name: fails on malformed input
    properties: {all: SELECT * FROM FLOWFILE}
    in: '[{"n":1},{"n":'
    out: {failure: '[{"n":1},{"n":'}

  - name: refuses bad syntax
    properties: {some: SELECT * FROM FLOWFILE WHERE n != 1}
    in: []
    invalid: line 1, column 32

  - name: refuses what is not supported
    properties: {some: SELECT * FROM FLOWFILE TABLESAMPLE BERNOULLI(50)}
    in: []
    invalid: TABLESAMPLE is not supported
    differs: NiFi samples the rows.

  - name: fails where a sum overflows
    properties: {sum: SELECT SUM(n) AS s FROM FLOWFILE}
    in: '[{"n":2147483647},{"n":1}]'
    out:
      failure: {attributes: {failure.reason: {matches: '.*query "sum": line 1, column 8 .*cast an operand to BIGINT'}}}
    differs: NiFi wraps around to a negative sum.

  - name: keeps the fraction of a result that is named like an integer field
    properties: {half: SELECT n * 0.5e0 AS n FROM FLOWFILE WHERE n = 1}
    out: {half: '[{"n":0.5}]', original: {}}
    differs: NiFi gives the result the field's type, and so 0.

  - name: writes nested records to CSV as JSON
    services:
      writer: {type: CSVRecordSetWriter, properties: {Escape Character: ""}}
    properties: {q: SELECT * FROM FLOWFILE}
    in: '{"user":{"name":"Lee, Ann","tags":["x"]},"lines":[{"a":1},{"b":true}]}'
    out:
      q: |
        user,lines
        "{""name"":""Lee, Ann"",""tags"":[""x""]}","[{""a"":1}, {""b"":true}]"
      original: {}
