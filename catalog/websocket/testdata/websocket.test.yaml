# Messages arrive in their own time, so the Go tests cover them.
anchors:
  - &server
    server: {type: JettyWebSocketServer, properties: {Port: $TEST_PORT}}
  - &listening {WebSocket Server Controller Service: server, Server URL Path: /events}
  - &connecting {WebSocket Client Controller Service: client, WebSocket Client Id: one}

tests:
  - name: serves nothing but WebSocket, at its path
    processor: ListenWebSocket
    services: *server
    properties: *listening
    differs: NiFi gives one error for both.
    send:
      - {method: GET, path: /events, reply: {status: 426}}
      - {method: GET, path: /other, reply: {status: 404}}

  - name: asks who is there
    processor: ListenWebSocket
    services:
      server:
        type: JettyWebSocketServer
        properties: {Port: $TEST_PORT, Basic Authentication Enabled: "true", Basic Authentication Roles: writer, Users Properties File: $TEST_DATA/users.properties}
    properties: *listening
    send:
      - {method: GET, path: /events, reply: {status: 401}}
      - {method: GET, path: /events, headers: {Authorization: Basic YW5uOndyb25n}, reply: {status: 401}}     # ann:wrong
      - {method: GET, path: /events, headers: {Authorization: Basic Ym9iOnBhc3N3b3Jk}, reply: {status: 403}} # bob:password
      - {method: GET, path: /events, headers: {Authorization: Basic Y3k6cGFzc3dvcmQ=}, reply: {status: 403}} # cy:password

  - name: needs a path with a slash
    processor: ListenWebSocket
    services: *server
    properties: {<<: *listening, Server URL Path: events}
    invalid: slash

  - name: takes no web page for a session
    processor: ConnectWebSocket
    services:
      client: {type: JettyWebSocketClient, properties: {WebSocket URI: "ws://${url:substringAfter('//')}/feed", Connection Attempt Count: "1"}}
    properties: *connecting
    responses: {status: 200, content: <html>Sign in</html>}
    in: {content: a, attributes: {url: $TEST_URL, header.X-Key: k}}
    requests: {method: GET, path: /feed, headers: {X-Key: k, Upgrade: websocket}}
    out: {failure: a}

  - name: needs a WebSocket URI
    processor: ConnectWebSocket
    services:
      client: {type: JettyWebSocketClient, properties: {WebSocket URI: $TEST_URL}}
    properties: *connecting
    invalid: ws://

  - name: fails what names no endpoint
    processor: PutWebSocket
    varies: [websocket.failure.detail]
    in:
      - a
      - {content: b, attributes: {websocket.controller.service.id: gone, websocket.endpoint.id: /events}}
    out:
      failure:
        - {content: a, attributes: {websocket.failure.detail: {matches: "(?s).+"}}}
        - b

  - name: knows two types of message
    processor: PutWebSocket
    properties: {WebSocket Message Type: JSON}
    invalid: TEXT or BINARY

  - name: needs TLS to demand certificates
    processor: ListenWebSocket
    services:
      server: {type: JettyWebSocketServer, properties: {Port: $TEST_PORT, Client Authentication: need}}
    properties: {WebSocket Server Controller Service: server, Server URL Path: /events}
    differs: NiFi lets every client in
    invalid: needs an SSL context service
