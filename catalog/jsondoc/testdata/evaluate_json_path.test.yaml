processor: EvaluateJsonPath
in: &order
  content: |
    {
      "id": 7, "price": 1.50, "big": 1e3, "paid": true, "note": null,
      "name": "Zo\u00eb \"Z\" 😀\n",
      "address": { "city": "Köln", "zip": "00731" },
      "items": [ { "sku": "a", "n": 1 }, { "sku": "b", "n": 5 } ],
      "none": []
    }
  attributes: {missing: earlier}

tests:
  - name: copies scalars to attributes
    properties:
      Destination: flowfile-attribute
      id: $.id
      price: $.price
      big: $.big
      paid: $.paid
      note: $.note
      name: $.name
      zip: $['address']['zip']
      last: $.items[-1].sku
      count: $.items.length()
      bare: address.city
      missing: $.nothing
    out:
      matched:
        attributes: {id: "7", price: "1.5", big: "1000.0", paid: "true", note: "", name: "Zoë \"Z\" 😀\n", zip: "00731", last: b, count: "2", bare: Köln, missing: ""}

  - name: writes null as a word
    properties: {Destination: flowfile-attribute, Null Value Representation: the string 'null', note: $.note, missing: $.nothing}
    out:
      matched: {attributes: {note: "null", missing: ""}}

  - name: skips a path that leads nowhere
    properties: {Destination: flowfile-attribute, Path Not Found Behavior: skip, missing: $.nothing, other: "$.items[9]", deep: $.note.x, note: $.note}
    out:
      matched: {attributes: {missing: earlier, other: null, deep: null, note: ""}}

  - name: warns of a path that leads nowhere
    properties: {Destination: flowfile-attribute, Path Not Found Behavior: warn, missing: $.nothing}
    out:
      matched: {attributes: {missing: ""}}

  - name: copies JSON to attributes
    properties:
      Destination: flowfile-attribute
      Return Type: json
      address: $.address
      skus: $.items[*].sku
      one: $.items[?(@.n > 2)].sku
      nothing: $.items[?(@.n > 9)]
      scan: $..n
      city: $.address.city
    out:
      matched:
        attributes: {address: '{"city":"Köln","zip":"00731"}', skus: '["a","b"]', one: '["b"]', nothing: "[]", scan: "[1,5]", city: Köln}

  - name: fails on an object where a scalar is wanted, and sets nothing
    properties: {Destination: flowfile-attribute, a: $.id, b: $.address}
    out:
      failure: {attributes: {a: null, b: null}}

  - name: fails on a filter where a scalar is wanted
    properties: {Destination: flowfile-attribute, a: "$.items[?(@.n > 2)].sku"}
    out:
      failure: {}

  - name: only checks the JSON without paths
    properties: {Destination: flowfile-attribute}
    in: ["{}", "{"]
    out:
      matched: "{}"
      failure: "{"

  - name: replaces the content with JSON
    properties: {items: $.items}
    out:
      matched: {content: '[{"sku":"a","n":1},{"sku":"b","n":5}]', attributes: {items: null, mime.type: null}}

  - name: replaces the content with a string
    properties: {name: $.name}
    out:
      matched: "Zoë \"Z\" 😀\n"

  - name: replaces the content with nothing for null
    properties: {note: $.note}
    out:
      matched: ""

  - name: leaves the content if the path leads nowhere
    properties: {a: $.nothing}
    out:
      unmatched: *order

  - name: fails on an array where scalar content is wanted
    properties: {Return Type: scalar, a: $.none}
    out:
      failure: *order

  - name: reads a scalar document
    properties: {a: $}
    in: ['"text"', " 12\r\n", "false"]
    out:
      matched: [text, "12", "false"]

  - name: fails on what is not JSON
    properties: {a: $.a}
    in: &bad ["", " \n", "null", "plain", '{"a":1', "{'a':1}", '{"a":1,}', '{"a":01}', "{\"a\":\"x\ty\"}"]
    out:
      failure: *bad

  - name: limits strings
    properties: {a: $.a, Max String Length: 5 B}
    in: ['{"a":"12345"}', '{"a":1,"b":"123456"}']
    out:
      matched: "12345"
      failure: '{"a":1,"b":"123456"}'

  - name: ignores a byte order mark
    properties: {a: $.a}
    differs: NiFi takes it for invalid JSON.
    in: "\uFEFF{\"a\":1}"
    out:
      matched: "1"

  - name: fails on JSON lines
    properties: {a: $.a}
    differs: NiFi drops all but the first line.
    in: "{\"a\":1}\n{\"a\":2}\n"
    out:
      failure: "{\"a\":1}\n{\"a\":2}\n"

  - name: keeps every digit
    properties: {a: $.a}
    differs: NiFi rounds to a double.
    in: '{"a":123456789012345678.91}'
    out:
      matched: "123456789012345678.91"

  - name: needs a path for content
    invalid: exactly one

  - name: refuses two paths for content
    properties: {a: $.a, b: $.b}
    invalid: exactly one

  - name: refuses a malformed path
    properties: {a: $.a.}
    invalid: '"a"'

  - name: refuses an empty path
    properties: {a: ""}
    invalid: '"a"'
