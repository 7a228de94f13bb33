anchors:
  - &count
    inputPorts:
      in: {to: UpdateCounter}
    processors:
      UpdateCounter:
        properties: {Counter Name: seen, Delta: "2"}
        to: out
    outputPorts: [out]

tests:
  - name: a standard group
    flow: *count
    in: [a, b]
    out: {out: [a, b]}
    counters: {seen: 4}

  - name: a stateless group
    flow: {<<: *count, engine: STATELESS}
    in: [a, b]
    out: {out: [a, b]}
    counters: {seen: 4}

  - name: a sensitive parameter and a sensitive property
    processor: InvokeHTTP
    parameters:
      token: {value: open sesame, sensitive: true}
    properties:
      HTTP URL: $TEST_URL
      X-Token: {value: "#{token}", sensitive: true}
      X-Key: {value: made up, sensitive: true}
    in: x
    requests: {headers: {X-Token: open sesame, X-Key: made up}}
    out: {Original: x, Response: ""}
    varies: invokehttp.request.duration
