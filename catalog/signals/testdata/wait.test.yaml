processor: Wait
services:
  server: {type: MapCacheServer, properties: {Port: $TEST_PORT}}
  client: {type: MapCacheClientService, properties: {Server Hostname: 127.0.0.1, Server Port: $TEST_PORT}}
properties: {Distributed Cache Service: client, Release Signal Identifier: "${id}"}

tests:
  - name: sends a FlowFile without a signal to wait
    varies: [wait.start.timestamp]
    in: {content: a, attributes: {id: x}}
    out:
      wait: {content: a, attributes: {wait.start.timestamp: {matches: '\d{13}'}, wait.counter.total: null}}

  - name: lets one expire
    in: {content: a, attributes: {id: x, wait.start.timestamp: "1000"}}
    out:
      expired: {content: a, attributes: {wait.start.timestamp: null}}

  - name: fails one without an identifier or with a broken time
    ordered: false
    in: [a, {content: b, attributes: {id: x, wait.start.timestamp: noon}}]
    out:
      failure: [{content: a, penalized: true}, {content: b, penalized: true, attributes: {wait.start.timestamp: null}}]

  - name: keeps one in its queue
    properties: {Wait Mode: keep}
    in: {content: a, attributes: {id: x}}
    queued: 1

  - name: has nothing to wait for in a batch of none
    differs: NiFi waits for a signal that never comes.
    properties: {Target Signal Count: 0}
    in: {content: a, attributes: {id: x}}
    out: {success: a}

  - name: fails a target that is no number at once
    differs: NiFi waits, and fails the FlowFile only if a signal comes.
    properties: {Target Signal Count: "${missing}"}
    in: {content: a, attributes: {id: x}}
    out: {failure: a}
