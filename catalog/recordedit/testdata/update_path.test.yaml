processor: UpdateRecord
services:
  json: {type: JsonTreeReader}
  csv: {type: CSVReader}
  lines: {type: JsonRecordSetWriter, properties: {Output Grouping: output-oneline}}
  table: {type: CSVRecordSetWriter}
properties: {Record Reader: json, Record Writer: lines, Replacement Value Strategy: record-path-value}

tests:
  - name: combines fields
    properties:
      '/full': "concat(/first, ' ', /last)"
    in:
      content: '{"first":"Ada","last":"King"}'
    out:
      success:
        - content: '{"first":"Ada","last":"King","full":"Ada King"}'

  - name: takes the field as the context
    properties:
      '/names[*]': 'toUpperCase(.)'
    in:
      content: '{"names":["a","b"]}'
    out:
      success:
        - content: '{"names":["A","B"]}'

  - name: reaches a neighbour
    properties:
      '/items[*]/total': 'multiply(../qty, ../price)'
    in:
      content: '{"items":[{"qty":2,"price":3},{"qty":4,"price":5}]}'
    out:
      success:
        - content: '{"items":[{"qty":2,"price":3,"total":6},{"qty":4,"price":5,"total":20}]}'

  - name: takes the path from an attribute
    properties:
      '/b': '/${from}'
    in:
      content: '{"a":1,"b":2}'
      attributes: {from: a}
    out:
      success:
        - content: '{"a":1,"b":1}'

  - name: copies a record
    properties:
      '/ship': '/bill'
    in:
      content: '{"bill":{"city":"York"}}'
    out:
      success:
        - content: '{"bill":{"city":"York"},"ship":{"city":"York"}}'

  - name: sets null if nothing is selected
    properties:
      '/a': "/b[. = 'no']"
    in:
      content: '{"a":"x","b":"y"}'
    out:
      success:
        - content: '{"a":null,"b":"y"}'

  - name: makes a record of several fields
    differs: NiFi fails unless the field is in the schema
    properties:
      '/part': '/all/*'
    in:
      content: '{"all":{"a":1,"b":"x"}}'
    out:
      success:
        - content: '{"all":{"a":1,"b":"x"},"part":{"a":1,"b":"x"}}'

  - name: refuses several values of one name
    properties:
      '/x': '/a[*]'
    in:
      content: '{"a":[1,2]}'
    out:
      failure:
        - content: '{"a":[1,2]}'
    varies: [record.error.message]

  - name: replaces the root with a record
    properties:
      '/': '/body'
    in:
      content: '{"id":1,"body":{"a":2}}'
    out:
      success:
        - content: '{"a":2}'

  - name: replaces the root with some fields
    properties:
      '/': "/*[startsWith(fieldName(.), 'a')]"
    in:
      content: '{"a1":1,"b":2,"a2":3}'
    out:
      success:
        - content: '{"a1":1,"a2":3}'

  - name: builds a record
    properties:
      '/': "recordOf('key', /id, 'name', /user/name)"
    in:
      content: '{"id":1,"user":{"name":"Ada"}}'
    out:
      success:
        - content: '{"key":1,"name":"Ada"}'

  - name: reformats a date
    properties:
      '/day': "format(toDate(., 'dd/MM/yyyy', 'PST'), 'yyyy-MM-dd HH', 'GMT+8:00')"
    in:
      content: '{"day":"31/01/2026"}'
    out:
      success:
        - content: '{"day":"2026-01-31 16"}'

  - name: honours an offset in a date
    differs: NiFi drops the offset
    properties:
      '/at': "format(toDate(., 'yyyy-MM-dd HH:mmXXX', 'UTC'), 'HH:mm', 'UTC')"
    in:
      content: '{"at":"2026-01-31 12:00+02:00"}'
    out:
      success:
        - content: '{"at":"10:00"}'

  - name: refuses an unknown zone
    differs: NiFi takes it as GMT
    properties:
      '/at': "format(., 'HH', 'Europe/Pariss')"
    in:
      content: '{"at":0}'
    out:
      failure:
        - content: '{"at":0}'
          attributes: {failure.reason: {matches: '.*unknown time zone.*'}}

  - name: compares fractions
    differs: NiFi drops the fraction before it compares
    properties:
      '/over': '/price > 100'
    in:
      content: '{"price":100.5}'
    out:
      success:
        - content: '{"price":100.5,"over":true}'

  - name: compares a number with text
    differs: in NiFi a number is never unequal to text
    properties:
      '/other': "/n != '5'"
    in:
      content: '{"n":6}'
    out:
      success:
        - content: '{"n":6,"other":true}'

  - name: compares a boolean with text
    differs: in NiFi a boolean never equals text
    properties:
      '/same': "/on = 'true'"
    in:
      content: '{"on":true}'
    out:
      success:
        - content: '{"on":true,"same":true}'

  - name: makes text of a number
    differs: NiFi gives the result the type of the argument
    properties:
      '/code': "padLeft(/n, 4, '0')"
    in:
      content: '{"n":7}'
    out:
      success:
        - content: '{"n":7,"code":"0007"}'

  - name: parses JSON in place
    differs: NiFi keeps the type string, and prints the record into it
    properties:
      '/body': "unescapeJson(., 'true')"
    in:
      content: '{"body":"{\"a\":1}"}'
    out:
      success:
        - content: '{"body":{"a":1}}'

  - name: escapes JSON
    properties:
      '/text': 'escapeJson(/a)'
    in:
      content: '{"a":{"b":[1,2]}}'
    out:
      success:
        - content: '{"a":{"b":[1,2]},"text":"{\"b\":[1,2]}"}'

  - name: fails on what is no number
    properties:
      '/n': 'add(/a, 1)'
    in:
      content: |-
        {"a":"1"}
        {"a":"x"}
    out:
      failure:
        - content: |-
            {"a":"1"}
            {"a":"x"}
    varies: [record.error.message]

  - name: refuses a malformed replacement
    differs: NiFi finds out at the first record
    properties:
      '/a': 'concat(/a'
    invalid: column 10

  - name: reads a date that was inferred as a number
    services:
      table: {type: CSVReader}
      rows: {type: CSVRecordSetWriter}
    properties:
      Record Reader: table
      Record Writer: rows
      /iso: format(toDate(/day, 'yyyyMMdd'), 'yyyy-MM-dd')
    in: "day\n20240131\n"
    out:
      success: "day,iso\n20240131,2024-01-31\n"
    differs: NiFi takes the number for milliseconds.
