# Takes JSON events by POST, writes each to a file, and only then answers 202.
# From the root of the repository:
#
#   runnel run examples/serve-a-webhook/flow.yaml --param out=/tmp/events
#   curl -i -H 'X-Token: change-me' -d '{"id": "e1"}' http://127.0.0.1:8081/events
name: Serve a webhook
parameters:
  port: "8081"
  token: change-me
  out: .work/example/events

services:
  Requests:
    type: StandardHttpContextMap

processors:
  Receive:
    type: HandleHttpRequest
    properties:
      Hostname: 127.0.0.1   # for other machines, remove this and add an SSL Context Service
      Listening Port: "#{port}"
      HTTP Context Map: Requests
      Allowed Paths: /events
      Allow GET: false
      Allow PUT: false
      Allow DELETE: false
    to: Check token

  Check token:
    type: RouteOnAttribute
    properties:
      # The names of headers keep the sender's spelling.
      known: ${anyMatchingAttribute('(?i)http\.headers\.x-token'):equals(#{token})}
    to: {known: Read id, unmatched: Unauthorized}
  Read id:
    type: EvaluateJsonPath
    properties:
      Destination: flowfile-attribute
      event.id: $.id
    to: {matched: Check id, unmatched: Bad request, failure: Bad request}
  Check id:
    type: RouteOnAttribute
    properties:
      usable: ${event.id:matches('[\w-]{1,100}')}
    to: {usable: Name, unmatched: Bad request}

  # An event that is sent twice has the same name, so it is kept once.
  Name:
    type: UpdateAttribute
    properties: {filename: "${event.id}.json", status: "202", answer: stored}
    to: Write
  Write:
    type: PutFile
    properties:
      Directory: "#{out}"
      Conflict Resolution Strategy: replace
    to: {success: Word the answer, failure: Unavailable}

  Unauthorized:
    type: UpdateAttribute
    properties: {status: "401", answer: the X-Token is missing or wrong}
    to: Word the answer
  Bad request:
    type: UpdateAttribute
    properties: {status: "400", answer: "send a JSON object with an id of letters, digits and dashes"}
    to: Word the answer
  Unavailable:
    type: UpdateAttribute
    properties: {status: "503", answer: send it again later}
    to: Word the answer

  Word the answer:
    type: ReplaceText
    properties:
      Replacement Strategy: Always Replace
      Evaluation Mode: Entire text
      Replacement Value: ${answer}
    to: Answer
    terminate: failure
  Answer:
    type: HandleHttpResponse
    properties:
      HTTP Context Map: Requests
      HTTP Status Code: ${status}
      Content-Type: text/plain
    terminate: [success, failure]   # a sender that got no answer sends again
