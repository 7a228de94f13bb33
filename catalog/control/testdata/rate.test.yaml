processor: ControlRate
properties: {Rate Control Criteria: flowfile count, Maximum Rate: "2", Time Duration: 1 hour}
anchors:
  - &route {Rate Exceeded Strategy: "Route to 'rate exceeded'"}
tests:
  - name: holds what is beyond the count
    in: [a, b, c, d]
    out: {success: [a, b]}
    queued: 2

  - name: gives each group its own limit
    properties: {Grouping Attribute: g, Maximum Rate: "1"}
    in:
      - {content: x1, attributes: {g: x}}
      - {content: x2, attributes: {g: x}}
      - {content: y1, attributes: {g: y}}
      - none1
      - {content: empty1, attributes: {g: ""}}
      - none2
    out: {success: [x1, y1, none1, empty1]}
    queued: 2

  - name: lets all through in time
    properties: {Time Duration: 1 sec}
    in: [a, b, c]
    out: {success: [a, b, c]}

  - name: routes what is beyond the count
    properties: *route
    in: [a, b, c]
    out: {success: [a, b], rate exceeded: c}

  - name: passes the FlowFile that crosses the data rate
    properties: {Rate Control Criteria: data rate, Maximum Rate: 5 B, Rate Exceeded Strategy: "Route to 'rate exceeded'"}
    in: [abc, defg, h]
    out: {success: [abc, defg], rate exceeded: h}

  - name: stops at whichever maximum comes first
    properties:
      Rate Control Criteria: data rate or flowfile count
      Maximum Data Rate: 4 B
      Maximum FlowFile Rate: "2"
      Grouping Attribute: g
    in: [a, b, c, {content: long, attributes: {g: x}}, {content: d, attributes: {g: x}}]
    out: {success: [a, b, long]}
    queued: 2

  - name: sums an attribute, and fails without it
    properties:
      Rate Control Criteria: attribute value
      Rate Controlled Attribute: n
      Maximum Rate: "10"
      Rate Exceeded Strategy: "Route to 'rate exceeded'"
    in:
      - {content: a, attributes: {n: "06"}}
      - missing
      - {content: zero, attributes: {n: "0"}}
      - {content: b, attributes: {n: "4"}}
      - {content: c, attributes: {n: "1"}}
    out: {success: [a, b], failure: [missing, zero], rate exceeded: c}

  - {name: needs a maximum, properties: {Maximum Rate: null}, invalid: Maximum Rate}
  - {name: refuses a size for a count, properties: {Maximum Rate: 1 MB}, invalid: Maximum Rate}
  - {name: refuses a count for a size, properties: {Rate Control Criteria: data rate}, invalid: Maximum Rate}
  - {name: needs the attribute, properties: {Rate Control Criteria: attribute value}, invalid: Rate Controlled Attribute}
  - {name: refuses a period under a second, properties: {Time Duration: 500 ms}, invalid: Time Duration}
