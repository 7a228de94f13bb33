flow:
  parameters: {entries: "100", eviction: Least Frequently Used}
  services:
    Server:
      type: MapCacheServer
      properties: {Port: $TEST_PORT, Maximum Cache Entries: "#{entries}", Eviction Strategy: "#{eviction}"}
    Client: {type: MapCacheClientService, properties: {Server Hostname: 127.0.0.1, Server Port: $TEST_PORT}}
    Lookup: {type: DistributedMapCacheLookupService, properties: {Distributed Cache Service: Client}}
  inputPorts:
    unused: {to: [Put, Content, Attribute, Look]}
  processors:
    Put:
      type: PutDistributedMapCache
      properties: {Distributed Cache Service: Client, Cache Entry Identifier: "${key}"}
      terminate: [success, failure]
    Content:
      type: FetchDistributedMapCache
      properties: {Distributed Cache Service: Client, Cache Entry Identifier: "${key}"}
      terminate: [success, not-found, failure]
    Attribute:
      type: FetchDistributedMapCache
      properties: {Distributed Cache Service: Client, Cache Entry Identifier: "${key}", Put Cache Value In Attribute: found, Max Length To Put In Attribute: 5}
      terminate: [success, not-found, failure]
    Look:
      type: LookupAttribute
      properties: {Lookup Service: Lookup, Include Empty Values: false, found: "${key}"}
      terminate: [matched, unmatched, failure]
allow: [Server, Put, Content, Attribute, Look]
anchors:
  - &fill [{to: Put, content: Zürich, attributes: {key: a}}, {to: Put, content: Oslo, attributes: {key: b}}]

tests:
  - name: fetches into content and attributes
    in: *fill
    then:
      - in:
          - {to: Content, content: old, attributes: {key: a}}
          - {to: Content, content: old, attributes: {key: b}}
          - {to: Content, content: old, attributes: {key: c}}
          - {to: Content, content: old, attributes: {key: "a,b"}}
          - {to: Attribute, content: old, attributes: {key: a}}
          - {to: Attribute, content: old, attributes: {key: "a, b"}}
        out:
          Content/success: [Zürich, Oslo]
          Content/not-found: old
          Content/failure: old
          Attribute/success:
            - {content: old, attributes: {found: Züric}}
            - {content: old, attributes: {found.a: Züric, found.b: Oslo, found: null}}

  - name: carries a large value
    in: {to: Put, content: "0123456789", repeat: 100000, attributes: {key: a}}
    then:
      - in: {to: Content, attributes: {key: a}, count: 3}
        out:
          Content/success: {content: "0123456789", repeat: 100000, count: 3}

  - name: looks a value up
    in: *fill
    then:
      - in: [{to: Look, attributes: {key: a}}, {to: Look, attributes: {key: c}}]
        out:
          Look/matched: {attributes: {found: Zürich}}
          Look/unmatched: {attributes: {found: null}}

  - name: evicts what was read least
    parameters: {entries: "2"}
    in: *fill
    then:
      - in: {to: Content, attributes: {key: a}}
        out: {Content/success: Zürich}
      - in: {to: Put, content: Rome, attributes: {key: c}}
      - in: [{to: Content, attributes: {key: a}}, {to: Content, attributes: {key: b}}]
        out: {Content/success: Zürich, Content/not-found: {attributes: {key: b}}}

  - name: evicts nothing for a key that it has
    differs: NiFi evicts an entry whenever it stores into a full cache.
    parameters: {entries: "2", eviction: "First In, First Out"}
    in: *fill
    then:
      - in: {to: Put, content: Rome, attributes: {key: b}}
      - in: {to: Content, attributes: {key: a}}
        out: {Content/success: Zürich}

  - name: gives the values that it found when another is missing
    differs: NiFi stops at the missing key.
    in: {to: Put, content: Oslo, attributes: {key: b}}
    then:
      - in: {to: Attribute, attributes: {key: "a,b"}}
        out: {Attribute/not-found: {attributes: {found.b: Oslo, found.a: null}}}

  - name: puts no broken text in an attribute
    differs: NiFi puts a stand-in for each bad byte.
    in: {to: Put, base64: /w==, attributes: {key: a}}
    then:
      - in: {to: Attribute, attributes: {key: a}}
        out: {Attribute/failure: {attributes: {found: null, failure.reason: the cached value is not text in UTF-8}}}
