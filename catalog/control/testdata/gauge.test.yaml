processor: UpdateGauge
properties: {Gauge Name: depth, Gauge Value: "${v}"}
tests:
  - name: passes every FlowFile
    in: [{content: a, attributes: {v: "1.5"}}, {content: b, attributes: {v: deep}}]
    out: {success: [a, b]}

  - {name: refuses a value that is no number, properties: {Gauge Value: deep}, invalid: Gauge Value}
