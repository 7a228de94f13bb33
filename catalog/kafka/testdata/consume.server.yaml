processor: ConsumeKafka
services:
  kafka:
    type: Kafka3ConnectionService
    properties:
      bootstrap.servers: 127.0.0.1:$SERVER_PORT
      security.protocol: SASL_PLAINTEXT
      sasl.mechanism: SCRAM-SHA-256
      sasl.username: runnel
      sasl.password: runnel-test-4711
  json: {type: JsonTreeReader}
  toJSON: {type: JsonRecordSetWriter}
  toNumbers:
    type: JsonRecordSetWriter
    properties:
      Schema Access Strategy: schema-text-property
      Schema Text: '{"type":"record","name":"r","fields":[{"name":"n","type":"int"}]}'
properties:
  Kafka Connection Service: kafka
  Group ID: $SERVER_PLACE
  Topics: $SERVER_PLACE
  auto.offset.reset: earliest

anchors:
  - &records {Processing Strategy: RECORD, Record Reader: json, Record Writer: toJSON}

tests:
  - name: makes a FlowFile of each message
    files:
      send: |
        0|k|one|h=v
        0|NULL|two
        0|gone|NULL
    out:
      success:
        - content: one
          attributes:
            kafka.topic: $SERVER_PLACE
            kafka.partition: "0"
            kafka.offset: "0"
            kafka.timestamp: "1"
            kafka.key: k
            kafka.header.count: "1"
            kafka.consumer.offsets.committed: "true"
            kafka.tombstone: null
            h: null
        - {content: two, attributes: {kafka.offset: "1", kafka.key: null}}
        - {content: "", attributes: {kafka.key: gone, kafka.tombstone: "true"}}
    then:
      - files: {send: 0|NULL|later}
        out: {success: {content: later, attributes: {kafka.offset: "3"}}}

  - name: takes an empty message for no tombstone
    differs: NiFi marks it as one, so that publishing it deletes its key.
    files: {send: 0|k|}
    out: {success: {content: "", attributes: {kafka.tombstone: null}}}

  - name: adds the headers that match
    properties: {Header Name Pattern: "h.", Header Name Prefix: in., Header Encoding: ISO-8859-1, Key Attribute Encoding: hex}
    files: {send: 0|%00%FF|one|h1=%E9|h22=left out}
    out: {success: {attributes: {in.h1: é, in.h22: null, kafka.key: 00ff, kafka.header.count: "2"}}}

  - name: spells headers in hexadecimal
    properties: {Header Name Pattern: ".*", Header Format: hex, Key Attribute Encoding: do-not-add, Commit Offsets: "false"}
    files: {send: 0|k|one|h=%00%FF}
    out: {success: {attributes: {h: 00ff, kafka.key: null, kafka.consumer.offsets.committed: "false"}}}

  - name: reads a list of topics
    properties: {Topics: "$SERVER_PLACE, $SERVER_PLACE-3,"}
    ordered: false
    files: {send: 0|NULL|a, send-3: "1|NULL|b\n2|NULL|c"}
    out:
      success:
        - a
        - {content: b, attributes: {kafka.topic: $SERVER_PLACE-3, kafka.partition: "1"}}
        - c

  - name: reads the topics that match one of Java's patterns
    properties: {Topic Format: pattern, Topics: '\Q$SERVER_PLACE\E(?=-).\p{Digit}'}
    files: {send: 0|NULL|a, send-3: 1|NULL|b}
    out: {success: b}

  - name: joins messages whose headers agree
    properties: {Processing Strategy: DEMARCATOR, Message Demarcator: ";", Header Name Pattern: h}
    ordered: false
    varies: [kafka.header.count]
    files:
      send: |
        0|a|1|h=x
        0|b|2|h=y
        0|c|3|h=x|other=z
    out:
      success:
        - content: 1;3
          attributes: {h: x, kafka.offset: "0", kafka.max.offset: "2", kafka.count: "2", kafka.timestamp: "1", kafka.key: null}
        - {content: "2", attributes: {h: y, kafka.count: "1"}}

  - name: joins messages by key
    properties: {Processing Strategy: DEMARCATOR, Message Demarcator: ";", Separate By Key: "true"}
    ordered: false
    varies: [kafka.header.count]
    files: {send: "0|a|1\n0|NULL|2\n0|a|3\n0||4"}
    out:
      success:
        - {content: 1;3, attributes: {kafka.key: a}}
        - {content: "2", attributes: {kafka.key: null}}
        - {content: "4", attributes: {kafka.key: ""}}

  - name: ends a FlowFile at the size
    differs: NiFi looks at the size only between polls.
    properties: {Processing Strategy: DEMARCATOR, Message Demarcator: ";", Max Uncommitted Size: 4 B}
    files: {send: "0|NULL|aa\n0|NULL|bb\n0|NULL|cc"}
    out: {success: [aa;bb, cc]}

  - name: writes the records of one schema together
    properties: *records
    ordered: false
    files:
      send: |
        0|a|{"n":1}
        0|b|{"other":true}
        0|c|[{"n":2},{"n":3}]
        0|d|not JSON|h=v
        0|e|[]
    out:
      success:
        - content: '[{"n":1},{"n":2},{"n":3}]'
          attributes:
            record.count: "3"
            kafka.count: "3"
            mime.type: application/json
            kafka.topic: $SERVER_PLACE
            kafka.offset: "0"
            kafka.max.offset: "2"
            kafka.timestamp: "1"
            kafka.key: null
        - '[{"other":true}]'
      parse failure: {content: not JSON, attributes: {kafka.key: d, kafka.offset: "3"}}

  - name: parts records by a header
    properties: {<<: *records, Header Name Pattern: h}
    ordered: false
    files: {send: "0|a|{\"n\":1}|h=x\n0|a|{\"n\":2}|h=y\n0|a|{\"n\":3}|h=x"}
    out:
      success:
        - {content: '[{"n":1},{"n":3}]', attributes: {h: x}}
        - {content: '[{"n":2}]', attributes: {h: y}}

  - name: fails a whole message that the writer refuses, and a tombstone
    differs: NiFi stalls at the first, and passes over the second.
    properties: {Processing Strategy: RECORD, Record Reader: json, Record Writer: toNumbers}
    files:
      send: |
        0|a|{"n":1}
        0|b|[{"n":2},{"n":"many"}]
        0|c|NULL
        0|d|{"n":3}
    out:
      success: {content: '[{"n":1},{"n":3}]', attributes: {record.count: "2"}}
      parse failure:
        - {content: "", attributes: {kafka.key: c, kafka.tombstone: "true"}}
        - {content: '[{"n":2},{"n":"many"}]', attributes: {kafka.key: b, failure.reason: {matches: ".*many.*"}}}

  - name: wraps records
    properties: {<<: *records, Output Strategy: USE_WRAPPER, Key Format: string}
    varies: [content]
    files: {send: "0|k|{\"n\":1}|h=v\n0|NULL|{\"n\":2}"}
    out:
      success:
        matches: '\[\{"metadata":\{"topic":"t\w+","partition":0,"offset":0,"timestamp":1\},"headers":\{"h":"v"\},"key":"k","value":\{"n":1\}\},\{.*"headers":\{\},"key":null,"value":\{"n":2\}\}\]'

  - name: wraps a tombstone in its place
    differs: NiFi passes over it.
    properties: {<<: *records, Output Strategy: USE_WRAPPER}
    files: {send: "0|%01|{\"n\":1}\n0|%01|NULL\n0|%01|{\"n\":2}"}
    out:
      success: {matches: '.*"key":\[1\],"value":\{"n":1\}.*"key":\[1\],"value":null.*"value":\{"n":2\}\}\]', attributes: {record.count: "3"}}

  - name: injects metadata, with a key that is a record
    properties: {<<: *records, Output Strategy: INJECT_METADATA, Key Format: record, Key Record Reader: json}
    varies: [content]
    files: {send: "0|{\"id\":7}|{\"n\":1}|h=v\n0|not JSON|{\"n\":2}"}
    out:
      success:
        matches: '\[\{"n":1,"kafkaMetadata":\{"topic":"t\w+","partition":0,"offset":0,"timestamp":1,"key":\{"id":7\},"headers":\{"h":"v"\}\}\}\]'
      parse failure: '{"n":2}'

  - name: injects the offset
    properties: {<<: *records, Output Strategy: INJECT_OFFSET}
    files: {send: "0|a|{\"n\":1}\n0|b|{\"n\":2}"}
    out: {success: '[{"n":1,"kafkaOffset":0},{"n":2,"kafkaOffset":1}]'}

  - name: refuses a name that no topic can have
    differs: NiFi is valid, and fails when it runs.
    properties: {Topics: "a b"}
    invalid: is not a topic's name
