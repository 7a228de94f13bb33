processor: ExtractGrok
properties: {Grok Expression: "%{WORD:verb} %{INT:size:int}(?: %{WORD:unit})?"}
tests:
  - name: writes attributes for the first match
    in: ["get 12\nput 3 kb", "...", ""]
    out:
      matched: {content: "get 12\nput 3 kb", attributes: {grok.verb: get, grok.size: "12", grok.unit: null}}
      unmatched: ["...", ""]
  - name: writes JSON
    properties: {Destination: flowfile-content}
    in: "\uFEFFget 12"
    out:
      matched: {content: '{"unit":null,"size":12,"verb":"get"}', attributes: {mime.type: application/json}}
  - name: leaves out empty captures
    properties: {Destination: flowfile-content, Keep Empty Captures: "false"}
    in: get 12
    out: {matched: '{"size":12,"verb":"get"}'}
  - name: captures unnamed references, with patterns of its own
    properties: {Grok Expression: "%{CODE} %{CODE}", Grok Patterns: "CODE [A-Z]{2}"}
    in: AB CD
    out: {matched: {attributes: {grok.CODE: "[AB, CD]"}}}
  - name: named captures only
    properties: {Grok Expression: "%{WORD} %{WORD:b}", Named Captures Only: "true"}
    in: x y
    out: {matched: {attributes: {grok.WORD: null, grok.b: y}}}
  - name: searches only the buffer, in its character set
    properties: {Grok Expression: "%{GREEDYDATA:all}", Maximum Buffer Size: 2 B, Character Set: ISO-8859-1}
    in: {base64: 6XTp}
    out: {matched: {attributes: {grok.all: ét}}}
  - name: says why a value is not of its type
    properties: {Grok Expression: "%{WORD:n:int}"}
    varies: [grok.n_grokfailure]
    in: many
    out: {matched: {attributes: {grok.n: many, grok.n_grokfailure: {matches: ".*many.*"}}}}
  - name: refuses an unknown pattern
    properties: {Grok Expression: "%{NOPE:a}"}
    invalid: NOPE
