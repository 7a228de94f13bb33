flow:
  services:
    reader: {type: CSVReader, state: ENABLED}
    writer: {type: JsonRecordSetWriter, state: ENABLED}
    client: {type: StandardWebClientServiceProvider, state: ENABLED}
    sink:
      type: HttpRecordSink
      state: ENABLED
      properties: {API URL: $TEST_URL/in, Record Writer: writer, Web Service Client Provider: client}
  processors:
    Put:
      type: PutRecord
      properties: {Record Reader: reader, Record Destination Service: sink}
      terminate: [success, retry, failure]
allow: [Put]

tests:
  - name: an outage loses nothing where retry is terminated
    responses: {status: 503}
    in: {to: Put, content: "n\n1\n"}
    queued: 1
