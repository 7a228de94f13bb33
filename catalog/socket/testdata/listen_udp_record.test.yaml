processor: ListenUDPRecord
services:
  reader: JsonTreeReader
  writer: CSVRecordSetWriter
properties:
  Port: $TEST_PORT
  Local Network Interface: lo
  Record Reader: reader
  Record Writer: writer
  Poll Timeout: 5 sec
  Batch Size: 2

tests:
  - name: writes the records of several datagrams to one FlowFile
    send:
      - {over: udp, content: '[{"id": 1}, {"id": 2}]'}
      - {over: udp, content: '{"id": 3}'}
    out:
      success:
        content: "id\n1\n2\n3\n"
        attributes: {record.count: "3", mime.type: text/csv, udp.sender: /127.0.0.1, udp.port: $TEST_PORT}

  - name: takes none of a datagram that is malformed or has no records
    properties: {Batch Size: 3}
    send:
      - {over: udp, content: '[{"id": 1}, {"id"'}
      - {over: udp, content: '[]'}
      - {over: udp, content: '{"id": 3}'}
    out:
      success: "id\n3\n"
      parse.failure: ['[{"id": 1}, {"id"', '[]']
    counters: {Parse Failures: 2, Messages Received: 3}

  - name: keeps the fields that the first datagram lacks
    send:
      - {over: udp, content: '{"id": 1}'}
      - {over: udp, content: '{"id": "two", "name": "b"}'}
    differs: NiFi writes all in the schema of the first
    out:
      success: "id,name\n1,\ntwo,b\n"

  - name: sets aside only the datagram that the writer refuses
    services:
      writer:
        type: JsonRecordSetWriter
        properties:
          Schema Access Strategy: schema-text-property
          Schema Text: '{"type": "record", "name": "r", "fields": [{"name": "id", "type": "int"}]}'
    send:
      - {over: udp, content: '{"id": 1}'}
      - {over: udp, content: '{"id": "two"}'}
    differs: NiFi discards the whole batch
    out:
      success: {attributes: {record.count: "1"}}
      parse.failure: '{"id": "two"}'
