anchors:
  - &services
    Server: {type: MapCacheServer, properties: {Port: $TEST_PORT}}
    Client: {type: MapCacheClientService, properties: {Server Hostname: 127.0.0.1, Server Port: $TEST_PORT}}
  - &check {Distributed Cache Service: Client, Cache Entry Identifier: "${key}", FlowFile Description: first}

tests:
  - name: takes no FlowFile for a duplicate of itself
    differs: NiFi takes the second coming for a duplicate.
    flow:
      services: *services
      processors:
        Detect: {type: DetectDuplicate, properties: *check, to: {non-duplicate: Send}, terminate: [duplicate, failure]}
        Send: {type: RouteOnAttribute, properties: {sent: "${retried:equals('yes')}"}, to: {unmatched: Retry}, terminate: sent}
        Retry: {type: UpdateAttribute, properties: {retried: "yes"}, to: Detect}
    allow: [Server, Detect]
    in: {to: Detect, content: a, attributes: {key: k}}
    out: {Send/sent: a, Detect/duplicate: []}

  - name: remembers across the runs of a stateless group
    flow:
      services: *services
      inputPorts:
        in: {to: Once}
      outputPorts: [new, seen]
      groups:
        Once:
          engine: STATELESS
          to: {new: new, seen: seen}
          inputPorts:
            in: {to: Detect}
          outputPorts: [new, seen]
          processors:
            Detect: {type: DetectDuplicate, properties: *check, to: {non-duplicate: new, duplicate: seen}, terminate: failure}
    allow: [Server, Once/Detect]
    in: [{content: a, attributes: {key: k}}, {content: b, attributes: {key: k}}]
    out: {new: a, seen: b}
