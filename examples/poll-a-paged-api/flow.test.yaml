# runnel test examples
flow: flow.yaml
parameters: {url: $TEST_URL/items, out: $TEST_DIR}
allow: [Start, Fetch, Write]
stubs:
  Report: {}

tests:
  - name: follows the cursor to the last page
    responses:
      - content: '{"items": [{"id": 1}, {"id": 2}], "next": "a+b="}'
      - content: '{"items": [], "next": "c"}'
      - content: '{"items": [{"id": 3}], "next": null}'
    requests:
      - {method: GET, path: "/items?cursor="}
      - {method: GET, path: "/items?cursor=a%2Bb%3D"}
      - {method: GET, path: "/items?cursor=c"}
    filesAfter:
      1.json: '{"id":1}'
      2.json: '{"id":2}'
      3.json: '{"id":3}'

  - name: takes no login page for data
    responses: {headers: {Content-Type: text/html}, content: <html>Sign in</html>}
    out:
      Report/success: {}
    filesAfter: {}

  - name: reports a refusal
    responses: {status: 401, content: '{"items": [{"id": "error"}]}'}
    out:
      Report/success: {attributes: {invokehttp.status.code: "401"}}
    filesAfter: {}
