processor: PutDistributedMapCache
services:
  server: {type: MapCacheServer, properties: {Port: $TEST_PORT}}
  client: {type: MapCacheClientService, properties: {Server Hostname: 127.0.0.1, Server Port: $TEST_PORT}}
properties: {Distributed Cache Service: client, Cache Entry Identifier: "${key}"}

tests:
  - name: replaces a value
    in: [{content: one, attributes: {key: k}}, {content: two, attributes: {key: k}}]
    out:
      success: [{content: one, attributes: {cached: "true"}}, {content: two, attributes: {cached: "true"}}]

  - name: keeps the first value
    properties: {Cache Update Strategy: keeporiginal}
    in: {content: one, attributes: {key: k}, count: 2}
    out:
      success: {content: one, attributes: {cached: "true"}}
      failure: {content: one, attributes: {cached: "false"}, penalized: false}

  - name: refuses what is empty, too large or without a key
    properties: {Max Cache Size: 3 B}
    ordered: false
    in: [{attributes: {key: k}}, {content: four, attributes: {key: k}}, {content: a, attributes: {key: " "}}, {content: one, attributes: {key: k}}]
    out:
      success: one
      failure: [{content: "", attributes: {cached: null}}, {content: four, penalized: false}, {content: a, penalized: true}]

  - name: fails only the content that the server refuses
    services:
      server: {type: MapCacheServer, properties: {Port: $TEST_PORT, Maximum Read Size: 1 KB}}
      client: {type: MapCacheClientService, properties: {Server Hostname: 127.0.0.1, Server Port: $TEST_PORT, Communications Timeout: 5 sec}}
    in:
      - {content: one, attributes: {key: a}, count: 2}
      - {content: x, repeat: 2000, attributes: {key: b}}
      - {content: two, attributes: {key: c}}
    out:
      success: [one, one, two]
      failure: {content: x, repeat: 2000, penalized: true}
