processor: UpdateCounter

tests:
  - name: counts FlowFiles
    properties: {Counter Name: seen}
    in: {content: a, count: 3}
    out:
      success: {content: a, count: 3}
    counters: {seen: 3}

  - name: adds by attribute, beyond 32 bits and below zero
    properties: {Counter Name: "to ${city}", Delta: "${n}"}
    in:
      - attributes: {city: Köln, n: "5000000000"}
      - attributes: {city: Köln, n: "+2"}
      - attributes: {city: Oslo, n: "-4"}
    out:
      success: {count: 3}
    counters: {to Köln: 5000000002, to Oslo: -4}

  - name: passes a FlowFile whose counter has no name
    properties: {Counter Name: "${missing}"}
    in: a
    out:
      success: a

  - name: keeps a FlowFile whose delta is no number
    properties: {Counter Name: kept, Delta: "${n}"}
    in: {attributes: {n: many}}
    queued: 1

  - name: needs a name
    invalid: Counter Name

  - name: refuses an empty name
    properties: {Counter Name: ""}
    invalid: Counter Name

  - name: refuses a fraction
    properties: {Counter Name: a, Delta: 1.5}
    invalid: Delta
