# Every 15 minutes, reads all the pages of an API and writes each item to a file. A page is
# {"items": [{"id": ...}, ...], "next": CURSOR}, and the last has no cursor.
# From the root of the repository:
#
#   runnel run examples/poll-a-paged-api/flow.yaml --until-idle --param url=URL --param out=/tmp/items
name: Poll a paged API
parameters:
  url: http://127.0.0.1:8081/items
  out: .work/example/items

processors:
  Start:
    type: GenerateFlowFile
    properties: {page: "1"}
    schedule: 15 min
    to: Fetch

  Fetch:
    type: InvokeHTTP
    properties:
      HTTP URL: "#{url}?cursor=${cursor:urlEncode()}"
    # A server that is down or answers 5xx is asked for the same page again, after a penalty.
    to: {Response: Read cursor, Retry: Fetch, Failure: Fetch, No Retry: Report}
    terminate: Original

  Read cursor:
    type: EvaluateJsonPath
    properties:
      Destination: flowfile-attribute
      cursor: $.next
    to: {matched: [More, Split], unmatched: Report, failure: Report}

  More:
    type: RouteOnAttribute
    properties:
      more: ${cursor:isEmpty():not():and(${page:lt(10000)})}
      endless: ${cursor:isEmpty():not():and(${page:ge(10000)})}
    to: {more: Turn, endless: Report}
    terminate: unmatched
  Turn:
    type: UpdateAttribute
    properties: {page: "${page:plus(1)}"}
    to: Fetch

  Split:
    type: SplitJson
    properties: {JsonPath Expression: $.items}
    to: {split: Read id, failure: Report}
    terminate: original
  Read id:
    type: EvaluateJsonPath
    properties:
      Destination: flowfile-attribute
      id: $.id
    to: {matched: Name, unmatched: Report, failure: Report}
  # An item that a later poll sees again replaces its file.
  Name:
    type: UpdateAttribute
    properties: {filename: "${id:replaceEmpty(${uuid}):urlEncode()}.json"}
    to: Write
  Write:
    type: PutFile
    properties:
      Directory: "#{out}"
      Conflict Resolution Strategy: replace
    to: {failure: Write}
    terminate: success

  Report:
    type: LogAttribute
    properties: {Log Level: error}
    terminate: success
