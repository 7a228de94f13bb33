processor: PutRecord
properties: {Record Reader: reader, Record Destination Service: sink}
services:
  reader: {type: CSVReader}
  writer: {type: JsonRecordSetWriter}
  client: {type: StandardWebClientServiceProvider}
  sink:
    type: HttpRecordSink
    properties: &http {API URL: $TEST_URL/in, Record Writer: writer, Web Service Client Provider: client}
in: &three "n\n1\n2\n3\n"

tests:
  - name: posts all the records at once
    requests:
      - {method: POST, path: /in, content: '[{"n":1},{"n":2},{"n":3}]', headers: {Content-Type: application/json}}
    out: {success: *three}

  - name: posts batches, with the headers given
    differs: NiFi puts a space before each batch but the first.
    services:
      sink: {type: HttpRecordSink, properties: {<<: *http, Maximum Batch Size: "2", Content-Type: application/x-own, X-Key: k}}
    requests:
      - {content: '[{"n":1},{"n":2}]', headers: {Content-Type: application/x-own, X-Key: k}}
      - {content: '[{"n":3}]'}
    out: {success: *three}

  - name: posts a single record bare, with a token
    services:
      tokens:
        type: StandardOauth2AccessTokenProvider
        properties: {Authorization Server URL: $TEST_URL/token, Grant Type: client_credentials, Client ID: app, Client Secret: secret, Client Authentication Strategy: BASIC_AUTHENTICATION}
      sink: {type: HttpRecordSink, properties: {<<: *http, Maximum Batch Size: "1", OAuth2 Access Token Provider: tokens}}
    in: "n\n1\n"
    responses: [{content: '{"access_token":"t-1"}'}, {status: 201}]
    requests:
      - {path: /token}
      - {content: '{"n":1}', headers: {Authorization: Bearer t-1}}
    out: {success: "n\n1\n"}

  - name: no records make no request
    in: "n\n"
    requests: []
    out: {success: "n\n"}

  - name: an empty set is sent if asked for, and the query is kept
    differs: NiFi sends no empty set, and drops the query.
    properties: {Include Zero Record Results: "true"}
    services:
      sink: {type: HttpRecordSink, properties: {<<: *http, API URL: "$TEST_URL/in?table=t"}}
    in: "n\n"
    requests: [{path: "/in?table=t", content: "[]"}]
    out: {success: "n\n"}

  - name: a malformed FlowFile sends nothing
    services: {reader: {type: JsonTreeReader, properties: {Schema Access Strategy: schema-text-property, Schema Text: '{"type":"record","name":"r","fields":[{"name":"n","type":"int"}]}'}}}
    in: '[{"n":1},{"n":"x"}]'
    requests: []
    out:
      failure: {content: '[{"n":1},{"n":"x"}]', penalized: true}

  - name: logs records
    services:
      sink: {type: LoggingRecordSink, properties: {Record Writer: writer}}
    out: {success: *three}
