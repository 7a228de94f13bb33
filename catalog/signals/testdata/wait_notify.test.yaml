flow:
  parameters: {mode: keep, releasable: "1", copy: keeporiginal, buffer: "1"}
  services:
    Server: {type: MapCacheServer, properties: {Port: $TEST_PORT}}
    Client: {type: MapCacheClientService, properties: {Server Hostname: 127.0.0.1, Server Port: $TEST_PORT}}
  inputPorts:
    unused: {to: [Notify, Wait, Put, Peek]}
  processors:
    Notify:
      properties:
        Distributed Cache Service: Client
        Release Signal Identifier: "${id}"
        Signal Counter Name: "${counter}"
        Signal Counter Delta: "${delta:replaceNull(1)}"
        Attribute Cache Regular Expression: "shared.*|uuid"
      terminate: [success, failure]
    Wait:
      properties:
        Distributed Cache Service: Client
        Release Signal Identifier: "${id}"
        Signal Counter Name: "${counter}"
        Target Signal Count: "${shared.target:replaceNull(${target:replaceNull(1)})}"
        Releasable FlowFile Count: "#{releasable}"
        Attribute Copy Mode: "#{copy}"
        Wait Buffer Count: "#{buffer}"
        Wait Mode: "#{mode}"
      to: {wait: Wait}
      terminate: [success, expired, failure]
    Put:
      type: PutDistributedMapCache
      properties: {Distributed Cache Service: Client, Cache Entry Identifier: "${id}"}
      terminate: [success, failure]
    Peek:
      type: FetchDistributedMapCache
      properties: {Distributed Cache Service: Client, Cache Entry Identifier: "${id}"}
      terminate: [success, not-found, failure]
allow: [Server, Notify, Wait, Put, Peek]
anchors:
  - &signal {to: Notify, attributes: {id: x}}
  - &peek {to: Peek, attributes: {id: x}}
  - &two [{to: Wait, content: a, attributes: {id: x}}, {to: Wait, content: b, attributes: {id: x}}]

tests:
  - name: releases at the target, and removes the signal
    in: [{to: Wait, content: a, attributes: {id: x, target: "2"}}, *signal]
    queued: 1
    then:
      - in: *signal
        out:
          Wait/success: {content: a, attributes: {wait.counter.default: "2", wait.counter.total: "2", wait.start.timestamp: null}}
      - in: *peek
        out: {Peek/not-found: {}}

  - name: waits in its loop
    parameters: {mode: wait}
    in: [{to: Wait, content: a, attributes: {id: x, target: "20"}}, {to: Notify, attributes: {id: x}, count: 20}]
    out:
      Wait/success: {content: a, attributes: {wait.counter.total: "20", wait.start.timestamp: null}}

  - name: stores a signal as NiFi does
    in: {to: Notify, attributes: {id: x, counter: ok, delta: "3", shared: "<é>", other: "no"}}
    then:
      - in: *peek
        out:
          Peek/success: '{"counts":{"ok":3},"attributes":{"shared":"<é>"},"releasableCount":0}'

  - name: spends one signal on each FlowFile
    in: {to: Notify, attributes: {id: x, delta: "2"}}
    then:
      - in: [{to: Wait, content: a, attributes: {id: x}}, {to: Wait, content: b, attributes: {id: x}}, {to: Wait, content: c, attributes: {id: x}}]
        queued: 1
        out:
          Wait/success:
            - {content: a, attributes: {wait.counter.default: "2", wait.counter.consumed: null}}
            - {content: b, attributes: {wait.counter.consumed: "-2", wait.counter.total: "0"}}

  - name: releases several for one signal
    parameters: {releasable: "2"}
    in: *signal
    then:
      - in: *two
        out: {Wait/success: [a, b]}
      - in: *peek
        out: {Peek/not-found: {}}

  - name: goes by one counter
    in: [{to: Wait, content: a, attributes: {id: x, counter: good}}, {to: Notify, attributes: {id: x, counter: bad, delta: "5"}}]
    queued: 1
    then:
      - in: {to: Notify, attributes: {id: x, counter: good}}
        out:
          Wait/success: {attributes: {wait.counter.good: "1", wait.counter.bad: "5", wait.counter.total: "6"}}

  - name: opens and closes a gate
    parameters: {releasable: "0"}
    in: *signal
    then:
      - in: *two
        out: {Wait/success: [a, b]}
      - in: {to: Notify, attributes: {id: x, delta: "0"}}
      - in: *two
        queued: 2

  - name: keeps the FlowFile's own attributes
    in: &sharing {to: Notify, attributes: {id: x, shared.a: theirs, shared.b: theirs, other: theirs}}
    then:
      - in: &owning {to: Wait, attributes: {id: x, shared.a: mine}}
        out: {Wait/success: {attributes: {shared.a: mine, shared.b: theirs, other: null}}}

  - name: replaces the FlowFile's own attributes
    parameters: {copy: replace}
    in: *sharing
    then:
      - in: *owning
        out: {Wait/success: {attributes: {shared.a: theirs, shared.b: theirs}}}

  - name: takes its target from the signal
    in: {to: Notify, attributes: {id: x, shared.target: "1"}}
    then:
      - in: {to: Wait, content: a, attributes: {id: x, target: "999"}}
        out: {Wait/success: a}

  - name: is not held up by one that waits
    in: *signal
    then:
      - in: [{to: Wait, content: a, attributes: {id: never}}, {to: Wait, content: b, attributes: {id: x}}]
        queued: 1
        out: {Wait/success: b}

  - name: does not write over a value that is no signal
    differs: NiFi keeps the FlowFiles in their queues for ever.
    in: {to: Put, content: '{"price":3}', attributes: {id: x}}
    then:
      - in: [*signal, {to: Wait, attributes: {id: x}}, *peek]
        out: {Notify/failure: {}, Wait/failure: {}, Peek/success: '{"price":3}'}
