processor: CalculateRecordStats
services:
  json: {type: JsonTreeReader}
properties: {Record Reader: json}

tests:
  - name: counts records
    in:
      content: |-
        {"s":"golf","n":1}
        {"s":"golf","n":1}
        {"s":"golf","n":2}
        {"s":"polo"}
        {"s":null,"n":1}
    out:
      success:
        - content: |-
            {"s":"golf","n":1}
            {"s":"golf","n":1}
            {"s":"golf","n":2}
            {"s":"polo"}
            {"s":null,"n":1}
          attributes: {record.count: "5"}

  - name: counts values
    properties:
      sport: '/s'
    in:
      content: |-
        {"s":"golf","n":1}
        {"s":"golf","n":1}
        {"s":"golf","n":2}
        {"s":"polo"}
        {"s":null,"n":1}
    out:
      success:
        - content: |-
            {"s":"golf","n":1}
            {"s":"golf","n":1}
            {"s":"golf","n":2}
            {"s":"polo"}
            {"s":null,"n":1}
          attributes: {recordStats.sport: "4", recordStats.sport.golf: "3", recordStats.sport.polo: "1", recordStats.sport.<null>: "1"}

  - name: keeps the most frequent of all categories
    properties:
      sport: '/s'
      n: '/n'
      Record Stats Limit: '2'
    in:
      content: |-
        {"s":"golf","n":1}
        {"s":"golf","n":1}
        {"s":"golf","n":2}
        {"s":"polo"}
        {"s":null,"n":1}
    out:
      success:
        - content: |-
            {"s":"golf","n":1}
            {"s":"golf","n":1}
            {"s":"golf","n":2}
            {"s":"polo"}
            {"s":null,"n":1}
          attributes: {recordStats.sport: "4", recordStats.n: "4", recordStats.sport.golf: "3", recordStats.n.1: "3", recordStats.n.2: null}

  - name: counts each element
    properties:
      t: '/t[*]'
    in:
      content: |-
        {"t":["a","b"]}
        {"t":["a"]}
    out:
      success:
        - content: |-
            {"t":["a","b"]}
            {"t":["a"]}
          attributes: {recordStats.t: "3", recordStats.t.a: "2"}

  - name: has fewer values than the limit
    differs: NiFi fails if only the totals take the attributes past the limit
    properties:
      a: '/a'
      b: '/b'
      Record Stats Limit: '3'
    in:
      content: '{"a":1,"b":2}'
    out:
      success:
        - content: '{"a":1,"b":2}'
          attributes: {recordStats.a.1: "1", recordStats.b.2: "1"}

  - name: finds a field by its alias
    properties:
      a: '/old'
    in:
      content: '{"new":"x"}'
    out:
      success:
        - content: '{"new":"x"}'
          attributes: {recordStats.a.x: "1"}
    services:
      json:
        type: JsonTreeReader
        properties:
          Schema Access Strategy: schema-text-property
          Schema Text: '{"type":"record","name":"r","fields":[{"name":"new","aliases":["old"],"type":"string"}]}'

  - name: fails on bad input
    properties:
      a: '/a'
    in:
      content: |-
        {"a":1}
        {"a":
    out:
      failure:
        - content: |-
            {"a":1}
            {"a":
