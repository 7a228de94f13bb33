# Nothing listens on the port in these tests.
properties: {Hostname: 127.0.0.1, Port: $TEST_PORT}

tests:
  - name: PutTCP fails what it cannot deliver
    processor: PutTCP
    in: [one, two]
    out:
      failure: [{content: one, penalized: true}, two]

  - name: PutUDP fails what no datagram holds
    processor: PutUDP
    in: {content: x, repeat: 65528}
    out:
      failure: {content: x, repeat: 65528, penalized: true}

  - name: PutSyslog tells a malformed message from a failure to send
    processor: PutSyslog
    properties:
      Protocol: TCP
      Message Priority: ${priority}
      Message Timestamp: ${time}
      Message Hostname: gate
      Message Body: ${body}
    in:
      - {content: fine, attributes: {priority: "13", time: "-", body: a}}
      - {content: priority, attributes: {priority: high, time: "-", body: a}}
      - {content: time, attributes: {priority: "13", time: noon, body: a}}
      - {content: lines, attributes: {priority: "13", time: "-", body: "a\n<0>- gate b"}}
    out:
      failure: {content: fine, penalized: false}
      invalid: [priority, time, lines]
