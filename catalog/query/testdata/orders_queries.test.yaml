# Each property is a query, and each result is compared with NiFi's.
processor: QueryRecord
properties: {Record Reader: reader, Record Writer: writer}
services:
  reader:
    type: JsonTreeReader
    properties:
      Schema Access Strategy: schema-text-property
      Schema Text: |
        {"type": "record", "name": "order", "fields": [
          {"name": "id", "type": "int"},
          {"name": "customer", "type": {"type": "record", "name": "customer", "fields": [{"name": "name", "type": "string"}, {"name": "age", "type": "int"}, {"name": "score", "type": "double"}, {"name": "since", "type": "string"}, {"name": "address", "type": {"type": "record", "name": "address", "fields": [{"name": "city", "type": "string"}]}}]}},
          {"name": "tags", "type": {"type": "array", "items": "string"}},
          {"name": "lines", "type": {"type": "array", "items": {"type": "record", "name": "line", "fields": [{"name": "sku", "type": "string"}, {"name": "qty", "type": "int"}]}}},
          {"name": "notes", "type": {"type": "map", "values": "string"}},
          {"name": "doc", "type": "string"}]}
  writer:
    type: JsonRecordSetWriter
    properties:
      Date Format: yyyy-MM-dd
      Time Format: HH:mm:ss
      Timestamp Format: yyyy-MM-dd HH:mm:ss
in: {file: orders.json}

tests:
  - name: arrays, maps and records
    properties:
      star: SELECT * FROM FLOWFILE WHERE id = 2
      index: SELECT tags[1] AS a, tags[2] AS b, tags[CARDINALITY(tags)] AS z FROM FLOWFILE
      map entry: SELECT id FROM FLOWFILE WHERE notes['door'] = 'red'
      unnest: SELECT id, tag FROM FLOWFILE CROSS JOIN UNNEST(FLOWFILE.tags) AS t (tag)
      unnest groups: SELECT tag, COUNT(*) AS n FROM FLOWFILE f, UNNEST(f.tags) AS t (tag) GROUP BY tag ORDER BY tag
      ordinality: SELECT * FROM UNNEST(ARRAY[10, 20]) WITH ORDINALITY
      array: SELECT ARRAY[tags[1], 'x'] AS a, ARRAY[id, 7][2] AS b FROM FLOWFILE
      rpath: SELECT id FROM FLOWFILE WHERE RPATH(lines, '/sku[/qty > 1]') = RPATH(lines, '/sku[/qty = 5]')
      rpath typed: SELECT RPATH_STRING(customer, '/age') AS s, RPATH_INT(customer, '/age') + 1 AS i, RPATH_LONG(customer, '/age') AS l, RPATH_DOUBLE(customer, '/score') AS d, RPATH_FLOAT(customer, '/score') AS f FROM FLOWFILE
      rpath date: SELECT RPATH_DATE(customer, 'toDate(/since, "yyyy-MM-dd", "UTC")') AS d FROM FLOWFILE
      rpath filter: SELECT id FROM FLOWFILE WHERE RPATH(customer, '/address/city') = 'Paris'
      rpath like: SELECT id FROM FLOWFILE WHERE RPATH_STRING(customer, '//city') LIKE 'L%'
      rpath array: SELECT RPATH_INT(lines, '/qty[/sku = ''A'']') AS a FROM FLOWFILE
      rpath map: SELECT RPATH_STRING(notes, '.[''door'']') AS door FROM FLOWFILE WHERE RPATH(notes, '.[''door'']') <> 'red'
      rpath nothing: SELECT RPATH_STRING(customer, '/nickname') AS n FROM FLOWFILE
      rpath subquery: SELECT id FROM FLOWFILE WHERE RPATH_INT(customer, '/age') > (SELECT AVG(RPATH_INT(customer, '/age')) FROM FLOWFILE)
      json: SELECT JSON_VALUE(doc, '$.c') AS v, JSON_QUERY(doc, 'lax $.a') AS q, JSON_EXISTS(doc, '$.a.b[1]') AS e, doc IS JSON OBJECT AS o FROM FLOWFILE
    out:
      original: {file: orders.json}
      star: '[{"id":2,"customer":{"name":"Bob","age":17,"score":2.25,"since":"2021-01-02","address":{"city":"Paris"}},"tags":["rush"],"lines":[{"sku":"A","qty":5}],"notes":{"door":"blue"},"doc":"not json"}]'
      index: '[{"a":"gift","b":"rush","z":"rush"},{"a":"rush","b":null,"z":"rush"}]'
      map entry: '[{"id":1}]'
      unnest: '[{"id":1,"tag":"gift"},{"id":1,"tag":"rush"},{"id":2,"tag":"rush"}]'
      unnest groups: '[{"tag":"gift","n":1},{"tag":"rush","n":2}]'
      ordinality: '[{"EXPR$0":10,"ORDINALITY":1},{"EXPR$0":20,"ORDINALITY":2}]'
      array: '[{"a":["gift","x"],"b":7},{"a":["rush","x"],"b":7}]'
      rpath: '[{"id":2}]'
      rpath typed: '[{"s":"36","i":37,"l":36,"d":1.5,"f":1.5},{"s":"17","i":18,"l":17,"d":2.25,"f":2.25}]'
      rpath date: '[{"d":1588723200000},{"d":1609545600000}]'
      rpath filter: '[{"id":2}]'
      rpath like: '[{"id":1}]'
      rpath array: '[{"a":2},{"a":5}]'
      rpath map: '[{"door":"blue"}]'
      rpath nothing: '[{"n":null},{"n":null}]'
      rpath subquery: '[{"id":1}]'
      json: '[{"v":"x","q":"{\"b\":[1,2]}","e":true,"o":true},{"v":null,"q":null,"e":false,"o":false}]'
