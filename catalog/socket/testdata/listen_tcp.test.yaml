processor: ListenTCP
properties: {Port: $TEST_PORT, Local Network Interface: lo}

tests:
  - name: makes a FlowFile of each line but the empty ones
    send: {over: tcp, content: "one\n\ntwo\r\n"}
    out:
      success:
        - content: one
          attributes: {tcp.sender: 127.0.0.1, tcp.port: $TEST_PORT, tcp.fragment: null}
        - "two\r"
    counters: {Messages Received: 3, FlowFiles Transferred to Success: 2}

  - name: batches with a delimiter of its own, under its former name
    properties: {Max Batch Size: 2, Message Delimiter: '|\t', Pool Receive Buffers: "False"}
    send: {over: tcp, content: "a|\tb\n|\tc|\t"}
    out:
      success: ["a|\tb\n", c]

  - name: encodes the delimiter and leaves the content alone
    properties: {Character Set: ISO-8859-1, Batching Message Delimiter: "§"}
    send: {over: tcp, base64: 6adipw==} # é§b§
    out:
      success: [{base64: 6Q==}, b]

  - name: keeps a last message that has no delimiter
    send: {over: tcp, content: "one\ntwo"}
    differs: NiFi discards it
    out:
      success: [one, two]

  - name: passes a message that is too large on in marked pieces
    properties: {Receive Buffer Size: 4 B, Max Batch Size: 10}
    send: {over: tcp, content: "abcdef\nfits\n"}
    differs: NiFi discards it
    out:
      success:
        - {content: abcd, attributes: {tcp.fragment: {matches: ".*larger than the Receive Buffer Size"}}}
        - {content: ef, attributes: {tcp.fragment: {matches: ".+"}}}
        - {content: fits, attributes: {tcp.fragment: null}}

  - name: refuses an unknown interface
    properties: {Local Network Interface: nonesuch0}
    invalid: no interface "nonesuch0"
