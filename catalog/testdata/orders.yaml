name: Orders
parameters:
  in: ./in
  url: http://localhost:8080/orders
  limit: "100"

processors:
  Read:
    type: GetFile
    properties: {Input Directory: "#{in}"}
    schedule: 1 hour
    to: Sort
  Post:
    type: InvokeHTTP
    properties: {HTTP Method: POST, HTTP URL: "#{url}"}
    terminate: [Original, Response, No Retry, Retry, Failure]

groups:
  Sort:
    to: {large: Post, small: small}
    inputPorts:
      in: {to: Split}
    processors:
      Split:
        type: SplitJson
        properties: {JsonPath Expression: $.orders}
        to: {split: Amount}
        terminate: [original, failure]
      Amount:
        type: EvaluateJsonPath
        properties: {Destination: flowfile-attribute, amount: $.amount}
        to: {matched: Route}
        terminate: [unmatched, failure]
      Route:
        type: RouteOnAttribute
        properties:
          large: "${amount:gt(#{limit})}"
        to: {large: large, unmatched: small}
    outputPorts: [large, small]

outputPorts: [small]
