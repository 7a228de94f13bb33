processor: SplitContent
properties: {Byte Sequence Format: Text, Byte Sequence: "--"}

tests:
  - name: leaves out the sequence and empty splits
    in: {content: "--a----b---c--", attributes: {filename: f}}
    out:
      original: {content: "--a----b---c--", attributes: {fragment.count: 3, fragment.index: null, segment.original.filename: null}}
      splits:
        - {content: a, attributes: {filename: f, fragment.index: 1, fragment.count: 3, segment.original.filename: f}}
        - b
        - {content: -c, attributes: {fragment.index: 3}}
  - name: keeps it trailing
    properties: {Keep Byte Sequence: true}
    in: "--a----b"
    out: {original: {}, splits: ["--", a--, "--", b]}
  - name: keeps it leading
    properties: {Keep Byte Sequence: true, Byte Sequence Location: Leading}
    in: ["--a----b--", "x--y"]
    out: {original: {count: 2}, splits: [--a, "--", --b, "--", x, --y]}
  - name: hexadecimal
    properties: {Byte Sequence Format: Hexadecimal, Byte Sequence: 0d0A}
    in: "a\r\nb\nc"
    out: {original: {}, splits: [a, "b\nc"]}
  - name: content without the sequence is one split
    in: [abc, ""]
    out: {original: {count: 2}, splits: [{content: abc, attributes: {fragment.count: 1}}, ""]}
  - name: nothing but the sequence
    in: "--"
    out: {original: {attributes: {fragment.count: 0}}}
  - name: refuses text for hexadecimal
    properties: {Byte Sequence Format: Hexadecimal}
    invalid: hexadecimal digits
