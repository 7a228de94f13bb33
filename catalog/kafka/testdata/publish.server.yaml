processor: PublishKafka
services:
  kafka:
    type: Kafka3ConnectionService
    properties:
      bootstrap.servers: 127.0.0.1:$SERVER_PORT
      security.protocol: SASL_PLAINTEXT
      sasl.mechanism: PLAIN
      sasl.username: runnel
      sasl.password: runnel-test-4711
  json: {type: JsonTreeReader}
  toJSON: {type: JsonRecordSetWriter}
  toCSV: {type: CSVRecordSetWriter, properties: {Include Header Line: "false"}}
properties:
  Kafka Connection Service: kafka
  Topic Name: $SERVER_PLACE

anchors:
  - &records {Record Reader: json, Record Writer: toJSON}

tests:
  - name: sends each FlowFile as a message
    in:
      - one
      - {content: two, attributes: {kafka.key: k}}
      - {content: "", attributes: {kafka.key: empty}}
      - {content: "", attributes: {kafka.key: gone, kafka.tombstone: "true"}}
      - {content: here, attributes: {kafka.key: "", kafka.tombstone: "true"}}
    out:
      success:
        - {content: one, attributes: {msg.count: "1"}}
        - {count: 4}
    counters: {Messages Sent: 5}
    filesAfter:
      topic: |
        0|NULL|one
        0|k|two
        0|empty|
        0|gone|NULL
        0||here

  - name: sends without a transaction
    properties: {Transactions Enabled: "false", acks: "1", compression.type: zstd}
    in: {content: x, repeat: 40}
    out: {success: {}}
    filesAfter: {topic: {matches: '0\|NULL\|x{40}\n'}}

  - name: takes the key and headers from attributes
    properties: {Kafka Key: "id-${id}", FlowFile Attribute Header Pattern: 'h\..', Header Encoding: ISO-8859-1, compression.type: lz4}
    in: {content: one, attributes: {id: "7", kafka.key: other, h.a: é, h.b: "", h.long: left out}}
    out: {success: one}
    filesAfter: {topic: "0|id-7|one|h.a=%E9|h.b=\n"}

  - name: decodes a hexadecimal key
    differs: NiFi takes hex for a character set, and fails.
    properties: {Kafka Key Attribute Encoding: hex}
    in:
      - {content: one, attributes: {kafka.key: 00ff}}
      - {content: two, attributes: {kafka.key: nonsense}}
    out:
      success: one
      failure: {content: two, attributes: {failure.reason: {matches: "the key is not hexadecimal.*"}}}
    filesAfter: {topic: "0|%00%FF|one\n"}

  - name: partitions by key as Java does
    properties: {Topic Name: $SERVER_PLACE-3, Kafka Key: "${k}"}
    in:
      - {attributes: {k: a}}
      - {attributes: {k: b}}
      - {attributes: {k: c}}
      - {attributes: {k: d}}
      - {attributes: {k: customer-4711}}
      - {attributes: {k: Zoë}}
    out: {success: {count: 6}}
    filesAfter:
      topic-3: |
        0|customer-4711|
        1|a|
        1|c|
        1|Zo%C3%AB|
        2|b|
        2|d|

  - name: partitions by the hash of an expression
    properties:
      Topic Name: $SERVER_PLACE-3
      partitioner.class: org.apache.nifi.processors.kafka.pubsub.Partitioners.ExpressionLanguagePartitioner
      partition: "${p}"
    in:
      - {content: "48", attributes: {p: "0"}}
      - {content: "49", attributes: {p: "1"}}
      - {content: "-2147483648", attributes: {p: polygenelubricants}}
      - {content: "0"}
    out: {success: {count: 4}}
    filesAfter:
      topic-3: |
        0|NULL|48
        0|NULL|0
        1|NULL|49
        2|NULL|-2147483648

  - name: takes turns
    properties: {Topic Name: $SERVER_PLACE-3, partitioner.class: org.apache.kafka.clients.producer.RoundRobinPartitioner, Message Demarcator: ","}
    in: ["a,b", "c,d"]
    out: {success: {count: 2, attributes: {msg.count: "2"}}}
    filesAfter: {topic-3: "0|NULL|a\n0|NULL|d\n1|NULL|b\n2|NULL|c\n"}

  - name: sends to the partition that is named
    differs: NiFi reads the property only for the Expression Language Partitioner.
    properties: {Topic Name: $SERVER_PLACE-3, partition: "${p}"}
    in:
      - {content: a, attributes: {p: "2"}}
      - {content: b, attributes: {p: "3"}}
      - {content: c, attributes: {p: first}}
    out:
      success: a
      failure:
        - {content: b, attributes: {failure.reason: {matches: ".* has no partition 3; its last is 2"}}}
        - {content: c, attributes: {failure.reason: {matches: ".* is not the number of a partition"}}}
    filesAfter: {topic-3: "2|NULL|a\n"}

  - name: cuts at a demarcator, and leaves empty pieces out
    properties: {Message Demarcator: "--", FlowFile Attribute Header Pattern: h}
    in: {content: "--a----b-c--", attributes: {kafka.key: inherited, h: v}}
    out: {success: {attributes: {msg.count: "2"}}}
    filesAfter: {topic: "0|NULL|a|h=v\n0|NULL|b-c|h=v\n"}

  - name: gives the pieces a key that is asked for
    differs: NiFi sends pieces with no key.
    properties: {Message Demarcator: ",", Kafka Key: k}
    in: a,b
    out: {success: {}}
    filesAfter: {topic: "0|k|a\n0|k|b\n"}

  - name: fails a message that is too large
    properties: {max.request.size: 1 KB}
    in: {content: x, repeat: 1025}
    out: {failure: {content: x, repeat: 1025, attributes: {msg.count: null}}}

  - name: fails one FlowFile of a batch, and sends none of it
    differs: NiFi fails the whole batch.
    properties: *records
    in: ['{"n":1}', "{\"n\":2}\n{\"n\":", '{"n":3}']
    out:
      success: ['{"n":1}', '{"n":3}']
      failure: {}
    filesAfter: {topic: "0|NULL|{\"n\":1}\n0|NULL|{\"n\":3}\n"}

  - name: fails a topic that cannot be one
    properties: {Topic Name: "${topic}"}
    in: {attributes: {topic: no spaces}}
    out: {failure: {}}

  - name: keeps a failed FlowFile, and those behind it, in the queue
    differs: NiFi also keeps those before it that it has taken at once.
    properties: {Failure Strategy: Rollback, max.request.size: 1 KB}
    in: [a, b, {content: x, repeat: 2000}, c]
    out: {success: [a, b]}
    queued: 2
    filesAfter: {topic: "0|NULL|a\n0|NULL|b\n"}

  - name: sends each record, with a key from a field
    differs: NiFi puts a space before each JSON message but the first.
    properties: {<<: *records, Message Key Field: id}
    in: '[{"id":"a","n":1},{"id":null,"n":2}]'
    out: {success: {content: '[{"id":"a","n":1},{"id":null,"n":2}]', attributes: {msg.count: "2"}}}
    filesAfter:
      topic: |
        0|a|{"id":"a","n":1}
        0|NULL|{"id":null,"n":2}

  - name: takes a number as a key
    differs: NiFi fails for a key that is not text, bytes or a record.
    properties: {<<: *records, Message Key Field: n}
    in: '{"n":12}'
    out: {success: {}}
    filesAfter: {topic: "0|12|{\"n\":12}\n"}

  - name: writes a key that is a record
    properties: {Record Reader: json, Record Writer: toJSON, Record Key Writer: toCSV, Message Key Field: id}
    in: '{"id":{"a":1,"b":"x"}}'
    out: {success: {}}
    filesAfter: {topic: "0|1,x%0A|{\"id\":{\"a\":1,\"b\":\"x\"}}\n"}

  - name: fails a key that is a record if nothing can write it
    properties: {<<: *records, Message Key Field: id}
    in: '{"id":{"a":1}}'
    out: {failure: {}}

  - name: unwraps records
    properties: {<<: *records, Publish Strategy: USE_WRAPPER}
    in: |
      {"key":"a","value":{"n":1},"headers":{"h":"v"},"metadata":{"topic":"elsewhere"}}
      {"key":"b","value":null}
    out: {success: {attributes: {msg.count: "2"}}}
    filesAfter:
      topic: |
        0|a|{"n":1}|h=v
        0|b|NULL

  - name: follows a wrapper's metadata
    properties: {<<: *records, Publish Strategy: USE_WRAPPER, Record Metadata Strategy: FROM_RECORD}
    in: |
      {"key":[1,-1],"value":"text","metadata":{"topic":"$SERVER_PLACE-3","partition":2}}
      {"key":[2],"value":"more","metadata":{"topic":null,"partition":null}}
    out: {success: {}}
    filesAfter:
      topic-3: "2|%01%FF|text\n"
      topic: "0|%02|more\n"

  - name: fails a record that is no wrapper
    differs: NiFi sends an empty tombstone for each record.
    properties: {<<: *records, Publish Strategy: USE_WRAPPER}
    in: '{"n":1}'
    out: {failure: {attributes: {failure.reason: {matches: "record 1: it is no wrapper.*"}}}}

  - name: needs a writer for its reader
    differs: NiFi sends the FlowFile whole.
    properties: {Record Reader: json}
    invalid: must be set together with Record Reader

  - name: needs all replicas for a transaction
    differs: NiFi is valid, and fails at each FlowFile.
    properties: {acks: "1"}
    invalid: must be all
