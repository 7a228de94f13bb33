anchors:
  - &trust {Truststore Filename: "#{keys}trust.p12", Truststore Password: storepass, Truststore Type: PKCS12}
  - &key {Keystore Filename: "#{keys}key.p12", Keystore Password: storepass, Keystore Type: PKCS12}
flow:
  parameters: {port: "0", keys: ""}
  services:
    Known: {type: StandardRestrictedSSLContextService, properties: {<<: [*trust, *key]}}
    Unknown: {type: StandardRestrictedSSLContextService, properties: *trust}
    Server: {type: JettyWebSocketServer, properties: {Port: "#{port}", SSL Context Service: Known, Client Authentication: need}}
    A: {type: JettyWebSocketClient, properties: {WebSocket URI: "wss://127.0.0.1:#{port}/in", SSL Context Service: Known, Connection Attempt Count: 8}}
    B: {type: JettyWebSocketClient, properties: {WebSocket URI: "wss://127.0.0.1:#{port}/in", SSL Context Service: Unknown, Connection Attempt Count: 1}}
  inputPorts: {in: {to: With}}
  processors:
    Listen:
      type: ListenWebSocket
      properties: {WebSocket Server Controller Service: Server, Server URL Path: /in}
      terminate: [connected, disconnected, text message, binary message]
    With:
      type: ConnectWebSocket
      properties: {WebSocket Client Controller Service: A, WebSocket Client Id: a}
      to: {success: Without}
      terminate: [connected, disconnected, text message, binary message, failure]
    Without:
      type: ConnectWebSocket
      properties: {WebSocket Client Controller Service: B, WebSocket Client Id: b}
      terminate: [connected, disconnected, text message, binary message, success, failure]
parameters: {port: $TEST_PORT, keys: $TEST_DATA/../../ssl/testdata/keys/}
allow: [Listen, With, Without]
tests:
  - {name: only the client with a key gets in, in: a, out: {Without/failure: a}}
