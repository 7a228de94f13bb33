processor: RouteOnAttribute
properties:
  even: ${n:mod(2):equals(0)}
  large: ${n:gt(10)}
in:
  - {content: one, attributes: {n: "1"}}
  - {content: two, attributes: {n: "2"}}
  - {content: twelve, attributes: {n: "12"}}

tests:
  - name: routes to each property that matches
    out:
      even:
        - {content: two, attributes: {RouteOnAttribute.Route: even}}
        - {content: twelve, attributes: {RouteOnAttribute.Route: even, n: "12"}}
      large: {content: twelve, attributes: {RouteOnAttribute.Route: large, n: "12"}}
      unmatched: {content: one, attributes: {RouteOnAttribute.Route: unmatched}}

  - name: needs all to match
    properties: {Routing Strategy: Route to 'match' if all match}
    out:
      matched: {content: twelve, attributes: {RouteOnAttribute.Route: matched}}
      unmatched: [one, two]

  - name: needs any to match
    properties: {Routing Strategy: Route to 'match' if any matches}
    out:
      matched: [two, twelve]
      unmatched: {content: one, attributes: {RouteOnAttribute.Route: unmatched}}

  - name: matches all of no conditions
    properties: {Routing Strategy: Route to 'match' if all match, even: null, large: null}
    out:
      matched: [one, two, twelve]

  - name: matches none of no conditions
    properties: {Routing Strategy: Route to 'match' if any matches, even: null, large: null}
    out:
      unmatched: [one, two, twelve]

  - name: takes a route named matched
    properties: {even: null, large: null, matched: "${fileSize:gt(3)}"}
    out:
      matched: twelve
      unmatched: [one, two]

  - name: leaves a missing attribute unmatched and replaces an earlier route
    in: {attributes: {RouteOnAttribute.Route: earlier}}
    out:
      unmatched: {attributes: {RouteOnAttribute.Route: unmatched}}

  - name: keeps a FlowFile whose condition fails
    properties: {zero: "${n:divide(0):equals(1)}"}
    in: {attributes: {n: "12"}}
    queued: 1

  - name: refuses a condition of another type
    properties: {even: "${n}"}
    invalid: true or false

  - name: refuses plain text
    properties: {even: "true"}
    invalid: true or false

  - name: refuses text around a condition
    properties: {even: "${n:isNull()} or not"}
    invalid: true or false

  - name: refuses a line break after a condition
    properties: {even: "${n:isNull()}\n"}
    invalid: true or false
