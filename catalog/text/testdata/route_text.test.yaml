processor: RouteText
properties: {Matching Strategy: Contains}

tests:
  - name: sends each line down every route that it meets
    properties: {a: a, b: b}
    in: {content: "a1\r\nb2\nx\rab", attributes: {kept: yes}}
    out:
      a: {content: "a1\r\nab", attributes: {RouteText.Route: a, RouteText.Group: "", kept: yes}}
      b: "b2\nab"
      unmatched: {content: "x\r", attributes: {RouteText.Route: unmatched}}
      original: {content: "a1\r\nb2\nx\rab", attributes: {RouteText.Route: original, RouteText.Group: null}}
  - name: all conditions
    properties: {Routing Strategy: Route to 'matched' if line matches all conditions, a: a, b: b}
    in: "a\nab\nb\nba\n"
    out: {matched: "ab\nba\n", unmatched: "a\nb\n", original: {}}
  - name: any condition
    properties: {Routing Strategy: Route to 'matched' if lines matches any condition, a: a, b: b}
    in: "a\nab\nc\nb\n"
    out: {matched: "a\nab\nb\n", unmatched: "c\n", original: {}}
  - name: starts with, trimmed and in any case
    properties: {Matching Strategy: Starts With, Ignore Case: true, hit: "${want}"}
    in: {content: "  Été 1\nun été\n", attributes: {want: éTÉ}}
    out: {hit: "  Été 1\n", unmatched: "un été\n", original: {}}
  - name: ends with, not trimmed
    properties: {Matching Strategy: Ends With, Ignore Leading/Trailing Whitespace: false, hit: z}
    in: "az\r\naz \nAZ\n"
    out: {hit: "az\r\n", unmatched: "az \nAZ\n", original: {}}
  - name: equals
    properties: {Matching Strategy: Equals, hit: a}
    in: "a\t\naa\n"
    out: {hit: "a\t\n", unmatched: "aa\n", original: {}}
  - name: drops blank lines
    properties: {Matching Strategy: Matches Regular Expression, blank: ^$}
    in: "a\n\n \r\nb"
    out: {blank: "\n \r\n", unmatched: "a\nb", original: {}}
  - name: an empty line is empty when it is not trimmed
    differs: An empty line keeps its ending.
    properties: {Matching Strategy: Matches Regular Expression, Ignore Leading/Trailing Whitespace: false, blank: ^$}
    in: "a\n\n \n"
    out: {blank: "\n", unmatched: "a\n \n", original: {}}
  - name: a pattern from an attribute
    properties: {Matching Strategy: Contains Regular Expression, Ignore Case: true, hit: "${pattern}"}
    in: {content: "xA1x\nab\n", attributes: {pattern: 'a\d'}}
    out: {hit: "xA1x\n", unmatched: "ab\n", original: {}}
  - name: expressions see the line, its number and the attributes
    properties:
      Matching Strategy: Satisfies Expression
      header: ${lineNo:le(${skip})}
      long: ${line:length():gt(3)}
    in: {content: "id\nab\nabc\n", attributes: {skip: 1}}
    out: {header: "id\n", long: "abc\n", unmatched: "ab\n", original: {}}
  - name: groups lines
    properties: {Grouping Regular Expression: "(.*?),(.*?),.*", hit: "!"}
    ordered: false
    in: "a,b,1!\nc,d,2!\nnone!\na,b,3!\na,b,4\n"
    out:
      hit:
        - {content: "a,b,1!\na,b,3!\n", attributes: {RouteText.Group: "a, b"}}
        - {content: "c,d,2!\n", attributes: {RouteText.Group: "c, d"}}
        - {content: "none!\n", attributes: {RouteText.Group: ""}}
      unmatched: {content: "a,b,4\n", attributes: {RouteText.Group: "a, b"}}
      original: {}
  - name: empty content
    properties: {a: a}
    in: ""
    out: {original: ""}
  - name: another character set
    properties: {Character Set: ISO-8859-1, hit: é}
    in: {base64: 6QphCuk=}
    out: {hit: {base64: 6Qrp}, unmatched: "a\n", original: {}}
  - name: UTF-16 gets one byte order mark
    differs: Writes a mark before every line.
    properties: {Character Set: UTF-16, hit: a}
    in: {base64: /v8AYQAKAGE=}
    out: {hit: {base64: /v8AYQAKAGE=}, original: {}}
  - name: conditions do not see a byte order mark
    differs: The mark is part of the first line.
    properties: {Matching Strategy: Starts With, header: id}
    in: "\ufeffid\n1\n"
    out: {header: "\ufeffid\n", unmatched: "1\n", original: {}}
  - name: keeps bytes that are not UTF-8
    differs: Writes U+FFFD.
    properties: {hit: a}
    in: {base64: YekK}
    out: {hit: {base64: YekK}, original: {}}
  - name: needs a condition
    invalid: no condition
  - name: needs a true or false
    properties: {Matching Strategy: Satisfies Expression, a: "${line}"}
    invalid: true or false
  - name: needs a group to group by
    properties: {Grouping Regular Expression: ".*", a: a}
    invalid: capturing group
