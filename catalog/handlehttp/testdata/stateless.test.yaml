flow:
  parameters: {port: "0"}
  groups:
    Service:
      engine: STATELESS
      services:
        Map: {type: StandardHttpContextMap}
      processors:
        HandleHttpRequest:
          properties: {Listening Port: "#{port}", Hostname: 127.0.0.1, HTTP Context Map: Map}
          to: HandleHttpResponse
        HandleHttpResponse:
          properties: {HTTP Context Map: Map, HTTP Status Code: "202"}
          to: Next
          terminate: failure
        Next: {type: UpdateAttribute, terminate: success}
parameters: {port: $TEST_PORT}
allow: [Service/HandleHttpRequest, Service/HandleHttpResponse]
stubs: {Service/Next: {}}

tests:
  - name: answers from within the run that the request started
    send:
      - {path: /, content: small, reply: {status: 202, content: small}}
      - {path: /, content: large, repeat: 50000, reply: {status: 202, content: large, repeat: 50000}}
