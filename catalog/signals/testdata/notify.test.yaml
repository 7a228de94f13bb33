processor: Notify
services:
  server: {type: MapCacheServer, properties: {Port: $TEST_PORT}}
  client: {type: MapCacheClientService, properties: {Server Hostname: 127.0.0.1, Server Port: $TEST_PORT}}
properties: {Distributed Cache Service: client, Release Signal Identifier: "${id}", Signal Counter Delta: "${delta}"}

tests:
  - name: counts what has an identifier and a delta
    in:
      - {content: a, attributes: {id: x, delta: "2"}}
      - {content: b, attributes: {delta: "2"}}
      - {content: c, attributes: {id: x, delta: many}}
    out:
      success: {content: a, attributes: {notified: "true"}}
      failure: [{content: b, attributes: {notified: "false"}}, {content: c, attributes: {notified: "false"}}]
