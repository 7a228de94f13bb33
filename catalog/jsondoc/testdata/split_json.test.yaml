processor: SplitJson
properties: {JsonPath Expression: $}

tests:
  - name: splits an array and numbers the splits
    in: {content: '[{"a":1},{"a":2}]', attributes: {filename: in.json, kept: "yes"}}
    out:
      split:
        - content: '{"a":1}'
          attributes: {fragment.index: "0", fragment.count: "2", segment.original.filename: in.json, filename: in.json, kept: "yes", fragment.identifier: {matches: "[-0-9a-f]{36}"}}
        - content: '{"a":2}'
          attributes: {fragment.index: "1", fragment.count: "2"}
      original:
        content: '[{"a":1},{"a":2}]'
        attributes: {fragment.count: "2", fragment.index: null, segment.original.filename: null, fragment.identifier: {matches: "[-0-9a-f]{36}"}}

  - name: splits a split
    in: {content: "[1]", attributes: {filename: inner, segment.original.filename: outer, fragment.index: "4", fragment.count: "9"}}
    out:
      split: {attributes: {segment.original.filename: inner, fragment.index: "0", fragment.count: "1"}}
      original: {attributes: {segment.original.filename: outer, fragment.index: "4", fragment.count: "1"}}

  - name: writes every kind of element
    in: "[\r\n  { \"a\" : [ 1, 2.50 ], \"s\": \"\\u00e9\\/\\n😀\" },\r\n  \"x \\\"é\\\"\", \"\", 1e2, -0, 10, true, null, [ ], {}\r\n]\r\n"
    out:
      split: ['{"a":[1,2.5],"s":"é/\n😀"}', x "é", "", "100.0", "0", "10", "true", "", "[]", "{}"]
      original: {}

  - name: writes null as a word
    properties: {Null Value Representation: the string 'null'}
    in: "[null,[null]]"
    out:
      split: ["null", "[null]"]
      original: {}

  - name: makes nothing of an empty array
    in: "[]"
    out:
      original: {attributes: {fragment.count: "0"}}

  - name: follows names
    properties: {JsonPath Expression: $.data.rows}
    in: '{"rows":[0],"data":{"skip":{"rows":[1]},"rows":[2,3]},"after":[4]}'
    out:
      split: ["2", "3"]
      original: {}

  - name: takes the values of an object or an array with a wildcard
    properties: {JsonPath Expression: $.*}
    in: ['{"b":{"x":1},"a":2}', "[3]", "{}", "5", "null"]
    out:
      split: ['{"x":1}', "2", "3"]
      original: ['{"b":{"x":1},"a":2}', "[3]", "{}", "5"]
      failure: "null"

  - name: takes a wildcard after a name
    properties: {JsonPath Expression: "$.a[*]"}
    in: ['{"a":[1]}', '{"a":null}', '{"a":"text"}', '{"b":[2]}']
    out:
      split: "1"
      original: ['{"a":[1]}', '{"a":null}', '{"a":"text"}']
      failure: '{"b":[2]}'

  - name: filters
    properties: {JsonPath Expression: "$[?(@.n > 1)]"}
    in: ['[{"n":1},{"n": 2},{"n":3}]', '[{"n":0}]']
    out:
      split: [{content: '{"n":2}', attributes: {fragment.count: "2"}}, '{"n":3}']
      original: [{}, {attributes: {fragment.count: "0"}}]

  - name: scans
    properties: {JsonPath Expression: $..id}
    in: '{"id":"a","x":[{"id":null},{"id":[1]}]}'
    out:
      split: [a, "", "[1]"]
      original: {}

  - name: takes an array by index
    properties: {JsonPath Expression: "$[1]"}
    in: ["[[1],[2,3]]", "[1,2]", "[1]"]
    out:
      split: ["2", "3"]
      original: "[[1],[2,3]]"
      failure: ["[1,2]", "[1]"]

  - name: fails where there is no array
    properties: {JsonPath Expression: $.a}
    in: &other ['{"a":{}}', '{"a":1}', '{"a":null}', '{"b":[]}', "[1]"]
    out:
      failure: *other

  - name: splits nothing from a broken document
    in: &bad ["", "null", "[1,2", "[1,2,]", '[1,{"a"}]']
    out:
      failure: *bad

  - name: limits strings
    properties: {Max String Length: 3 B}
    in: '["abc","abcd"]'
    out:
      failure: {attributes: {fragment.count: null}}

  - name: fails on a second array
    differs: NiFi drops all but the first.
    in: "[1]\n[2]\n"
    out:
      failure: "[1]\n[2]\n"

  - name: needs a path
    properties: {JsonPath Expression: null}
    invalid: JsonPath Expression

  - name: refuses a malformed path
    properties: {JsonPath Expression: "$[?(@.a"}
    invalid: JsonPath Expression
