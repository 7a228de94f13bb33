processor: RouteOnContent

tests:
  - name: matches the whole content by default
    properties: {word: "[a-z]+"}
    in: [abc, "abc\n", ""]
    out:
      word: {content: abc, attributes: {RouteOnContent.Route: word}}
      unmatched: [{content: "abc\n", attributes: {RouteOnContent.Route: unmatched}}, ""]
  - name: sends a copy down every route that matches
    properties: {Match Requirement: content must contain match, a: a, b: "b+", c: c}
    in: "x\nabb"
    out:
      a: {content: "x\nabb", attributes: {RouteOnContent.Route: a}}
      b: {content: "x\nabb", attributes: {RouteOnContent.Route: b}}
  - name: takes what an expression gives as plain text
    properties: {same: "${want}\\d"}
    in: [{content: a.1, attributes: {want: a.}}, {content: ab1, attributes: {want: a.}}, {content: ab1, attributes: {want: ab}}]
    out: {same: [a.1, ab1], unmatched: ab1}
  - name: looks only at the buffer
    properties: {Match Requirement: content must contain match, Content Buffer Size: 3 B, z: z}
    in: [abz-, abcz]
    out: {z: abz-, unmatched: abcz}
  - name: another character set
    properties: {Character Set: ISO-8859-1, cafe: café}
    in: {base64: Y2Fm6Q==}
    out: {cafe: {base64: Y2Fm6Q==}}
  - name: skips a byte order mark
    differs: The mark is part of the text.
    properties: {header: "id,.*"}
    in: "\ufeffid,name"
    out: {header: "\ufeffid,name"}
  - name: finds a byte order mark that is asked for
    properties: {marked: '\uFEFF.*'}
    in: ["\ufeffa", a]
    out: {marked: "\ufeffa", unmatched: a}
  - name: refuses a broken pattern
    properties: {a: "("}
    invalid: '"a"'
  - name: refuses a route named unmatched
    properties: {unmatched: a}
    invalid: unmatched
