processor: ScanContent
properties: {Dictionary File: $TEST_DIR/terms}

tests:
  - name: reports the first term
    files: {terms: "secret\r\ncafé\nabcd\nbce\n"}
    in: [a café secret, topsecrets, abce, Secret, ""]
    out:
      matched:
        - {content: a café secret, attributes: {matching.term: café}}
        - {attributes: {matching.term: secret}}
        - {attributes: {matching.term: bce}}
      unmatched: [{content: Secret, attributes: {matching.term: null}}, ""]
  - name: binary terms
    properties: {Dictionary Encoding: binary}
    files: {terms: {base64: AAAAA2EKYgAAAAF6}}
    in: ["-a\nb-", z, ab]
    out: {matched: [{attributes: {matching.term: "a\nb"}}, z], unmatched: ab}
  - name: reads on past a blank line and a byte order mark
    differs: Ignores every term after an empty line, and takes the mark for part of the first.
    files: {terms: "\ufeffone\n\n \ntwo\n"}
    in: [one, two, a b]
    out: {matched: [one, two], unmatched: a b}
