processor: ListenUDP
properties: {Port: $TEST_PORT, Local Network Interface: lo}
varies: [udp.sender.port]

tests:
  - name: makes a FlowFile of each datagram but the empty ones
    send:
      - {over: udp, content: "one\ntwo\n"}
      - {over: udp, content: ""}
      - {over: udp, content: x, repeat: 65507}
    out:
      success:
        - content: "one\ntwo\n"
          attributes: {udp.sender: /127.0.0.1, udp.port: $TEST_PORT, udp.sender.port: {matches: '\d+'}}
        - {content: x, repeat: 65507}
    counters: {Messages Received: 3, FlowFiles Transferred to Success: 2}

  - name: never passes on a datagram that is cut
    properties: {Receive Buffer Size: 4 B}
    send: [{over: udp, content: too long}, {over: udp, content: fits}]
    differs: NiFi passes on the first 4 bytes as if they were all
    out:
      success: fits

  - name: needs the sending host and its port together
    properties: {Sending Host: 127.0.0.1}
    invalid: Sending Host Port
