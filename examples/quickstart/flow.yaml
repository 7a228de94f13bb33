# Splits files of orders, sets aside the large and the incomplete ones, and writes
# the rest as one file for each country. From the root of the repository:
#
#   runnel run examples/quickstart/flow.yaml --until-idle --param out=/tmp/orders
name: Quickstart
parameters:
  in: examples/quickstart/orders
  out: .work/example/out

processors:
  Read:
    type: GetFile
    properties:
      Input Directory: "#{in}"
      Keep Source File: true
    schedule: 1 min
    to: Split

  Split:
    type: SplitJson
    properties:
      JsonPath Expression: $.orders
    to: {split: Extract, failure: Reject}
    terminate: original

  Extract:
    type: EvaluateJsonPath
    properties:
      Destination: flowfile-attribute
      id: $.id
      country: $.country
      total: $.total
    to: {matched: Route, unmatched: Reject, failure: Reject}

  Route:
    type: RouteOnAttribute
    properties:
      large: ${total:toDecimal():ge(1000)}
      regular: ${total:toDecimal():lt(1000)}
    to: {large: Review, regular: Merge, unmatched: Reject}

  Merge:
    type: MergeContent
    properties:
      Correlation Attribute Name: country
      Minimum Number of Entries: 1000
      Max Bin Age: 5 sec
      Delimiter Strategy: Text
      Demarcator: "\n"
      Footer: "\n"
    to: {merged: Accept, failure: Reject}
    terminate: original

  Accept:
    type: UpdateAttribute
    properties: {folder: countries, filename: "${country}.jsonl"}
    to: Write
  Review:
    type: UpdateAttribute
    properties: {folder: review, filename: "${id}.json"}
    to: Write
  Reject:
    type: UpdateAttribute
    properties: {folder: rejected, filename: "${id:replaceEmpty(${uuid})}.json"}
    to: Write

  Write:
    type: PutFile
    properties:
      Directory: "#{out}/${folder}"
      Conflict Resolution Strategy: replace
    to: {failure: Write}
    terminate: success
