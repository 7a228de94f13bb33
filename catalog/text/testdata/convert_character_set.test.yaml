processor: ConvertCharacterSet
properties: {Input Character Set: UTF-8, Output Character Set: ISO-8859-1}

tests:
  - name: to Latin-1
    in: [café, plain, ""]
    out: {success: [{base64: Y2Fm6Q==}, plain, ""]}
  - name: from the set that an attribute names
    properties: {Input Character Set: "${charset}", Output Character Set: UTF-8}
    in:
      - {base64: gDU=, attributes: {charset: windows-1252}}
      - {base64: //5hAD3YAN4=, attributes: {charset: UTF-16}}
      - {base64: k/qWew==, attributes: {charset: Shift_JIS}}
      - {base64: YQAAAA==, attributes: {charset: UTF-32LE}}
    out: {success: [€5, a😀, 日本, a]}
  - name: to UTF-16
    properties: {Output Character Set: UTF-16BE}
    in: a😀
    out: {success: {base64: AGHYPd4A}}
  - name: leaves out a byte order mark that the output cannot hold
    differs: Writes a question mark.
    in: "\ufeffid"
    out: {success: id}
  - name: keeps what it cannot convert
    differs: Writes a question mark.
    in: 5 €
    queued: 1
  - name: sends what it cannot convert to failure
    differs: Has no such property.
    properties: {Unconvertible Text: Route to failure}
    in: [5 €, {base64: Y2Fm6Q==}]
    out:
      failure:
        - {content: 5 €, attributes: {failure.reason: {matches: ".*ISO-8859-1 cannot hold.*€.*"}}}
        - {base64: Y2Fm6Q==, attributes: {failure.reason: {matches: .*not valid in UTF-8.*}}}
  - name: replaces what it cannot convert
    differs: Has no such property.
    properties: {Unconvertible Text: Replace}
    in: [5 €!, {base64: Y2Fm6Q==}]
    out: {success: ["5 ?!", "caf?"]}
  - name: refuses an unknown set
    properties: {Output Character Set: Klingon}
    invalid: Klingon
