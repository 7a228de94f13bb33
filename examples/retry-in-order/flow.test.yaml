# runnel test examples
flow: flow.yaml
parameters: {in: $TEST_DIR/in, url: $TEST_URL, failed: unused}
allow: [Read, Post]
stubs:
  Write: {}
files:
  in/lines.txt: "a\nb\n"

tests:
  - name: keeps the order when the first line must be sent again
    responses: [{status: 503}, {status: 200, content: B}, {status: 200, content: A}]
    requests: [{content: a}, {content: b}, {content: a}]
    out:
      Log/success: [A, B]

  - name: keeps a line that is refused, and goes on
    responses: [{status: 400}, {status: 200, content: B}]
    out:
      Log/success: [a, B]
      Write/success: a
