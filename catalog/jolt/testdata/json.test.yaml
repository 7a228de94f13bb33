processor: JoltTransformJSON
tests:
  - name: runs a chain with comments
    properties:
      Jolt Specification: |
        [ // rename, then compute
          {"operation": "shift", "spec": {"id": "order.id", "items": {"*": {"sku": "skus[]", "n": "counts[]"}}, "url": "url"}},
          /* the newer name */ {"operation": "modify-overwrite", "spec": {"total": "=intSum(@(1,counts))"}},
          {"operation": "remove", "spec": {"counts": ""}},
          {"operation": "default", "spec": {"order": {"state": "new"}}}
        ]
    in: '{"url":"a://b","items":[{"sku":"a","n":1},{"sku":"b","n":5}],"id":7} // an order'
    out:
      success:
        content: '{"order":{"id":7,"state":"new"},"skus":["a","b"],"url":"a://b","total":6}'
        attributes: {mime.type: application/json}

  - name: shifts in the order of the specification unless a wildcard competes
    properties:
      Jolt Transform: jolt-transform-shift
      Jolt Specification: '{"p":{"b":"p.b","a":"p.a","x-*":"p.&(0,1)"},"q":{"b":"q.B","*":"q.&","$":"q.key","#on":"q.flag"},"r":{"*":{"t":{"1":{"@(2,v)":"r[#4].v"}}}}}'
    in: '{"r":[{"t":1,"v":"a"},{"t":2,"v":"b"},{"t":1,"v":"c"}],"q":{"a":1,"b":2},"p":{"x-y":0,"a":1,"b":2}}'
    out:
      success: '{"p":{"b":2,"a":1,"y":0},"q":{"key":"q","flag":"on","a":1,"B":2},"r":[{"v":"a"},null,{"v":"c"}]}'

  - name: gives null if a shift matches nothing
    properties: {Jolt Transform: jolt-transform-shift, Jolt Specification: '{"a":"b"}'}
    in: '{"c":1}'
    out: {success: "null"}

  - name: fails on a reference above the document
    properties: {Jolt Transform: jolt-transform-shift, Jolt Specification: '{"a":"&5"}'}
    in: '{"a":1}'
    out: {failure: {content: '{"a":1}', attributes: {mime.type: null}}}

  - name: fills in defaults
    properties: {Jolt Transform: jolt-transform-default, Jolt Specification: '{"a":1,"l[]":{"1":"x"},"m":{"*":{"k":[]}}}'}
    in: '{"a":null,"l":[],"m":{"p":{},"q":3}}'
    out: {success: '{"a":1,"l":[null,"x"],"m":{"p":{"k":[]},"q":3}}'}

  - name: removes
    properties: {Jolt Transform: jolt-transform-remove, Jolt Specification: '{"a|x_*":"","l":{"0":"","2":""}}'}
    in: '{"a":1,"x_1":2,"x_":3,"l":[0,1,2,3]}'
    out: {success: '{"x_":3,"l":[1,3]}'}

  - name: changes cardinality
    properties: {Jolt Transform: jolt-transform-card, Jolt Specification: '{"a":"MANY","b":"ONE","c":"MANY"}'}
    in: '{"a":1,"b":[2,3],"c":null}'
    out: {success: '{"b":2,"c":[],"a":[1]}'}

  - name: sorts and indents
    properties: {Jolt Transform: jolt-transform-sort, Pretty Print: "true"}
    in: '{"b":[{"z":1.50,"y":1e3},[]],"a":{},"~c":"é😀"}'
    out:
      success: |-
        {
          "~c" : "é😀",
          "a" : { },
          "b" : [ {
            "y" : 1000.0,
            "z" : 1.5
          }, [ ] ]
        }

  - name: escapes what is not ASCII
    properties: {Jolt Transform: jolt-transform-sort, Retain Unicode Escape Sequences: "true"}
    in: '{"é":"\u00e9😀\n"}'
    out: {success: '{"\u00E9":"\u00E9\uD83D\uDE00\n"}'}

  - name: modifies what is null or absent
    properties: {Jolt Transform: jolt-transform-modify-default, Jolt Specification: '{"a":9,"b":9,"c":"@(1,a)"}'}
    in: '{"a":1,"b":null}'
    out: {success: '{"a":1,"b":9,"c":1}'}

  - name: defines what is absent
    properties: {Jolt Transform: jolt-transform-modify-define, Jolt Specification: '{"a":9,"b":9,"c":"@(1,a)"}'}
    in: '{"a":1,"b":null}'
    out: {success: '{"a":1,"b":null,"c":1}'}

  - name: has the functions of text and lists
    properties:
      Jolt Transform: jolt-transform-modify-overwrite
      Jolt Specification: |
        {"s": "=trim", "a": "=toUpper(@(1,l))", "b": "=concat(@(1,s), ', ', 1.50, @(1,no), @(1,l))", "c": "=join('-', a, '', 2, '')",
         "d": "=substring(@(1,s), 1, 3)", "e": "=replace(@(1,s), 'b', '$')", "f": "=replaceAll(@(1,s), '(.)c', '<$1>')",
         "g": "=sort(c, a, B)", "h": "=lastElement(@(1,l))", "i": "=toBoolean('TRUE')", "j": "=toString(@(1,m))",
         "k": "=squashDuplicates(1, 1.0, '1', 1)", "n": "=unknown(5)", "o": ["=substring(@(1,s), 0, 9)", "none"], "p": "=toLower(@(1,s))"}
    in: '{"s":" Abc ","l":["x",1],"m":{"k":[null]}}'
    out:
      success: '{"s":"Abc","l":["x",1],"m":{"k":[null]},"a":["X",1],"b":"Abc, 1.5[x, 1]","c":"a-2-","d":"bc","e":"A$c","f":"A<b>","g":["B","a","c"],"h":1,"i":true,"j":"{k=[null]}","k":[1,1.0,"1"],"n":5,"o":"none","p":"abc"}'

  - name: has the functions of numbers
    properties:
      Jolt Transform: jolt-transform-modify-overwrite
      Jolt Specification: |
        {"a": "=avg(1, '2', x)", "b": "=intSum(1.9, '2')", "c": "=doubleSum(0.1, 0.2)", "d": "=intSubtract(1, 3)", "e": "=doubleSubtract(1.5, 1)",
         "f": "=multiply(3, '4')", "g": "=multiplyAndRound(2, 1.005, 1)", "h": "=divideAndRound(2, 1.005, 1)", "i": "=divide(1, 0)",
         "j": "=divideAndRound(0, 'half_even', 5, 2)", "k": "=divideAndRound(-1, 'FLOOR', -11, 1)", "l": "=abs(-1, '-2.5', x)",
         "m": "=longSubtract(5000000000, 4000000000)", "n": "=toDouble('1e7')", "o": "=longSum(5000000000, 1)", "p": "=toDouble('NaN')", "q": "=doubleSubtract(1.5, 1.0)"}
    in: '{}'
    out:
      success: '{"a":1.5,"b":3,"c":0.30000000000000004,"d":-2,"f":12,"g":1.01,"h":1.0,"j":2.0,"k":-20.0,"l":[1,2.5,"x"],"m":1000000000,"n":1.0E7,"o":5000000001,"p":"NaN","q":0.5}'

  - name: has the functions of dates
    properties:
      Jolt Transform: jolt-transform-modify-overwrite
      Jolt Specification: |
        {"a": "=fromEpochMilli(86400000)", "b": "=fromEpochMilli(0, 'HH:mm', 'Asia/Tokyo')", "c": "=toEpochMilli('1970-01-02', 'yyyy-MM-dd', '+01:00')",
         "d": "=formatDate('2024-03-01', 'yyyy-MM-dd', 'd MMM yy')", "e": "=formatDate('2024-03-01 00:30', 'yyyy-MM-dd HH:mm', 'dd HH', 'Europe/Paris', 'UTC')",
         "f": "=dateAdd('2024-01-31', 'yyyy-MM-dd', 'P1M', 'UTC')", "g": "=dateSubstract('2024-03-31 12:00', 'yyyy-MM-dd HH:mm', 'P1DT1H30M', 'Europe/Paris')",
         "h": "=toEpochMilli('soon', 'yyyy', 'UTC')", "i": "=now('G', 'UTC')"}
    in: '{}'
    out:
      success:
        matches: '\{"a":"1970-01-02T00:00:00Z","b":"09:00","c":82800000,"d":"1 Mar 24","e":"29 23","f":"2024-02-29","g":"2024-03-30 10:30","i":"AD"\}'

  - name: keeps every digit
    differs: NiFi rounds to a double.
    properties: {Jolt Transform: jolt-transform-sort}
    in: '[123456789012345678.91,123456789012345678901234567890]'
    out: {success: '[123456789012345678.91,123456789012345678901234567890]'}

  - name: neither wraps around nor drops fractions
    differs: NiFi wraps at 32 bits, compares the whole parts, and does not sort 2 with 1.5.
    properties:
      Jolt Transform: jolt-transform-modify-overwrite
      Jolt Specification: '{"a":"=toInteger(3000000000)","b":"=intSum(2147483647,1)","c":"=max(2,2.5)","d":"=sort(2,1.5)"}'
    in: '{}'
    out: {success: '{"a":3000000000,"b":2147483648,"c":2.5,"d":[1.5,2]}'}

  - name: keeps two copies apart
    differs: NiFi changes both.
    properties: {Jolt Specification: '[{"operation":"shift","spec":{"a":["x","y"]}},{"operation":"remove","spec":{"x":{"k":""}}}]'}
    in: '{"a":{"k":1}}'
    out: {success: '{"x":{},"y":{"k":1}}'}

  - name: transforms lines
    properties: {Jolt Transform: jolt-transform-shift, Jolt Specification: '{"a":"b"}', JSON Source: JSON_LINES}
    in: ["{\"a\":1}\r\n \n{\"a\":\"x\"}", "{\"a\":1}\n{\"a\"\n"]
    out:
      success: {content: "{\"b\":1}\n{\"b\":\"x\"}\n", attributes: {mime.type: application/jsonl}}
      failure: {content: "{\"a\":1}\n{\"a\"\n", attributes: {mime.type: null}}

  - name: fails on lines that were taken for one document
    differs: NiFi drops all but the first line.
    properties: {Jolt Transform: jolt-transform-sort}
    in: "{\"a\":1}\n{\"a\":2}\n"
    out:
      failure: {attributes: {failure.reason: {matches: ".*line 2.*JSON_LINES"}}}

  - name: transforms an attribute
    properties: {Jolt Transform: jolt-transform-shift, Jolt Specification: '{"a":"b"}', JSON Source: ATTRIBUTE, JSON Source Attribute: doc}
    in: [{content: one, attributes: {doc: '{"a":1}'}}, two]
    out:
      success: {content: one, attributes: {doc: '{"b":1}', mime.type: null}}
      failure: two

  - name: takes the specification from expressions
    properties: {Jolt Transform: jolt-transform-shift, Jolt Specification: '{"a":"${to}"}'}
    in:
      - {content: '{"a":1}', attributes: {to: x}}
      - {content: '{"a":2}', attributes: {to: y.z}}
      - {content: '{"a":3}', attributes: {to: "*"}}
    out:
      success: ['{"x":1}', '{"y":{"z":2}}']
      failure: '{"a":3}'

  - name: reads the specification from a file
    files: {spec.json: '{"a":"b"}'}
    properties: {Jolt Transform: jolt-transform-shift, Jolt Specification: $TEST_DIR/spec.json}
    in: '{"a":1}'
    out: {success: '{"b":1}'}

  - name: fails on a long string
    properties: {Jolt Transform: jolt-transform-sort, Max String Length: 3 B}
    in: '["four"]'
    out: {failure: '["four"]'}

  - name: needs a specification
    invalid: must be set

  - name: refuses a specification for another operation
    properties: {Jolt Specification: '{"a":"b"}'}
    invalid: a chain must be an array

  - name: refuses a Java class
    properties: {Jolt Specification: '[{"operation":"com.example.Mine"}]'}
    invalid: not supported

  - name: refuses a custom transform
    properties: {Jolt Transform: jolt-transform-custom, Jolt Specification: "{}"}
    invalid: not supported
