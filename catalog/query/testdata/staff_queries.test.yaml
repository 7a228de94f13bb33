# Each property is a query, and each result is compared with NiFi's.
processor: QueryRecord
properties: {Record Reader: reader, Record Writer: writer}
services:
  reader:
    type: CSVReader
    properties:
      Schema Access Strategy: schema-text-property
      Treat First Line as Header: true
      Date Format: yyyy-MM-dd
      Time Format: HH:mm:ss
      Timestamp Format: yyyy-MM-dd HH:mm:ss
      Schema Text: |
        {"type": "record", "name": "staff", "fields": [
          {"name": "id", "type": "int"},
          {"name": "name", "type": "string"},
          {"name": "dept", "type": ["null", "string"]},
          {"name": "boss", "type": ["null", "int"]},
          {"name": "salary", "type": ["null", "int"]},
          {"name": "bonus", "type": ["null", {"type": "bytes", "logicalType": "decimal", "precision": 8, "scale": 2}]},
          {"name": "rating", "type": ["null", "double"]},
          {"name": "hired", "type": ["null", {"type": "int", "logicalType": "date"}]},
          {"name": "seen", "type": ["null", {"type": "long", "logicalType": "timestamp-millis"}]},
          {"name": "active", "type": ["null", "boolean"]},
          {"name": "code", "type": ["null", "string"]}]}
  writer:
    type: JsonRecordSetWriter
    properties:
      Date Format: yyyy-MM-dd
      Time Format: HH:mm:ss
      Timestamp Format: yyyy-MM-dd HH:mm:ss
in: {file: staff.csv}

tests:
  - name: filters and projections
    properties:
      star: SELECT * FROM FLOWFILE WHERE id = 5
      any case: select ID, Name from flowfile where DEPT = 'ops'
      quoted: SELECT "id" AS "the ""id""", "NAME" FROM "FLOWFILE" WHERE id < 2
      table alias: SELECT f.id, f.dept d FROM FLOWFILE f WHERE f.salary > 85000
      unnamed: SELECT id, id + 1, 'x', id * 2 FROM FLOWFILE WHERE id = 2
      comments: SELECT id /* the key */ FROM FLOWFILE WHERE id = 1 -- only one
      no rows: SELECT id FROM FLOWFILE WHERE dept = 'ENG'
      not equal: SELECT id FROM FLOWFILE WHERE dept <> 'eng'
      precedence: SELECT id FROM FLOWFILE WHERE dept = 'ops' OR dept = 'eng' AND NOT salary < 100000
      is null: SELECT id FROM FLOWFILE WHERE boss IS NULL OR bonus IS NULL
      boolean column: SELECT id FROM FLOWFILE WHERE active
      truth tests: SELECT active IS TRUE AS t, active IS NOT FALSE AS nf, active IS UNKNOWN AS u FROM FLOWFILE WHERE id > 2
      three values: SELECT active AND id = 5 AS a, active OR id = 5 AS o, NOT active AS n FROM FLOWFILE WHERE id > 3
      in: SELECT id FROM FLOWFILE WHERE name IN ('bob', 'Cleo', 'nobody')
      not in: SELECT id FROM FLOWFILE WHERE boss NOT IN (1, 2)
      in with null: SELECT id IN (1, NULL) AS found FROM FLOWFILE WHERE id < 3
      in columns: SELECT id FROM FLOWFILE WHERE 3 IN (id, boss)
      between: SELECT id FROM FLOWFILE WHERE salary BETWEEN 61001 AND 85000
      not between: SELECT id FROM FLOWFILE WHERE rating NOT BETWEEN 0 AND 4
      symmetric: SELECT id FROM FLOWFILE WHERE id BETWEEN SYMMETRIC 4 AND 3
      distinct from: SELECT id FROM FLOWFILE WHERE dept IS DISTINCT FROM 'eng'
      rows: SELECT id FROM FLOWFILE WHERE (boss, salary) IN ((1, 85000), (3, 5))
      row order: SELECT id FROM FLOWFILE WHERE (MOD(id, 2), id) > (0, 2)
      text as number: SELECT id FROM FLOWFILE WHERE code > 5
      text order: SELECT id FROM FLOWFILE WHERE name < 'a'
      no table: SELECT 1 AS n, NULL AS nothing, TRUE AS yes
    out:
      original: {file: staff.csv}
      star: '[{"id":5,"name":"Émile","dept":null,"boss":3,"salary":null,"bonus":0.10,"rating":2.0,"hired":null,"seen":"2024-03-10 08:05:00","active":null,"code":null}]'
      any case: '[{"ID":3,"Name":"Cleo"},{"ID":4,"Name":"Dan_O''Neil"}]'
      quoted: '[{"the \"id\"":1,"NAME":"Ada Lovelace"}]'
      table alias: '[{"id":1,"d":"eng"}]'
      unnamed: '[{"id":2,"EXPR$1":3,"EXPR$2":"x","EXPR$3":4}]'
      comments: '[{"id":1}]'
      no rows: '[]'
      not equal: '[{"id":3},{"id":4}]'
      precedence: '[{"id":1},{"id":3},{"id":4}]'
      is null: '[{"id":1},{"id":3}]'
      boolean column: '[{"id":1},{"id":2},{"id":4}]'
      truth tests: '[{"t":false,"nf":false,"u":false},{"t":true,"nf":true,"u":false},{"t":false,"nf":true,"u":true}]'
      three values: '[{"a":false,"o":true,"n":false},{"a":null,"o":true,"n":null}]'
      in: '[{"id":2},{"id":3}]'
      not in: '[{"id":4},{"id":5}]'
      in with null: '[{"found":true},{"found":null}]'
      in columns: '[{"id":3},{"id":4},{"id":5}]'
      between: '[{"id":2},{"id":3},{"id":4}]'
      not between: '[{"id":1},{"id":3}]'
      symmetric: '[{"id":3},{"id":4}]'
      distinct from: '[{"id":3},{"id":4},{"id":5}]'
      rows: '[{"id":2},{"id":3}]'
      row order: '[{"id":1},{"id":3},{"id":4},{"id":5}]'
      text as number: '[{"id":1},{"id":2},{"id":4}]'
      text order: '[{"id":1},{"id":3},{"id":4}]'
      no table: '[{"n":1,"nothing":null,"yes":true}]'

  - name: CASE and CAST
    properties:
      case: SELECT CASE WHEN salary > 100000 THEN 1 WHEN salary > 70000 THEN 2 END AS band FROM FLOWFILE
      case pads: SELECT CASE WHEN salary > 100000 THEN 'top' ELSE 'other' END AS band FROM FLOWFILE WHERE id < 3
      case unpadded: SELECT TRIM(CASE WHEN id = 1 THEN 'top' ELSE 'other' END) AS band FROM FLOWFILE WHERE id < 3
      padded compare: SELECT id FROM (SELECT id, CASE WHEN id = 1 THEN 'top' ELSE 'other' END AS band FROM FLOWFILE) WHERE band = 'top'
      simple case: SELECT CASE id WHEN 1, 2 THEN 'low' WHEN 3 THEN 'mid' ELSE name END AS c FROM FLOWFILE
      case widens: SELECT CASE WHEN id = 1 THEN 1 ELSE 2.50 END AS n, CASE WHEN id = 1 THEN id ELSE name END AS t FROM FLOWFILE WHERE id < 3
      case guards: SELECT CASE WHEN id = 1 THEN 0 ELSE 10 / (id - 1) END AS n FROM FLOWFILE WHERE id < 4
      coalesce: SELECT COALESCE(dept, code, 'none') AS d, COALESCE(boss, 0) AS b FROM FLOWFILE WHERE id IN (1, 5)
      nullif: SELECT NULLIF(dept, 'eng') AS d FROM FLOWFILE WHERE id IN (2, 3)
      to integer: SELECT CAST(code AS INTEGER) AS c, CAST(rating AS INT) AS r, CAST(bonus AS BIGINT) AS b FROM FLOWFILE WHERE id < 4
      to double: SELECT CAST(code AS DOUBLE) AS c, CAST(salary AS DOUBLE) / 7 AS s FROM FLOWFILE WHERE id = 2
      to decimal: SELECT CAST(bonus AS DECIMAL(8, 1)) AS b, CAST(id AS DECIMAL(5, 2)) AS i, CAST(rating AS DECIMAL(4, 1)) AS r FROM FLOWFILE WHERE id IN (2, 4)
      to text: SELECT CAST(id AS VARCHAR) AS i, CAST(rating AS VARCHAR) AS r, CAST(bonus AS VARCHAR) AS b, CAST(active AS VARCHAR) AS a FROM FLOWFILE WHERE id IN (1, 5)
      to length: SELECT CAST(name AS VARCHAR(4)) AS v, CAST(name AS CHAR(5)) AS c FROM FLOWFILE WHERE id < 3
      to boolean: SELECT CAST('true' AS BOOLEAN) AS t, CAST(id - 1 AS BOOLEAN) AS n FROM FLOWFILE WHERE id < 3
      to small: SELECT CAST(id AS TINYINT) AS t, CAST(id AS SMALLINT) AS s, CAST(rating AS REAL) AS r FROM FLOWFILE WHERE id = 2
      null typed: SELECT CAST(NULL AS INTEGER) AS n FROM FLOWFILE WHERE id = 1
      named like a field: SELECT CAST(code AS INTEGER) AS code, id AS name, id * 2 AS rating FROM FLOWFILE WHERE id = 2
    out:
      original: {file: staff.csv}
      case: '[{"band":1},{"band":2},{"band":2},{"band":null},{"band":null}]'
      case pads: '[{"band":"top  "},{"band":"other"}]'
      case unpadded: '[{"band":"top"},{"band":"other"}]'
      padded compare: '[{"id":1}]'
      simple case: '[{"c":"low"},{"c":"low"},{"c":"mid"},{"c":"Dan_O''Neil"},{"c":"Émile"}]'
      case widens: '[{"n":1.00,"t":"1"},{"n":2.50,"t":"bob"}]'
      case guards: '[{"n":0},{"n":10},{"n":5}]'
      coalesce: '[{"d":"eng","b":0},{"d":"none","b":3}]'
      nullif: '[{"d":null},{"d":"ops"}]'
      to integer: '[{"c":12,"r":4,"b":1500},{"c":7,"r":3,"b":250},{"c":3,"r":-1,"b":null}]'
      to double: '[{"c":7.0,"s":12142.857142857143}]'
      to decimal: '[{"b":250.2,"i":2.00,"r":3.2},{"b":99.9,"i":4.00,"r":null}]'
      to text: '[{"i":"1","r":"4.5","b":"1500.50","a":"TRUE"},{"i":"5","r":"2.0","b":".10","a":null}]'
      to length: '[{"v":"Ada ","c":"Ada L"},{"v":"bob","c":"bob  "}]'
      to boolean: '[{"t":true,"n":false},{"t":true,"n":true}]'
      to small: '[{"t":2,"s":2,"r":3.25}]'
      null typed: '[{"n":null}]'
      named like a field: '[{"code":"7","name":2,"rating":4.0}]'

  - name: numbers
    properties:
      integer division: SELECT salary / 1000 AS k, -id / 2 AS h FROM FLOWFILE WHERE id IN (3, 4)
      precedence: SELECT 2 + id * 3 - 4 / 2 AS a, (2 + id) * -3 AS b FROM FLOWFILE WHERE id = 2
      literals: SELECT 12345678901 AS l, .5 AS d, 1e2 AS e, -2147483648 AS m
      exact sum: SELECT 0.1 + 0.2 AS s, bonus + 0.005 AS b, bonus - id AS c FROM FLOWFILE WHERE id = 5
      exact product: SELECT bonus * 3 AS a, salary * 1.075 AS b, bonus * bonus AS c FROM FLOWFILE WHERE id = 4
      quotient: SELECT id / 3.0 AS a, bonus / 2 AS b, 100.0 * id / 7 AS c FROM FLOWFILE WHERE id < 4
      doubles: SELECT rating * 2 AS a, rating / 3 AS b, rating + 0.1 AS c FROM FLOWFILE WHERE id < 3
      mod: SELECT MOD(salary, 7) AS a, MOD(-id, 3) AS b, MOD(bonus, 2) AS c FROM FLOWFILE WHERE id = 4
      text arithmetic: SELECT code + 1 AS a, code * rating AS b FROM FLOWFILE WHERE id < 3
      abs and sign: SELECT ABS(rating) AS a, SIGN(rating) AS s, ABS(2 - id) AS i, -bonus AS n FROM FLOWFILE WHERE id IN (1, 3)
      round: SELECT ROUND(rating) AS a, ROUND(rating, 1) AS b, ROUND(bonus, 1) AS c, ROUND(salary, -4) AS d FROM FLOWFILE WHERE id < 4
      truncate: SELECT TRUNCATE(bonus, 1) AS a, TRUNCATE(rating) AS b FROM FLOWFILE WHERE id IN (3, 4)
      floor and ceil: SELECT FLOOR(rating) AS a, CEIL(rating) AS b, FLOOR(bonus) AS c, CEILING(bonus) AS d FROM FLOWFILE WHERE id IN (2, 3)
      powers: SELECT POWER(id, 3) AS p, SQRT(id) AS s, EXP(0) AS e, LN(1) AS l, LOG10(100) AS t, CBRT(27) AS c FROM FLOWFILE WHERE id = 2
      angles: SELECT ROUND(SIN(id), 6) AS s, ROUND(ATAN2(id, 3), 6) AS a, DEGREES(PI) AS d, RADIANS(180) AS r, COS(0) AS c FROM FLOWFILE WHERE id = 2
      bits: SELECT BITAND(id, 6) AS a, BITOR(id, 8) AS o, BITXOR(id, 1) AS x FROM FLOWFILE WHERE id = 3
      mixed compare: SELECT id FROM FLOWFILE WHERE bonus > rating AND bonus < salary AND bonus <> 1500.5
      random: SELECT COUNT(*) AS n FROM FLOWFILE WHERE RAND() < 1 AND RAND_INTEGER(3) < 3
    out:
      original: {file: staff.csv}
      integer division: '[{"k":85,"h":-1},{"k":61,"h":-2}]'
      precedence: '[{"a":6,"b":-12}]'
      literals: '[{"l":12345678901,"d":0.5,"e":100.0,"m":-2147483648}]'
      exact sum: '[{"s":0.3,"b":0.105,"c":-4.90}]'
      exact product: '[{"a":299.97,"b":65576.075,"c":9998.0001}]'
      quotient: '[{"a":0.3333333333333333,"b":750.25,"c":14.28571428571429},{"a":0.6666666666666667,"b":125.125,"c":28.57142857142857},{"a":1,"b":null,"c":42.85714285714286}]'
      doubles: '[{"a":9.0,"b":1.5,"c":4.6},{"a":6.5,"b":1.0833333333333333,"c":3.35}]'
      mod: '[{"a":3,"b":-1,"c":1.99}]'
      text arithmetic: '[{"a":13,"b":54.0},{"a":8,"b":22.75}]'
      abs and sign: '[{"a":4.5,"s":1.0,"i":1,"n":-1500.50},{"a":1.5,"s":-1.0,"i":1,"n":null}]'
      round: '[{"a":5.0,"b":4.5,"c":1500.5,"d":120000},{"a":3.0,"b":3.3,"c":250.3,"d":90000},{"a":-2.0,"b":-1.5,"c":null,"d":90000}]'
      truncate: '[{"a":null,"b":-1.0},{"a":99.9,"b":null}]'
      floor and ceil: '[{"a":3.0,"b":4.0,"c":250,"d":251},{"a":-2.0,"b":-1.0,"c":null,"d":null}]'
      powers: '[{"p":8.0,"s":1.4142135623730951,"e":1.0,"l":0.0,"t":2.0,"c":3.0}]'
      angles: '[{"s":0.909297,"a":0.588003,"d":180.0,"r":3.141592653589793,"c":1.0}]'
      bits: '[{"a":2,"o":11,"x":2}]'
      mixed compare: '[{"id":2}]'
      random: '[{"n":5}]'

  - name: text
    properties:
      concatenation: SELECT name || '/' || dept AS a, 'n' || id AS b FROM FLOWFILE WHERE id IN (2, 5)
      letter case: SELECT UPPER(name) AS u, LOWER(name) AS l FROM FLOWFILE WHERE id > 3
      initcap: SELECT INITCAP(name) AS i FROM FLOWFILE WHERE id IN (2, 4)
      length: SELECT CHAR_LENGTH(name) AS c, CHARACTER_LENGTH(dept) AS d, ASCII(name) AS a FROM FLOWFILE WHERE id > 3
      substring: SELECT SUBSTRING(name FROM 2 FOR 3) AS a, SUBSTRING(name, 3) AS b, SUBSTRING(name, 0, 2) AS c, SUBSTRING(name FROM 20) AS d FROM FLOWFILE WHERE id IN (1, 5)
      position: SELECT POSITION('l' IN name) AS a, POSITION('e' IN name FROM 9) AS b FROM FLOWFILE WHERE id IN (1, 2, 5)
      trim: SELECT TRIM('  a ') AS a, TRIM(LEADING '0' FROM code) AS b, TRIM(TRAILING 'b' FROM name) AS c, TRIM('b' FROM name) AS d FROM FLOWFILE WHERE id = 2
      replace: SELECT REPLACE(name, 'a', '**') AS r FROM FLOWFILE WHERE id IN (1, 4)
      overlay: SELECT OVERLAY(name PLACING 'XX' FROM 2) AS a, OVERLAY(name PLACING '-' FROM 2 FOR 2) AS b FROM FLOWFILE WHERE id = 3
      quotes: SELECT id FROM FLOWFILE WHERE name = 'Dan_O''Neil'
      like: SELECT id FROM FLOWFILE WHERE name LIKE '%l%e'
      like one: SELECT id FROM FLOWFILE WHERE name LIKE '_mil_' OR name LIKE 'b_'
      like case: SELECT id FROM FLOWFILE WHERE name NOT LIKE '%D%'
      like escape: SELECT id FROM FLOWFILE WHERE name LIKE '%!_%' ESCAPE '!'
      like column: SELECT id FROM FLOWFILE WHERE 'devops' LIKE '%' || dept
      similar: SELECT id FROM FLOWFILE WHERE name SIMILAR TO '[A-C][a-z]+( %)?'
      similar choice: SELECT id FROM FLOWFILE WHERE code NOT SIMILAR TO '(0|1)[[:DIGIT:]]{1,2}'
      trailing space: SELECT dept = 'eng ' AS a, 'a' = 'a ' AS b FROM FLOWFILE WHERE id = 1
    out:
      original: {file: staff.csv}
      concatenation: '[{"a":"bob/eng","b":"n2"},{"a":null,"b":"n5"}]'
      letter case: '[{"u":"DAN_O''NEIL","l":"dan_o''neil"},{"u":"ÉMILE","l":"émile"}]'
      initcap: '[{"i":"Bob"},{"i":"Dan_O''Neil"}]'
      length: '[{"c":10,"d":3,"a":68},{"c":5,"d":null,"a":201}]'
      substring: '[{"a":"da ","b":"a Lovelace","c":"A","d":""},{"a":"mil","b":"ile","c":"É","d":""}]'
      position: '[{"a":9,"b":12},{"a":0,"b":0},{"a":4,"b":0}]'
      trim: '[{"a":"a","b":"7","c":"bo","d":"o"}]'
      replace: '[{"r":"Ad** Lovel**ce"},{"r":"D**n_O''Neil"}]'
      overlay: '[{"a":"CXXo","b":"C-o"}]'
      quotes: '[{"id":4}]'
      like: '[{"id":1},{"id":5}]'
      like one: '[{"id":5}]'
      like case: '[{"id":1},{"id":2},{"id":3},{"id":5}]'
      like escape: '[{"id":4}]'
      like column: '[{"id":3},{"id":4}]'
      similar: '[{"id":1},{"id":3}]'
      similar choice: '[{"id":3},{"id":4}]'
      trailing space: '[{"a":false,"b":true}]'

  - name: dates, times and intervals
    properties:
      unchanged: SELECT hired, seen FROM FLOWFILE
      literals: SELECT DATE '2024-02-29' AS d, TIME '10:20:30' AS t, TIMESTAMP '2024-02-29 10:20:30' AS s
      compare: SELECT id FROM FLOWFILE WHERE hired >= DATE '2020-02-29' AND seen < TIMESTAMP '2024-03-01 00:00:00'
      compare text: SELECT id FROM FLOWFILE WHERE hired > '2021-01-01' OR seen = '2024-01-31 10:20:30'
      extract: SELECT EXTRACT(YEAR FROM hired) AS y, EXTRACT(DOY FROM hired) AS d, EXTRACT(ISODOW FROM hired) AS w, EXTRACT(CENTURY FROM hired) AS c FROM FLOWFILE WHERE id IN (2, 4)
      calendar parts: SELECT YEAR(hired) AS y, QUARTER(hired) AS q, MONTH(hired) AS m, WEEK(hired) AS w, DAYOFMONTH(hired) AS d, DAYOFWEEK(hired) AS k FROM FLOWFILE WHERE id > 2
      clock parts: SELECT HOUR(seen) AS h, MINUTE(seen) AS m, SECOND(seen) AS s, EXTRACT(EPOCH FROM seen) AS e FROM FLOWFILE WHERE id = 1
      add months: SELECT hired + INTERVAL '11' MONTH AS a, hired - INTERVAL '1-1' YEAR TO MONTH AS b FROM FLOWFILE WHERE id < 3
      add days: SELECT hired + INTERVAL '1' DAY AS a, hired + id * INTERVAL '7' DAY AS b FROM FLOWFILE WHERE id = 3
      add time: SELECT seen + INTERVAL '1 2:30' DAY TO MINUTE AS a, seen - INTERVAL '90' SECOND AS b FROM FLOWFILE WHERE id IN (2, 3)
      timestampadd: SELECT TIMESTAMPADD(WEEK, 2, hired) AS a, TIMESTAMPADD(MINUTE, -id, seen) AS b, TIMESTAMPADD(YEAR, 1, hired) AS c FROM FLOWFILE WHERE id = 2
      timestampdiff: SELECT TIMESTAMPDIFF(DAY, hired, DATE '2024-01-01') AS d, TIMESTAMPDIFF(MONTH, hired, DATE '2024-02-28') AS m, TIMESTAMPDIFF(HOUR, seen, TIMESTAMP '2024-02-01 00:00:00') AS h FROM FLOWFILE WHERE id < 4
      difference: SELECT id FROM FLOWFILE WHERE id = 1 AND EXTRACT(DAY FROM (seen - TIMESTAMP '2024-01-01 00:00:00') DAY(5) TO SECOND) = 30
      interval parts: SELECT EXTRACT(HOUR FROM INTERVAL '1 2' DAY TO HOUR) AS h, CAST(INTERVAL '3' DAY AS INTEGER) AS d
      floor: SELECT FLOOR(CAST(seen AS TIMESTAMP(3)) TO MONTH) AS m, CEIL(CAST(seen AS TIMESTAMP(3)) TO HOUR) AS h, FLOOR(CAST(seen AS TIMESTAMP(3)) TO WEEK) AS w FROM FLOWFILE WHERE id IN (1, 3)
      last day: SELECT LAST_DAY(hired) AS d FROM FLOWFILE WHERE id IN (2, 4)
      casts: SELECT CAST(seen AS DATE) AS d, CAST(seen AS TIME) AS t, CAST(hired AS TIMESTAMP) AS s, CAST(seen AS VARCHAR) AS v FROM FLOWFILE WHERE id = 1
      from text: SELECT CAST('2024-1-' || CAST(id AS VARCHAR) AS DATE) AS d, CAST('2024-01-02 03:04:05' AS TIMESTAMP) AS s FROM FLOWFILE WHERE id = 2
      now: SELECT COUNT(*) AS n FROM FLOWFILE WHERE hired < CURRENT_DATE AND seen < CURRENT_TIMESTAMP
    out:
      original: {file: staff.csv}
      unchanged: '[{"hired":"2019-03-31","seen":"2024-01-31 10:20:30"},{"hired":"2020-02-29","seen":"2024-02-29 23:59:59"},{"hired":"2021-12-31","seen":"2023-12-31 00:00:00"},{"hired":"2023-01-01","seen":null},{"hired":null,"seen":"2024-03-10 08:05:00"}]'
      literals: '[{"d":"2024-02-29","t":"10:20:30","s":"2024-02-29 10:20:30"}]'
      compare: '[{"id":2},{"id":3}]'
      compare text: '[{"id":1},{"id":3},{"id":4}]'
      extract: '[{"y":2020,"d":60,"w":6,"c":21},{"y":2023,"d":1,"w":7,"c":21}]'
      calendar parts: '[{"y":2021,"q":4,"m":12,"w":52,"d":31,"k":6},{"y":2023,"q":1,"m":1,"w":52,"d":1,"k":1},{"y":null,"q":null,"m":null,"w":null,"d":null,"k":null}]'
      clock parts: '[{"h":10,"m":20,"s":30,"e":1706696430}]'
      add months: '[{"a":"2020-02-29","b":"2018-02-28"},{"a":"2021-01-29","b":"2019-01-29"}]'
      add days: '[{"a":"2022-01-01","b":"2022-01-21"}]'
      add time: '[{"a":"2024-03-02 02:29:59","b":"2024-02-29 23:58:29"},{"a":"2024-01-01 02:30:00","b":"2023-12-30 23:58:30"}]'
      timestampadd: '[{"a":"2020-03-14","b":"2024-02-29 23:57:59","c":"2021-02-28"}]'
      timestampdiff: '[{"d":1737,"m":58,"h":13},{"d":1402,"m":47,"h":-695},{"d":731,"m":25,"h":768}]'
      difference: '[{"id":1}]'
      interval parts: '[{"h":2,"d":3}]'
      floor: '[{"m":"2024-01-01 00:00:00","h":"2024-01-31 11:00:00","w":"2024-01-28 00:00:00"},{"m":"2023-12-01 00:00:00","h":"2023-12-31 00:00:00","w":"2023-12-31 00:00:00"}]'
      last day: '[{"d":"2020-02-29"},{"d":"2023-01-31"}]'
      casts: '[{"d":"2024-01-31","t":"10:20:30","s":"2019-03-31 00:00:00","v":"2024-01-31 10:20:30"}]'
      from text: '[{"d":"2024-01-02","s":"2024-01-02 03:04:05"}]'
      now: '[{"n":3}]'

  - name: groups
    properties:
      count: SELECT COUNT(*), COUNT(dept), COUNT(DISTINCT dept) FROM FLOWFILE
      sums: SELECT SUM(salary) AS s, SUM(bonus) AS b, SUM(rating) AS r FROM FLOWFILE
      means: SELECT AVG(salary) AS s, AVG(bonus) AS b, AVG(rating) AS r, AVG(id * 1.0) AS i FROM FLOWFILE
      extremes: SELECT MIN(name) AS a, MAX(name) AS b, MIN(bonus) AS c, MAX(rating) AS d FROM FLOWFILE
      nothing to add: SELECT COUNT(*) AS n, SUM(id) AS s, MAX(name) AS m FROM FLOWFILE WHERE id > 9
      no groups: SELECT dept, COUNT(*) AS n FROM FLOWFILE WHERE id > 9 GROUP BY dept
      by column: SELECT dept, COUNT(*) AS n, SUM(salary) AS s FROM FLOWFILE GROUP BY dept ORDER BY dept
      by two: SELECT dept, active, COUNT(*) AS n FROM FLOWFILE GROUP BY dept, active ORDER BY 1, 2
      by expression: SELECT MOD(id, 2) + 10 AS k, MAX(id) - MIN(id) AS d FROM FLOWFILE f GROUP BY MOD(f.id, 2) ORDER BY k
      having: SELECT dept FROM FLOWFILE GROUP BY dept HAVING SUM(salary) > 150000 AND COUNT(*) = 2
      having alone: SELECT COUNT(*) AS n FROM FLOWFILE HAVING MIN(id) > 1
      order by aggregate: SELECT dept FROM FLOWFILE GROUP BY dept ORDER BY MAX(id) DESC
      distinct sum: SELECT SUM(DISTINCT salary) AS s, COUNT(DISTINCT boss, dept) AS n FROM FLOWFILE
      filter: SELECT dept, COUNT(*) FILTER (WHERE active) AS a, SUM(id) FILTER (WHERE id > 2) AS s FROM FLOWFILE GROUP BY dept ORDER BY dept
      conditional sum: SELECT SUM(CASE WHEN active THEN 1 ELSE 0 END) AS n FROM FLOWFILE
      sum of text: SELECT SUM(CAST(code AS INTEGER)) AS a, SUM(code) AS b FROM FLOWFILE
      rollup: SELECT dept, boss, COUNT(*) AS n, GROUPING(dept, boss) AS g FROM FLOWFILE WHERE id < 4 GROUP BY ROLLUP(dept, boss) ORDER BY g, dept, boss
      cube: SELECT dept, active, SUM(id) AS s FROM FLOWFILE WHERE id IN (3, 4) GROUP BY CUBE(dept, active) ORDER BY dept, active
      grouping sets: SELECT dept, boss, COUNT(*) AS n FROM FLOWFILE WHERE id IN (2, 3) GROUP BY GROUPING SETS ((dept), (boss), ()) ORDER BY dept, boss
      listagg: SELECT LISTAGG(dept) AS a, LISTAGG(name, '; ') WITHIN GROUP (ORDER BY id DESC) AS b FROM FLOWFILE
      collect: SELECT COLLECT(name) AS names FROM FLOWFILE WHERE active
      logic and bits: SELECT EVERY(active) AS e, SOME(active) AS s, BIT_OR(id) AS o, BIT_AND(boss) AS a FROM FLOWFILE
      picks: SELECT MODE(salary) AS m, ARG_MAX(name, rating) AS a, ARG_MIN(name, salary) AS b FROM FLOWFILE
      spread: SELECT VAR_POP(rating) AS v, STDDEV_POP(rating) AS s, VAR_SAMP(CAST(id AS DOUBLE)) AS w FROM FLOWFILE
    out:
      original: {file: staff.csv}
      count: '[{"EXPR$0":5,"EXPR$1":4,"EXPR$2":2}]'
      sums: '[{"s":351001,"b":1850.84,"r":8.25}]'
      means: '[{"s":87750,"b":462.71,"r":2.0625,"i":3.0}]'
      extremes: '[{"a":"Ada Lovelace","b":"Émile","c":0.10,"d":4.5}]'
      nothing to add: '[{"n":0,"s":null,"m":null}]'
      no groups: '[]'
      by column: '[{"dept":"eng","n":2,"s":205000},{"dept":"ops","n":2,"s":146001},{"dept":null,"n":1,"s":null}]'
      by two: '[{"dept":"eng","active":true,"n":2},{"dept":"ops","active":false,"n":1},{"dept":"ops","active":true,"n":1},{"dept":null,"active":null,"n":1}]'
      by expression: '[{"k":10,"d":2},{"k":11,"d":4}]'
      having: '[{"dept":"eng"}]'
      having alone: '[]'
      order by aggregate: '[{"dept":null},{"dept":"ops"},{"dept":"eng"}]'
      distinct sum: '[{"s":266001,"n":3}]'
      filter: '[{"dept":"eng","a":2,"s":null},{"dept":"ops","a":1,"s":7},{"dept":null,"a":0,"s":5}]'
      conditional sum: '[{"n":3}]'
      sum of text: '[{"a":62,"b":62.000000000}]'
      rollup: '[{"dept":"eng","boss":1,"n":1,"g":0},{"dept":"eng","boss":null,"n":1,"g":0},{"dept":"ops","boss":1,"n":1,"g":0},{"dept":"eng","boss":null,"n":2,"g":1},{"dept":"ops","boss":null,"n":1,"g":1},{"dept":null,"boss":null,"n":3,"g":3}]'
      cube: '[{"dept":"ops","active":false,"s":3},{"dept":"ops","active":true,"s":4},{"dept":"ops","active":null,"s":7},{"dept":null,"active":false,"s":3},{"dept":null,"active":true,"s":4},{"dept":null,"active":null,"s":7}]'
      grouping sets: '[{"dept":"eng","boss":null,"n":1},{"dept":"ops","boss":null,"n":1},{"dept":null,"boss":1,"n":2},{"dept":null,"boss":null,"n":2}]'
      listagg: '[{"a":"eng,eng,ops,ops","b":"Émile; Dan_O''Neil; Cleo; bob; Ada Lovelace"}]'
      collect: '[{"names":["Ada Lovelace","bob","Dan_O''Neil"]}]'
      logic and bits: '[{"e":false,"s":true,"o":7,"a":1}]'
      picks: '[{"m":85000,"a":"Ada Lovelace","b":"Dan_O''Neil"}]'
      spread: '[{"v":5.01171875,"s":2.2386868360715395,"w":2.5}]'

  - name: order, limits and sets
    properties:
      nulls last: SELECT id FROM FLOWFILE ORDER BY rating
      nulls first: SELECT id FROM FLOWFILE ORDER BY bonus DESC
      nulls placed: SELECT id FROM FLOWFILE ORDER BY dept NULLS FIRST, salary DESC NULLS LAST
      stable: SELECT id FROM FLOWFILE ORDER BY salary
      by text: SELECT name FROM FLOWFILE ORDER BY name
      by alias: SELECT -id AS id FROM FLOWFILE ORDER BY id
      by expression: SELECT id AS k FROM FLOWFILE ORDER BY MOD(k, 3), CHAR_LENGTH(name) DESC
      by time: SELECT id FROM FLOWFILE ORDER BY seen DESC
      limit: SELECT id FROM FLOWFILE LIMIT 2
      limit none: SELECT id FROM FLOWFILE LIMIT 0
      offset: SELECT id FROM FLOWFILE ORDER BY id DESC LIMIT 2 OFFSET 1
      fetch: SELECT id FROM FLOWFILE ORDER BY id OFFSET 3 ROWS FETCH FIRST 5 ROWS ONLY
      distinct: SELECT DISTINCT dept FROM FLOWFILE ORDER BY dept DESC
      distinct pair: SELECT DISTINCT boss, salary FROM FLOWFILE ORDER BY boss, salary
      union: SELECT id AS k FROM FLOWFILE WHERE id < 3 UNION SELECT boss FROM FLOWFILE ORDER BY k
      union all: SELECT name AS t FROM FLOWFILE WHERE id = 2 UNION ALL SELECT dept FROM FLOWFILE WHERE id < 3
      union pads: SELECT 'all' AS k, COUNT(*) AS n FROM FLOWFILE UNION ALL SELECT 'active', COUNT(*) FROM FLOWFILE WHERE active
      intersect: SELECT id AS k FROM FLOWFILE INTERSECT SELECT boss FROM FLOWFILE ORDER BY 1
      except: SELECT id AS k FROM FLOWFILE EXCEPT SELECT boss FROM FLOWFILE ORDER BY 1
      except all: SELECT boss AS k FROM FLOWFILE EXCEPT ALL SELECT id FROM FLOWFILE ORDER BY 1
      intersect all: SELECT boss AS k FROM FLOWFILE INTERSECT ALL SELECT boss FROM FLOWFILE WHERE id > 2 ORDER BY 1
      parentheses: (SELECT id FROM FLOWFILE ORDER BY id DESC LIMIT 1) UNION ALL (SELECT id FROM FLOWFILE ORDER BY id LIMIT 1)
      values: VALUES (1, 'a'), (2.5, 'bc')
    out:
      original: {file: staff.csv}
      nulls last: '[{"id":3},{"id":5},{"id":2},{"id":1},{"id":4}]'
      nulls first: '[{"id":3},{"id":1},{"id":2},{"id":4},{"id":5}]'
      nulls placed: '[{"id":5},{"id":1},{"id":2},{"id":3},{"id":4}]'
      stable: '[{"id":4},{"id":2},{"id":3},{"id":1},{"id":5}]'
      by text: '[{"name":"Ada Lovelace"},{"name":"Cleo"},{"name":"Dan_O''Neil"},{"name":"bob"},{"name":"Émile"}]'
      by alias: '[{"id":-5},{"id":-4},{"id":-3},{"id":-2},{"id":-1}]'
      by expression: '[{"k":3},{"k":1},{"k":4},{"k":5},{"k":2}]'
      by time: '[{"id":4},{"id":5},{"id":2},{"id":1},{"id":3}]'
      limit: '[{"id":1},{"id":2}]'
      limit none: '[]'
      offset: '[{"id":4},{"id":3}]'
      fetch: '[{"id":4},{"id":5}]'
      distinct: '[{"dept":null},{"dept":"ops"},{"dept":"eng"}]'
      distinct pair: '[{"boss":1,"salary":85000},{"boss":3,"salary":61001},{"boss":3,"salary":null},{"boss":null,"salary":120000}]'
      union: '[{"k":1},{"k":2},{"k":3},{"k":null}]'
      union all: '[{"t":"bob"},{"t":"eng"},{"t":"eng"}]'
      union pads: '[{"k":"all   ","n":5},{"k":"active","n":3}]'
      intersect: '[{"k":1},{"k":3}]'
      except: '[{"k":2},{"k":4},{"k":5}]'
      except all: '[{"k":1},{"k":3},{"k":null}]'
      intersect all: '[{"k":1},{"k":3},{"k":3}]'
      parentheses: '[{"id":5},{"id":1}]'
      values: '[{"EXPR$0":1.0,"EXPR$1":"a "},{"EXPR$0":2.5,"EXPR$1":"bc"}]'

  - name: joins and subqueries
    properties:
      inner: SELECT e.id, b.name AS boss_name FROM FLOWFILE e JOIN FLOWFILE b ON e.boss = b.id ORDER BY e.id
      left: SELECT e.id, b.id AS b FROM FLOWFILE e LEFT JOIN FLOWFILE b ON e.boss = b.id AND b.active ORDER BY 1
      right: SELECT e.id, b.id AS b FROM FLOWFILE e RIGHT OUTER JOIN FLOWFILE b ON e.boss = b.id WHERE b.id < 3 ORDER BY 2, 1
      full: SELECT a.id, b.id AS b FROM FLOWFILE a FULL JOIN FLOWFILE b ON a.id = b.id + 4 ORDER BY 1, 2
      cross: SELECT COUNT(*) AS n FROM FLOWFILE a CROSS JOIN FLOWFILE b
      comma: SELECT a.id, c.id AS top FROM FLOWFILE a, FLOWFILE b, FLOWFILE c WHERE a.boss = b.id AND b.boss = c.id ORDER BY 1
      unequal: SELECT a.id, COUNT(b.id) AS above FROM FLOWFILE a LEFT JOIN FLOWFILE b ON b.salary > a.salary GROUP BY a.id ORDER BY 1
      using: SELECT * FROM (SELECT id, dept FROM FLOWFILE) a JOIN (SELECT MAX(id) AS id, dept FROM FLOWFILE GROUP BY dept) b USING (dept) ORDER BY 2
      natural: SELECT * FROM (SELECT name, id FROM FLOWFILE) a NATURAL JOIN (VALUES (2, 'x'), (9, 'y')) b (id, tag)
      lookup: SELECT f.id, d.title FROM FLOWFILE f JOIN (VALUES ('eng', 'Build'), ('ops', 'Serve')) AS d (dept, title) ON f.dept = d.dept WHERE f.id IN (2, 3) ORDER BY 1
      derived: SELECT t.k FROM (SELECT id * 2 AS k FROM FLOWFILE) t WHERE t.k > 7
      scalar: SELECT id FROM FLOWFILE WHERE salary > (SELECT AVG(salary) FROM FLOWFILE)
      scalar in list: SELECT id, (SELECT MAX(id) FROM FLOWFILE) - id AS behind FROM FLOWFILE WHERE id > 3
      correlated: SELECT id FROM FLOWFILE a WHERE salary = (SELECT MAX(salary) FROM FLOWFILE b WHERE b.dept = a.dept) ORDER BY id
      correlated count: SELECT id, (SELECT COUNT(*) FROM FLOWFILE b WHERE b.boss = a.id) AS reports FROM FLOWFILE a ORDER BY id
      exists: SELECT id FROM FLOWFILE a WHERE EXISTS (SELECT 1 FROM FLOWFILE b WHERE b.boss = a.id) ORDER BY id
      not exists: SELECT id FROM FLOWFILE a WHERE NOT EXISTS (SELECT * FROM FLOWFILE b WHERE b.id > a.id)
      in: SELECT id FROM FLOWFILE WHERE id IN (SELECT boss FROM FLOWFILE) ORDER BY id
      not in with null: SELECT id FROM FLOWFILE WHERE id NOT IN (SELECT boss FROM FLOWFILE)
      not in: SELECT id FROM FLOWFILE WHERE id NOT IN (SELECT boss FROM FLOWFILE WHERE boss IS NOT NULL) ORDER BY id
      in pair: SELECT id FROM FLOWFILE WHERE (dept, salary) IN (SELECT dept, MIN(salary) FROM FLOWFILE GROUP BY dept) ORDER BY id
      all: SELECT id FROM FLOWFILE WHERE salary >= ALL (SELECT salary FROM FLOWFILE WHERE dept = 'ops') ORDER BY id
      some: SELECT id FROM FLOWFILE WHERE id < SOME (SELECT boss FROM FLOWFILE) ORDER BY id
      with: WITH totals AS (SELECT dept, SUM(salary) AS total FROM FLOWFILE GROUP BY dept), best (most) AS (SELECT MAX(total) FROM totals) SELECT dept FROM totals, best WHERE total = most
      recursive: WITH RECURSIVE n (k) AS (VALUES (1) UNION ALL SELECT k * 2 FROM n WHERE k < 8) SELECT k FROM n
      lateral: SELECT a.id, t.n FROM FLOWFILE a, LATERAL (SELECT COUNT(*) AS n FROM FLOWFILE b WHERE b.dept = a.dept) t WHERE a.id < 4 ORDER BY 1
    out:
      original: {file: staff.csv}
      inner: '[{"id":2,"boss_name":"Ada Lovelace"},{"id":3,"boss_name":"Ada Lovelace"},{"id":4,"boss_name":"Cleo"},{"id":5,"boss_name":"Cleo"}]'
      left: '[{"id":1,"b":null},{"id":2,"b":1},{"id":3,"b":1},{"id":4,"b":null},{"id":5,"b":null}]'
      right: '[{"id":2,"b":1},{"id":3,"b":1},{"id":null,"b":2}]'
      full: '[{"id":1,"b":null},{"id":2,"b":null},{"id":3,"b":null},{"id":4,"b":null},{"id":5,"b":1},{"id":null,"b":2},{"id":null,"b":3},{"id":null,"b":4},{"id":null,"b":5}]'
      cross: '[{"n":25}]'
      comma: '[{"id":4,"top":1},{"id":5,"top":1}]'
      unequal: '[{"id":1,"above":0},{"id":2,"above":1},{"id":3,"above":1},{"id":4,"above":3},{"id":5,"above":0}]'
      using: '[{"dept":"eng","id":1,"id0":2},{"dept":"eng","id":2,"id0":2},{"dept":"ops","id":3,"id0":4},{"dept":"ops","id":4,"id0":4}]'
      natural: '[{"id":2,"name":"bob","tag":"x"}]'
      lookup: '[{"id":2,"title":"Build"},{"id":3,"title":"Serve"}]'
      derived: '[{"k":8},{"k":10}]'
      scalar: '[{"id":1}]'
      scalar in list: '[{"id":4,"behind":1},{"id":5,"behind":0}]'
      correlated: '[{"id":1},{"id":3}]'
      correlated count: '[{"id":1,"reports":2},{"id":2,"reports":0},{"id":3,"reports":2},{"id":4,"reports":0},{"id":5,"reports":0}]'
      exists: '[{"id":1},{"id":3}]'
      not exists: '[{"id":5}]'
      in: '[{"id":1},{"id":3}]'
      not in with null: '[]'
      not in: '[{"id":2},{"id":4},{"id":5}]'
      in pair: '[{"id":2},{"id":4}]'
      all: '[{"id":1},{"id":2},{"id":3}]'
      some: '[{"id":1},{"id":2}]'
      with: '[{"dept":"eng"}]'
      recursive: '[{"k":1},{"k":2},{"k":4},{"k":8}]'
      lateral: '[{"id":1,"n":2},{"id":2,"n":2},{"id":3,"n":2}]'

  - name: window functions
    properties:
      row number: SELECT id, ROW_NUMBER() OVER (ORDER BY name DESC) AS n FROM FLOWFILE ORDER BY id
      ranks: SELECT id, RANK() OVER (ORDER BY salary) AS r, DENSE_RANK() OVER (ORDER BY salary) AS d FROM FLOWFILE ORDER BY id
      partition: SELECT id, COUNT(*) OVER (PARTITION BY dept) AS n, MAX(salary) OVER (PARTITION BY dept) AS m FROM FLOWFILE ORDER BY id
      whole: SELECT id, SUM(id) OVER () AS s, AVG(rating) OVER () AS a FROM FLOWFILE ORDER BY id LIMIT 2
      running: SELECT id, SUM(id) OVER (ORDER BY salary) AS s FROM FLOWFILE ORDER BY id
      running rows: SELECT id, SUM(bonus) OVER (ORDER BY id ROWS UNBOUNDED PRECEDING) AS s FROM FLOWFILE ORDER BY id
      sliding: SELECT id, SUM(salary) OVER w AS s, MIN(rating) OVER w AS m FROM FLOWFILE WINDOW w AS (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING) ORDER BY id
      ahead: SELECT id, COUNT(*) OVER (ORDER BY id ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING) AS n FROM FLOWFILE ORDER BY id
      range: SELECT id, COUNT(*) OVER (ORDER BY salary RANGE BETWEEN 25000 PRECEDING AND CURRENT ROW) AS n FROM FLOWFILE WHERE id < 5 ORDER BY id
      exclude: SELECT id, SUM(id) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING EXCLUDE CURRENT ROW) AS s FROM FLOWFILE ORDER BY id
      lag and lead: SELECT id, LAG(name) OVER (ORDER BY id) AS a, LEAD(id, 2, 0) OVER (ORDER BY id) AS b FROM FLOWFILE ORDER BY id
      first and last: SELECT id, FIRST_VALUE(id) OVER (PARTITION BY dept ORDER BY salary) AS f, LAST_VALUE(id) OVER (PARTITION BY dept ORDER BY salary) AS l FROM FLOWFILE ORDER BY id
      nth: SELECT id, NTH_VALUE(name, 2) OVER (PARTITION BY dept ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS n FROM FLOWFILE ORDER BY id LIMIT 3
      ntile: SELECT id, NTILE(3) OVER (ORDER BY id) AS t FROM FLOWFILE ORDER BY id
      top of each: SELECT id FROM (SELECT id, ROW_NUMBER() OVER (PARTITION BY dept ORDER BY salary DESC) AS n FROM FLOWFILE) WHERE n = 1 ORDER BY id
      qualify: SELECT id FROM FLOWFILE QUALIFY RANK() OVER (ORDER BY salary) = 2 ORDER BY id
      over groups: SELECT dept, SUM(id) AS s, RANK() OVER (ORDER BY SUM(id) DESC) AS r FROM FLOWFILE GROUP BY dept ORDER BY r
    out:
      original: {file: staff.csv}
      row number: '[{"id":1,"n":5},{"id":2,"n":2},{"id":3,"n":4},{"id":4,"n":3},{"id":5,"n":1}]'
      ranks: '[{"id":1,"r":4,"d":3},{"id":2,"r":2,"d":2},{"id":3,"r":2,"d":2},{"id":4,"r":1,"d":1},{"id":5,"r":5,"d":4}]'
      partition: '[{"id":1,"n":2,"m":120000},{"id":2,"n":2,"m":120000},{"id":3,"n":2,"m":85000},{"id":4,"n":2,"m":85000},{"id":5,"n":1,"m":null}]'
      whole: '[{"id":1,"s":15,"a":2.0625},{"id":2,"s":15,"a":2.0625}]'
      running: '[{"id":1,"s":10},{"id":2,"s":9},{"id":3,"s":9},{"id":4,"s":4},{"id":5,"s":15}]'
      running rows: '[{"id":1,"s":1500.50},{"id":2,"s":1750.75},{"id":3,"s":1750.75},{"id":4,"s":1850.74},{"id":5,"s":1850.84}]'
      sliding: '[{"id":1,"s":205000,"m":3.25},{"id":2,"s":290000,"m":-1.5},{"id":3,"s":231001,"m":-1.5},{"id":4,"s":146001,"m":-1.5},{"id":5,"s":61001,"m":2.0}]'
      ahead: '[{"id":1,"n":4},{"id":2,"n":3},{"id":3,"n":2},{"id":4,"n":1},{"id":5,"n":0}]'
      range: '[{"id":1,"n":1},{"id":2,"n":3},{"id":3,"n":3},{"id":4,"n":1}]'
      exclude: '[{"id":1,"s":2},{"id":2,"s":4},{"id":3,"s":6},{"id":4,"s":8},{"id":5,"s":4}]'
      lag and lead: '[{"id":1,"a":null,"b":3},{"id":2,"a":"Ada Lovelace","b":4},{"id":3,"a":"bob","b":5},{"id":4,"a":"Cleo","b":0},{"id":5,"a":"Dan_O''Neil","b":0}]'
      first and last: '[{"id":1,"f":2,"l":1},{"id":2,"f":2,"l":2},{"id":3,"f":4,"l":3},{"id":4,"f":4,"l":4},{"id":5,"f":5,"l":5}]'
      nth: '[{"id":1,"n":"bob"},{"id":2,"n":"bob"},{"id":3,"n":"Dan_O''Neil"}]'
      ntile: '[{"id":1,"t":1},{"id":2,"t":1},{"id":3,"t":2},{"id":4,"t":2},{"id":5,"t":3}]'
      top of each: '[{"id":1},{"id":3},{"id":5}]'
      qualify: '[{"id":2},{"id":3}]'
      over groups: '[{"dept":"ops","s":7,"r":1},{"dept":null,"s":5,"r":2},{"dept":"eng","s":3,"r":3}]'
