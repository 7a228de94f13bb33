processor: DistributeLoad
properties: {Number of Relationships: "3"}
tests:
  - name: goes round by weight
    properties: {"2": "2"}
    in: [a, b, c, d, e, f]
    out:
      "1": [a, e]
      "2": [b, c, f]
      "3": {content: d, attributes: {distribute.load.relationship: "3"}}

  - name: goes round all that have room
    properties: {Distribution Strategy: next available}
    in: [a, b, c, d]
    out: {"1": [a, d], "2": b, "3": c}

  - name: stays with the first while it has room
    properties: {Distribution Strategy: overflow}
    in: [a, b]
    out: {"1": [a, b]}

  - {name: refuses a weight for no relationship, properties: {"4": "1"}, invalid: from 1 to 3}
  - {name: refuses a weight of zero, properties: {"1": "0"}, invalid: "1"}
