processor: AttributesToJSON
properties: {Destination: flowfile-content}

tests:
  - name: writes to an attribute by default
    properties: {Destination: null, Attributes List: a}
    in: {content: body, attributes: {a: "1", b: "2"}}
    out:
      success: {content: body, attributes: {JSONAttributes: '{"a":"1"}', mime.type: null}}

  - name: writes listed attributes in NiFi's order
    properties: {Attributes List: "name, id ,city,zip,país,amount,Aa,BB"}
    in: {content: body, attributes: {name: Ann, id: "7", city: Oslo, zip: "00731", país: "NO", amount: "1.50"}}
    out:
      success:
        content: '{"zip":"00731","Aa":"","BB":"","amount":"1.50","país":"NO","city":"Oslo","name":"Ann","id":"7"}'
        attributes: {mime.type: application/json, JSONAttributes: null}

  - name: orders a short list
    properties: {Attributes List: "one,two,three"}
    in: x
    out:
      success: '{"two":"","three":"","one":""}'

  - name: orders a list with repeats and gaps
    properties: {Attributes List: "one,two,,one,one,two,one,six,one,one,"}
    in: x
    out:
      success: '{"six":"","one":"","two":""}'

  - name: writes null only for what is missing
    properties: {Attributes List: "a,b", Null Value: true}
    in: {attributes: {a: ""}}
    out:
      success: '{"a":"","b":null}'

  - name: leaves out the core attributes
    properties: {Include Core Attributes: false}
    in:
      - attributes: {name: Ann, city: Oslo, zip: "1", mime.type: a/b, priority: "1", absolute.path: /}
      - attributes: {}
    out:
      success: [{matches: '\{("(name|city|zip)":"\w+",?){3}\}'}, "{}"]

  - name: writes all attributes
    varies: [content]
    in: {attributes: {filename: f, a: "1"}}
    out:
      success: {matches: '\{("(a|path|filename|uuid)":"[^"]+",?){4}\}'}

  - name: writes core attributes that are asked for
    properties: {Include Core Attributes: false, Attributes List: filename, Attributes Regular Expression: path}
    in: {attributes: {filename: f, path: p/}}
    out:
      success: '{"filename":"f","path":"p/"}'

  - name: adds matches of whole names after the list
    properties: {Attributes List: x.2, Attributes Regular Expression: "${literal('x')}\\..*"}
    in: {attributes: {x.1: a, x.2: b, x.3: c, ax.1: d}}
    out:
      success: {matches: '\{"x.2":"b",("x.[13]":"[ac]",?){2}\}'}

  - name: escapes content
    properties: {Attributes List: a}
    in: &awkward {attributes: {a: "\"\\/\t\r\n\x1b<é>\u2028😀"}}
    out:
      success: "{\"a\":\"\\\"\\\\/\\t\\r\\n\\u001B<é>\u2028\\uD83D\\uDE00\"}"

  - name: escapes an attribute
    properties: {Attributes List: a, Destination: flowfile-attribute}
    in: *awkward
    out:
      success: {attributes: {JSONAttributes: "{\"a\":\"\\\"\\\\/\\t\\r\\n\\u001B<é>\u2028😀\"}"}}

  - name: escapes JSON by default
    properties: {Attributes List: a}
    in: {attributes: {a: '{"b":1}'}}
    out:
      success: '{"a":"{\"b\":1}"}'

  - name: nests JSON
    properties: {Attributes List: "a,b,c,d", JSON Handling Strategy: NESTED, Null Value: true}
    in: {attributes: {a: ' {"x": [1, 2.50, "\u00e9😀", null]} ', b: "12", c: " [open"}}
    out:
      success: '{"a":{"x":[1,2.5,"é\uD83D\uDE00",null]},"b":"12","c":" [open","d":null}'

  - name: fails on brackets that hold no JSON
    properties: {JSON Handling Strategy: NESTED}
    in: {content: body, attributes: {a: "[INFO]"}}
    out:
      failure: {content: body, attributes: {mime.type: null}}

  - name: fails on two values in one attribute
    differs: NiFi drops the second.
    properties: {JSON Handling Strategy: NESTED, Attributes List: a}
    in: {attributes: {a: "[1] [2]"}}
    out:
      failure: {}

  - name: indents
    properties: {Attributes List: "a,b", JSON Handling Strategy: NESTED, Pretty Print: true}
    in: {attributes: {a: '{"x":[1,{"y":[]},[2]],"z":{}}', b: text}}
    out:
      success: |-
        {
          "a" : {
            "x" : [ 1, {
              "y" : [ ]
            }, [ 2 ] ],
            "z" : { }
          },
          "b" : "text"
        }

  - name: indents nothing
    properties: {Attributes Regular Expression: none, Pretty Print: true}
    in: x
    out:
      success: "{ }"

  - name: does not indent an attribute
    properties: {Attributes List: a, Pretty Print: true, Destination: flowfile-attribute}
    in: x
    out:
      success: {attributes: {JSONAttributes: '{"a":""}'}}

  - name: refuses a bad regular expression
    properties: {Attributes Regular Expression: (}
    invalid: Attributes Regular Expression
