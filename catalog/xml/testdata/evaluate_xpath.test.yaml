processor: EvaluateXPath
in: "<r><a k='1'>é<![CDATA[<]]>z</a><a k='2'><b>3</b>\n <c/></a><p:d xmlns:p='u'>4</p:d></r>"
tests:
  - name: writes strings into attributes
    properties:
      Destination: flowfile-attribute
      first: /r/a
      text: /r/a[1]/text()
      key: //a[b = 3]/@k
      none: /r/none
      count: count(//a)
      sum: sum(//@k) div 2
      any: //*:d
      other: //d
      name: name(/r/*[last()])
      last: /r/a[last()]/@k
      cut: concat(substring(/r/a[1], 2, 1), string-length(/r/a[1]))
      joined: string-join(//@k, '+')
      union: //b | //a/@k
      back: //c/ancestor::*[1]/@k
      is: not(//b > 5) and ends-with(//b, '3')
    out:
      matched:
        attributes: {first: é<z, text: é<z, key: "2", none: "", count: "2", sum: "1.5", any: "4", other: "", name: "p:d", last: "2", cut: <3, joined: 1+2, union: "1", back: "2", is: "true"}
  - name: writes an element as a document
    properties: {x: "/r/a[2]"}
    out: {matched: "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<a k=\"2\">\n   <b>3</b>\n   <c/>\n</a>\n"}
  - name: attributes come in the order of their names
    properties: {Destination: flowfile-attribute, all: "string-join(/a/@*, ' ')"}
    in: <a z="1" b="2" m="3"/>
    out: {matched: {attributes: {all: 2 3 1}}}
  - name: attributes are written in that order
    properties: {x: /a}
    in: <a z="1" b="2"/>
    out: {matched: "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<a b=\"2\" z=\"1\"/>\n"}
  - name: writes a text node
    properties: {x: //b/text()}
    out: {matched: '<?xml version="1.0" encoding="UTF-8"?>3'}
  - name: writes a string as the content
    properties: {x: //b, Return Type: string}
    out: {matched: "3"}
  - name: needs one node
    properties: {x: //a}
    in: ["<r/>", "<r><a/><a/></r>", "<r>", "<!DOCTYPE a><a/>"]
    out: {unmatched: "<r/>", failure: ["<r><a/><a/></r>", "<r>", "<!DOCTYPE a><a/>"]}
  - name: an attribute is no document
    differs: NiFi leaves it in the queue for ever.
    properties: {x: "/r/a[1]/@k"}
    out: {failure: {}}
  - name: a number is no node
    properties: {x: count(//a)}
    out: {failure: {}}
  - name: names and a default namespace
    properties: {Destination: flowfile-attribute, plain: /r/a, any: "/*:r/*:a[2]", uri: namespace-uri(/*)}
    in: <r xmlns="u"><a>1</a><b/><a>2</a></r>
    out: {matched: {attributes: {plain: "", any: "2", uri: u}}}
  - name: allows a DTD
    differs: NiFi drops the text of the entity.
    properties: {x: /a, Return Type: string, Allow DTD: "true"}
    in: <!DOCTYPE a [<!ENTITY e "text">]><a>&e;</a>
    out: {matched: text}
  - name: refuses a later XPath
    differs: NiFi has XPath 3.1.
    properties: {x: "for $a in //a return $a"}
    invalid: not supported
  - name: refuses a prefix
    properties: {x: //p:d}
    invalid: "write *:d"
  - name: names a function that it lacks
    differs: NiFi has XPath 3.1.
    properties: {Destination: flowfile-attribute, name: "format-number(/a, '0')"}
    invalid: "not supported: format-number()"
