processor: ListenSyslog
properties: {Protocol: TCP, TCP Port: $TEST_PORT, Local Network Interface: lo}

tests:
  - name: parses both formats over UDP
    properties: {Protocol: UDP, UDP Port: $TEST_PORT, TCP Port: null}
    send:
      - {over: udp, content: "<34>Oct 11 22:14:15 gate su: denied\n"}
      - {over: udp, content: "<165>1 2024-05-06T07:08:09.003Z - app 7 - - hello"}
      - {over: udp, content: hello}
    out:
      success:
        - content: "<34>Oct 11 22:14:15 gate su: denied\n"
          attributes:
            syslog.priority: "34"
            syslog.facility: "4"
            syslog.severity: "2"
            syslog.version: null
            syslog.timestamp: Oct 11 22:14:15
            syslog.hostname: gate
            syslog.body: "su: denied"
            syslog.valid: "true"
            syslog.sender: 127.0.0.1
            syslog.protocol: UDP
            syslog.port: $TEST_PORT
            mime.type: text/plain
        - attributes: {syslog.version: "1", syslog.hostname: null, syslog.body: app 7 - - hello}
      invalid: hello

  - name: takes lines over TCP, on the port of an older flow
    properties: {TCP Port: null, Port: $TEST_PORT}
    send: {over: tcp, content: "<13>May  6 07:08:09 a one\n\n404 <html>\n<13>May  6 07:08:09 a two\n"}
    out:
      success:
        - attributes: {syslog.body: one, syslog.sender: 127.0.0.1, syslog.protocol: TCP}
        - attributes: {syslog.body: two}
      invalid: 404 <html>
    counters: {Messages Received: 3, FlowFiles Transferred to Success: 2}

  - name: takes counted messages, lines and CRLF in one connection
    send: {over: tcp, content: "13 <13>1 - a x\ny11 <13>1 - a z\n<13>1 - a w\r\n"}
    differs: NiFi knows no octet counting, and finds CRLF invalid
    out:
      success:
        - {content: "<13>1 - a x\ny", attributes: {syslog.body: "x\ny"}}
        - <13>1 - a z
        - attributes: {syslog.body: w}

  - name: never takes a counted message that is cut short for whole
    send: {over: tcp, content: 50 <13>1 - a pay 100}
    differs: NiFi discards it
    out:
      invalid: {content: 50 <13>1 - a pay 100, attributes: {failure.reason: {matches: ".*middle of the message"}}}

  - name: decodes the attributes
    properties: {Character Set: ISO-8859-1}
    send: {over: tcp, base64: PDEzPjEgLSBhIOkK}
    out:
      success: {base64: PDEzPjEgLSBhIOk=, attributes: {syslog.body: é}}

  - name: batches without parsing
    properties: {Parse Messages: false, Max Batch Size: 2}
    send: {over: tcp, content: "a\nb\nc\n"}
    out:
      success: [{content: "a\nb", attributes: {syslog.valid: null}}, c]

  - name: cannot parse batches
    properties: {Max Batch Size: 2}
    invalid: Parse Messages
