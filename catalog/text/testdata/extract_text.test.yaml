processor: ExtractText

tests:
  - name: groups of the first match
    properties: {date: '(\d+)-(\d+)', other: nothing}
    in: ["on 2024-05 and 2025-06", no digits, ""]
    out:
      matched: {content: on 2024-05 and 2025-06, attributes: {date: 2024, date.0: 2024-05, date.1: 2024, date.2: "05", date.3: null, other.0: null}}
      unmatched: [no digits, ""]
  - name: without group 0
    properties: {n: '(\d+)', Include Capture Group 0: false}
    in: a12
    out: {matched: {attributes: {n: 12, n.1: 12, n.0: null}}}
  - name: no groups
    properties: {n: '\d+'}
    in: a12 34
    out: {matched: {attributes: {n: null, n.0: 12}}}
  - name: no groups, repeating
    properties: {n: '\d+', Enable Repeating Capture Group: true}
    in: a12 34
    out: {matched: {attributes: {n.0: 34, n.1: null}}}
  - name: empty and absent groups set nothing
    properties: {a: '(x)?(y*)(z)', b: '(q*)'}
    in: [z, "-"]
    out: {matched: {attributes: {a: null, a.1: null, a.2: null, a.3: z, b: null}}, unmatched: "-"}
  - name: repeating
    properties: {p: '(\w)=(\w)?', Enable Repeating Capture Group: true}
    in: a=1 b= c=3
    out: {matched: {attributes: {p: a, p.0: a=1, p.2: 1, p.3: b, p.4: null, p.5: c, p.6: 3}}}
  - name: named and repeating
    properties: {p: '(?<k>\w)=(?<v>\w)', Enable Named Groups: true, Enable Repeating Capture Group: true}
    in: a=1 b=2
    out: {matched: {attributes: {p: a=1, p.k: a, p.v: 1, p.k.1: b, p.v.1: 2, p.0: null, p.1: null}}}
  - name: named, without group 0
    properties: {p: '(?<k>\w)=', Enable Named Groups: true, Include Capture Group 0: false}
    in: a=1
    out: {matched: {attributes: {p: null, p.k: a}}}
  - name: flags
    properties:
      Enable Case-insensitive Matching: true
      Enable Unicode-aware Case Folding: true
      Enable DOTALL Mode: true
      Enable Multiline Mode: true
      Permit Whitespace and Comments in Pattern: true
      Enable Unicode Predefined Character Classes: true
      x: '^ É (\w+ . b) $ # the rest'
    in: "-\néçà\nB\n-"
    out: {matched: {attributes: {x: "çà\nB"}}}
  - name: a dot stops at CR
    properties: {x: '(.+)'}
    in: "a\r\nb"
    out: {matched: {attributes: {x: a}}}
  - name: unix lines
    properties: {x: '(.+)', Enable Unix Lines Mode: true}
    in: "a\r\nb"
    out: {matched: {attributes: {x: "a\r"}}}
  - name: literal
    properties: {x: 'a.(b)', Enable Literal Parsing of the Pattern: true}
    in: ["xa.(b)", axb]
    out: {matched: {attributes: {x.0: a.(b), x: null}}, unmatched: axb}
  - name: cuts a long capture
    properties: {x: '(.+)', Maximum Capture Group Length: 3}
    in: éèêë
    out: {matched: {attributes: {x: éèê, x.0: éèê}}}
  - name: a capture is not cut inside a character
    differs: NiFi keeps half of a surrogate pair
    properties: {x: '(.+)', Maximum Capture Group Length: 2}
    in: a😀b
    out: {matched: {attributes: {x: a}}}
  - name: searches only the buffer
    properties: {x: '(.+)', Maximum Buffer Size: 4 B}
    in: abcdefg
    out: {matched: {content: abcdefg, attributes: {x: abcd}}}
  - name: the buffer is not cut inside a character
    differs: NiFi ends the text with U+FFFD
    properties: {x: '(.+)', Maximum Buffer Size: 4 B}
    in: abcé
    out: {matched: {attributes: {x: abc}}}
  - name: Latin-1
    properties: {x: 'f(.)', Character Set: ISO-8859-1}
    in: {base64: Y2Fm6Q==}
    out: {matched: {attributes: {x: é}}}
  - name: UTF-16, cut by the buffer
    properties: {x: '(.+)', Character Set: UTF-16, Maximum Buffer Size: 6 B}
    in: {base64: "//5hAOkAYgA="}
    out: {matched: {attributes: {x: aé}}}
  - name: invalid bytes
    properties: {x: 'f(.+)'}
    in: {base64: Y2Fm6SE=}
    out: {matched: {base64: Y2Fm6SE=, attributes: {x: "\uFFFD!"}}}
  - name: skips a byte order mark
    differs: NiFi takes the mark for text
    properties: {x: '^(\w+)'}
    in: "\uFEFFid,name"
    out: {matched: {attributes: {x: id}}}
  - name: finds a byte order mark when asked
    properties: {x: '^\uFEFF(\w+)'}
    in: ["\uFEFFid", id]
    out: {matched: {attributes: {x: id}}, unmatched: id}
  - name: a malformed pattern
    properties: {x: '(a'}
    invalid: '"x"'
  - name: needs a group without group 0
    properties: {x: a, Include Capture Group 0: false}
    invalid: needs a capturing group
  - name: named groups must all have names
    properties: {x: '(?<a>a)(b)', Enable Named Groups: true}
    invalid: without a name
