processor: ListenOTLP
properties: {Address: 127.0.0.1, Port: $TEST_PORT}
anchors:
  - &json {Content-Type: application/json}

tests:
  - name: splits a request into batches
    differs: NiFi needs an SSL context service.
    properties: {Batch Size: "2"}
    send:
      - {path: /v1/logs, headers: *json, content: '{"resourceLogs":[{},{},{"schemaUrl":"third"}]}', reply: {content: "{}"}}
      - {path: /v1/traces, headers: *json, content: "{}"}
    out:
      success:
        - attributes: {resource.type: LOGS, resource.count: "2", mime.type: application/json}
        - {matches: '\{"resourceLogs":\[\{"resource":.*"127.0.0.1".*"schemaUrl":"third"\}\]\}', attributes: {resource.count: "1"}}

  - name: refuses what is not OTLP
    differs: NiFi needs an SSL context service.
    send:
      - {method: GET, path: /v1/logs, reply: {status: 405}}
      - {path: /v1/logs, headers: {Content-Type: text/plain}, reply: {status: 415}}
      - {path: /v1/logs, headers: {<<: *json, Content-Encoding: br}, content: a, reply: {status: 415}}
      - {path: /v2/logs, headers: *json, reply: {status: 404}}
      - {path: /v1/logs, headers: *json, content: '{"resourceLogs":[', reply: {status: 400, matches: '\{"code":3,"message":"the request is not OTLP.*"\}'}}
      - {path: /v1/logs, headers: *json, file: traces.json, reply: {status: 400, matches: ".*no resourceLogs.*"}}
      - {path: /v1/logs, headers: *json, content: '{"resourceLogs":[{"scopeLogs":[{"logRecords":[{"spanId":"xyz0"}]}]}]}', reply: {status: 400, matches: ".*16 hexadecimal digits.*"}}

  - name: needs TLS to demand certificates
    properties: {Client Authentication: REQUIRED}
    invalid: needs an SSL context service
