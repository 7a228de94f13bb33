processor: DetectDuplicate
services:
  server: {type: MapCacheServer, properties: {Port: $TEST_PORT}}
  client: {type: MapCacheClientService, properties: {Server Hostname: 127.0.0.1, Server Port: $TEST_PORT}}
properties: {Distributed Cache Service: client, FlowFile Description: "from ${who}"}
anchors:
  - &twice [{content: a, attributes: {hash.value: k, who: ann}}, {content: b, attributes: {hash.value: k, who: bob}}]

tests:
  - name: parts the first from the rest
    in: *twice
    out:
      non-duplicate: {content: a, attributes: {original.flowfile.description: null}}
      duplicate: {content: b, attributes: {original.flowfile.description: from ann}}
    counters: {Duplicates Detected: 1, Non-Duplicate Files Processed: 1}
    then:
      - in: [{content: c, attributes: {hash.value: k}}, {content: d, attributes: {hash.value: other}}]
        out: {duplicate: c, non-duplicate: d}

  - name: remembers within the age
    properties: {Age Off Duration: 1 hour}
    in: *twice
    out: {non-duplicate: a, duplicate: b}

  - name: forgets past the age
    properties: {Age Off Duration: 0 sec}
    in: *twice
    out: {non-duplicate: [a, b]}

  - name: only looks if told not to store
    properties: {Cache The Entry Identifier: false}
    in: *twice
    out: {non-duplicate: [a, b]}

  - name: needs a key
    in: a
    out: {failure: {content: a, penalized: true}}
