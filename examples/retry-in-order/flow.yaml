# Posts each line of a file to a service, no faster than the service allows, and tries
# again when it is busy. The replies are logged in the order of the lines.
#
#   runnel run examples/retry-in-order/flow.yaml --until-idle --param in=FOLDER --param url=URL
name: Retry in order
parameters:
  in: .work/example/lines
  url: ""
  failed: .work/example/failed

processors:
  Read:
    type: GetFile
    properties: {Input Directory: "#{in}"}
    to: Split
  Split:
    type: SplitText
    properties: {Line Split Count: 1}
    to: {splits: Limit, failure: Keep}
    terminate: original

  # Retries pass the limit too.
  Limit:
    type: ControlRate
    properties:
      Rate Control Criteria: flowfile count
      Maximum Rate: 10
      Time Duration: 1 sec
    to: {success: Post, failure: Keep}
  Post:
    type: InvokeHTTP
    properties: {HTTP Method: POST, HTTP URL: "#{url}"}
    penalty: 1 sec
    to: {Response: Order, Retry: Again, Failure: Again, No Retry: [Keep, Order]}
    terminate: Original
  Again:
    type: RetryFlowFile
    properties: {Maximum Retries: 3}
    penalty: 1 sec
    to: {retry: Limit, retries_exceeded: [Keep, Order], failure: Keep}

  # A line that is given up takes its reply's place, so that those after it need not wait.
  Order:
    type: EnforceOrder
    properties:
      Group Identifier: ${fragment.identifier}
      Order Attribute: fragment.index
      Initial Order: 1
    to: {wait: Order, success: Log, overtook: Log, skipped: Log, failure: Keep}
  Log:
    type: LogAttribute
    properties: {Log Payload: true, Attributes to Log: invokehttp.status.code}
    terminate: success

  Keep:
    type: UpdateAttribute
    properties: {filename: "${filename}.${uuid}"}
    to: Write
  Write:
    type: PutFile
    properties: {Directory: "#{failed}"}
    to: {failure: Write}
    terminate: success
