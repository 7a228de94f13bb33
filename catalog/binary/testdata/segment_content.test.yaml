processor: SegmentContent
properties: {Segment Size: 3 B}

tests:
  - name: cuts at the size
    in: {content: abcdefg, attributes: {filename: f}}
    out:
      original: {content: abcdefg, attributes: {fragment.count: 3, fragment.index: null}}
      segments:
        - {content: abc, attributes: {fragment.index: 1, fragment.count: 3, segment.original.filename: f}}
        - def
        - {content: g, attributes: {fragment.index: 3}}
  - name: a size from an attribute that divides evenly
    properties: {Segment Size: "${n} B"}
    in: {content: abcd, attributes: {n: 2}}
    out: {original: {}, segments: [ab, cd]}
  - name: small content is one segment
    in: [abc, ""]
    out: {original: {count: 2, attributes: {fragment.count: 1, fragment.index: 1}}, segments: [abc, ""]}
  - name: refuses a size of nothing
    differs: Divides by zero for each FlowFile.
    properties: {Segment Size: 0 B}
    invalid: at least 1 B
