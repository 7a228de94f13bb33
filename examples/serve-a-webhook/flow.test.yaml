# runnel test examples
flow: flow.yaml
parameters: {port: $TEST_PORT, token: t0ken, out: $TEST_DIR}
allow: [Receive, Write, Answer]

tests:
  - name: keeps an event once, however often it is sent
    send:
      - {path: /events, headers: {X-Token: t0ken}, content: '{"id": "e1"}', reply: {status: 202, content: stored}}
      - {path: /events, headers: {x-token: t0ken}, content: '{"id": "e1"}', reply: {status: 202}}
    filesAfter:
      e1.json: '{"id": "e1"}'

  - name: keeps nothing of a stranger's, or without an id
    send:
      - {path: /events, content: '{"id": "e1"}', reply: {status: 401}}
      - {path: /events, headers: {X-Token: other}, content: '{"id": "e1"}', reply: {status: 401}}
      - {path: /events, headers: {X-Token: t0ken}, content: '{"id": "a/b"}', reply: {status: 400}}
      - {path: /events, headers: {X-Token: t0ken}, content: '{"id": ', reply: {status: 400}}
      - {method: GET, path: /events, reply: {status: 405}}
    failed: 1
    filesAfter: {}

  - name: asks for an event again if it cannot be written
    stubs:
      Write: {route: failure}
    allow: [Receive, Answer]
    send: {path: /events, headers: {X-Token: t0ken}, content: '{"id": "e1"}', reply: {status: 503}}
