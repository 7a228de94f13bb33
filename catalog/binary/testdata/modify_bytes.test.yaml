processor: ModifyBytes

tests:
  - name: changes nothing by default
    in: abc
    out: {success: abc}
  - name: trims both ends
    properties: {Start Offset: 2 B, End Offset: "${end} B"}
    in:
      - {content: abcdef, attributes: {end: 1}}
      - {content: abc, attributes: {end: 1}}
      - {content: a, attributes: {end: 0}}
    out: {success: [cde, "", ""]}
  - name: removes everything
    properties: {Remove All Content: true, Start Offset: 1 B}
    in: abc
    out: {success: ""}
  - name: keeps a FlowFile whose offset is no size
    properties: {Start Offset: "${n}"}
    in: {content: abc, attributes: {n: few}}
    queued: 1
