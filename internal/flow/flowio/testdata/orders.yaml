name: Orders
parameters:
  token: {sensitive: true}
  url: https://localhost:8443/orders
services:
  TLS:
    type: StandardSSLContextService
    properties:
      Keystore Filename: keys.p12
      Keystore Password: '#{token}'
processors:
  Make:
    type: GenerateFlowFile
    properties:
      Batch Size: 10
      Custom Text: |
        {"order": 7}
    cron: 0 0 2 * * ?
    to:
      success: [Log, Send/in]
  Log:
    type: LogAttribute
    terminate: success
  Log (2):
    type: LogAttribute
    properties:
      Log Level: error
    name: Log
    terminate: success
groups:
  Send:
    lossTolerant: true
    to:
      failed: Log (2)
    inputPorts:
      in:
        to: InvokeHTTP
    processors:
      InvokeHTTP:
        properties:
          HTTP URL: '#{url}'
          SSL Context Service: TLS
          X-Token: {value: '#{token}', sensitive: true}
        terminate: [Original, Response]
        retry: Retry
    outputPorts: [failed]
    connections:
      - from: InvokeHTTP
        relationships: [Failure, No Retry, Retry]
        to: failed
        backPressureCount: 100
        expiration: 1 day
        prioritizers: OldestFlowFileFirstPrioritizer
labels:
  - Runs every night.
