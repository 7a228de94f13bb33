# The first round of each test sends directly, which has later rounds wait for what arrives.
allow: [Put, Listen]
varies: [udp.sender.port]

tests:
  - name: PutTCP ends each FlowFile with its delimiter
    flow:
      processors:
        Put: {type: PutTCP, properties: {Hostname: 127.0.0.1, Port: $TEST_PORT, Outgoing Message Delimiter: '${end}\n'}, terminate: [success, failure]}
        Listen: &tcp {type: ListenTCP, properties: {Port: $TEST_PORT, Local Network Interface: lo}, terminate: success}
    send: {over: tcp, content: "ready\n"}
    out: {Listen/success: ready}
    then:
      - in: [{to: Put, content: one, attributes: {end: "!"}}, {to: Put, content: two}]
        out:
          Put/success: {count: 2, attributes: {record.count.transmitted: "0"}}
          Listen/success: [one!, two]

  - name: PutTCP sends records
    flow:
      services:
        Reader: {type: JsonTreeReader}
        Writer: {type: CSVRecordSetWriter}
      processors:
        Put: &records
          type: PutTCP
          properties: {Hostname: 127.0.0.1, Port: $TEST_PORT, Transmission Strategy: RECORD_ORIENTED, Record Reader: Reader, Record Writer: Writer}
          terminate: [success, failure]
        Listen: *tcp
    send: {over: tcp, content: "ready\n"}
    out: {Listen/success: ready}
    then:
      - in: {to: Put, content: '[{"id": 1}, {"id": 2}]'}
        out:
          Put/success: {attributes: {record.count.transmitted: "2"}}
          Listen/success: [id, "1", "2"]

  - name: PutTCP sends JSON records without brackets
    flow:
      services:
        Reader: {type: CSVReader}
        Writer: {type: JsonRecordSetWriter}
      processors:
        Put: *records
        Listen: {type: ListenTCP, properties: {Port: $TEST_PORT, Local Network Interface: lo, Batching Message Delimiter: "}"}, terminate: success}
    send: {over: tcp, content: "ready}"}
    out: {Listen/success: ready}
    then:
      - in: {to: Put, content: "id\n1\n2\n"}
        out:
          Put/success: {}
          Listen/success: ['{"id":1', ' {"id":2']

  - name: PutUDP sends a datagram for each FlowFile
    flow:
      processors:
        Put: {type: PutUDP, properties: {Hostname: 127.0.0.1, Port: $TEST_PORT}, terminate: [success, failure]}
        Listen: {type: ListenUDP, properties: {Port: $TEST_PORT, Local Network Interface: lo}, terminate: success}
    send: {over: udp, content: ready}
    out: {Listen/success: ready}
    then:
      - in: [{to: Put, content: "one\n"}, {to: Put, content: two}]
        out:
          Put/success: {count: 2}
          Listen/success: ["one\n", two]

  - name: PutSyslog composes its message
    flow:
      processors:
        Put:
          type: PutSyslog
          properties:
            Hostname: 127.0.0.1
            Port: $TEST_PORT
            Message Priority: 165
            Message Version: 1
            Message Timestamp: 2024-05-06T07:08:09Z
            Message Hostname: gate
            Message Body: app - - - ${text}
          terminate: [success, failure, invalid]
        Listen: {type: ListenSyslog, properties: {UDP Port: $TEST_PORT, Local Network Interface: lo}, terminate: [success, invalid]}
    send: {over: udp, content: ready}
    out: {Listen/invalid: ready}
    then:
      - in: {to: Put, content: not sent, attributes: {text: grüß}}
        out:
          Put/success: not sent
          Listen/success: <165>1 2024-05-06T07:08:09Z gate app - - - grüß
