processor: FetchDistributedMapCache
services:
  server: {type: MapCacheServer, properties: {Port: $TEST_PORT}}
  client: {type: MapCacheClientService, properties: {Server Hostname: 127.0.0.1, Server Port: $TEST_PORT}}
properties: {Distributed Cache Service: client}

tests:
  - name: finds nothing in an empty cache
    in: [{content: a, attributes: {hash.value: k}}, b]
    out:
      not-found: a
      failure: {content: b, penalized: true}

  - name: needs an attribute for several keys
    properties: {Cache Entry Identifier: "a,b"}
    invalid: is needed for several keys

  - name: fails an empty key among several
    in: {content: b, attributes: {hash.value: "a, ,b"}}
    out: {failure: b}
