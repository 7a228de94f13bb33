processor: DuplicateFlowFile
properties: {Number of Copies: "${n}"}
tests:
  - name: numbers the copies
    ordered: false
    in: {content: a, attributes: {n: "2", filename: f}}
    out:
      success:
        - {content: a, attributes: {copy.index: "1", filename: f}}
        - {content: a, attributes: {copy.index: "2", filename: f}}
        - {content: a, attributes: {copy.index: "0", filename: f}}

  - name: passes only the original for zero
    in: {attributes: {n: "0"}}
    out: {success: {attributes: {copy.index: "0"}}}

  - name: keeps a FlowFile without a number
    in: {attributes: {n: few}}
    queued: 1

  - {name: refuses a negative number, properties: {Number of Copies: "-1"}, invalid: Number of Copies}
