processor: EncodeContent

tests:
  - name: Base64 by default
    in: [hello, ""]
    out: {success: [aGVsbG8=, ""]}
  - name: Base32
    properties: {Encoding: base32}
    in: hello!
    out: {success: NBSWY3DPEE======}
  - name: hexadecimal
    properties: {Encoding: hex}
    in: é!
    out: {success: C3A921}
  - name: wraps Base64
    properties: {Line Output Mode: MULTIPLE_LINES, Encoded Line Length: "${n}"}
    in: [{content: hello world, attributes: {n: 10}}, {content: hello!, attributes: {n: 4}}, {content: hello!, attributes: {n: 3}}]
    out: {success: ["aGVsbG8g\nd29ybGQ=\n", "aGVs\nbG8h\n", aGVsbG8h]}
  - name: wraps Base32
    properties: {Encoding: base32, Line Output Mode: MULTIPLE_LINES, Encoded Line Length: 12}
    in: hello!
    out: {success: "NBSWY3DP\nEE======\n"}
  - name: decodes Base64 as it is found
    properties: {Mode: Decode}
    in: ["aGVs\r\n bG8=\n", aGVsbG8, "-_-_", ""]
    out: {success: [hello, hello, {base64: +/+/}, ""]}
  - name: decodes Base32
    properties: {Mode: Decode, Encoding: base32}
    in: ["NBSWY3DP\nEE======\n", nbswy3dpee]
    out: {success: [hello!, hello!]}
  - name: decodes hexadecimal
    properties: {Mode: Decode, Encoding: hex}
    in: [c3A921, c3a, zz]
    out: {success: é!, failure: [c3a, zz]}
  - name: refuses what is not Base64
    properties: {Mode: Decode}
    in: "aGVs*bG8="
    out: {failure: "aGVs*bG8="}
  - name: decodes every padded part
    differs: Stops at the first padding, and drops the rest.
    properties: {Mode: Decode}
    in: "YQ==\nYg==\n"
    out: {success: ab}
  - name: refuses a text that is cut short or wrongly padded
    differs: Drops the odd character, or all after the padding.
    properties: {Mode: Decode}
    in: [aGVsb, YQ=Yg]
    out:
      failure:
        - {content: aGVsb, attributes: {failure.reason: {matches: ".*middle of a byte.*"}}}
        - {content: YQ=Yg, attributes: {failure.reason: {matches: ".*at offset 3.*"}}}
  - name: decodes hexadecimal as an editor saves it
    differs: Fails.
    properties: {Mode: Decode, Encoding: hex}
    in: "\ufeff61 62\r\n"
    out: {success: ab}
