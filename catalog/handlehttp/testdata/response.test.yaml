anchors:
  - &services
    Map: {type: StandardHttpContextMap}
  - &request
    properties: {Listening Port: "#{port}", Hostname: 127.0.0.1, HTTP Context Map: Map, Allow HEAD: "true"}
    to: UpdateAttribute
  - &flow
    parameters: {port: "0"}
    services: *services
    processors:
      HandleHttpRequest: *request
      UpdateAttribute:
        properties: {X-Order: "${http.query.param.order}"}
        to: HandleHttpResponse
      HandleHttpResponse:
        properties:
          HTTP Context Map: Map
          HTTP Status Code: ${http.query.param.status}
          Attributes for HTTP Response: X-.*
          Content-Type: ${mime.type}
          X-Order: none
          X-Blank: ${absent}
        to: {success: answered, failure: Apologize}
      Apologize:
        type: HandleHttpResponse
        properties: {HTTP Context Map: Map, HTTP Status Code: "500"}
        to: {success: failed, failure: failed}
    outputPorts: [answered, failed]

tests:
  - name: answers with a status, headers and the content
    flow: *flow
    parameters: &parameters {port: $TEST_PORT}
    allow: &allow [HandleHttpRequest, HandleHttpResponse, Apologize]
    varies: [http.locale]
    send:
      - path: /?status=201&order=7
        headers: {Content-Type: text/csv}
        content: a,b
        reply: {status: 201, content: "a,b", headers: {Content-Type: text/csv, X-Order: "7", X-Blank: null}}
      - path: /?status=200
        content: <html>
        reply: {content: <html>, headers: {Content-Type: null, X-Order: none}}
      - path: /?status=200
        content: "0123456789"
        repeat: 30000
        reply: {content: "0123456789", repeat: 30000}
      - {method: HEAD, path: "/?status=200", reply: {content: ""}}
      - {path: "/?status=204", reply: {status: 204, content: ""}}
    out:
      answered: {count: 5}

  - name: leaves the request open after a bad status
    flow: *flow
    parameters: *parameters
    allow: *allow
    varies: [http.locale]
    send: {path: "/?status=fine", reply: {status: 500}}
    out:
      failed: {}

  - name: lets no attribute add a header
    flow: *flow
    parameters: *parameters
    allow: *allow
    differs: NiFi sends the value with spaces for its line break.
    send: {path: "/?status=200&order=7%0D%0AX-Extra:+1", reply: {status: 500, headers: {X-Extra: null}}}
    out:
      failed: {attributes: {failure.reason: {matches: ".*X-Order.*line break.*"}}}

  - name: fails what answers no open request
    processor: HandleHttpResponse
    services: *services
    properties: {HTTP Context Map: Map, HTTP Status Code: "200"}
    in:
      - a
      - {content: b, attributes: {http.context.identifier: gone}}
    out:
      failure: [a, b]
