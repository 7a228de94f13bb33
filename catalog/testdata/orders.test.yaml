flow: orders.yaml
anchors:
  - &orders '{"orders": [{"amount": 5}, {"amount": 500}]}'

tests:
  - name: the whole flow
    parameters: {in: $TEST_DIR, url: $TEST_URL/orders}
    allow: [Read, Post]
    files: {today.json: *orders}
    responses: {status: 202}
    requests: {method: POST, path: /orders, content: '{"amount":500}'}
    out:
      small: '{"amount":5}'
    filesAfter: {}
    varies: file.lastAccessTime

  - name: the whole flow, stubbed
    stubs:
      Read: {}
      Post: {route: Retry, attributes: {invokehttp.status.code: "503"}}
    in: {to: Sort/Split, content: *orders}
    out:
      small: '{"amount":5}'
      Post/Retry: {content: '{"amount":500}', attributes: {invokehttp.status.code: "503"}}

  - name: one group, in two rounds
    group: Sort
    parameters: {limit: "1"}
    in: *orders
    out:
      large: [{attributes: {amount: "5"}}, {attributes: {amount: "500"}}]
    then:
      in: [not JSON, '{"orders": [{"amount": 1}]}']
      out:
        small: '{"amount":1}'
        Split/failure: not JSON

  - name: one processor, with a property changed
    processor: Sort/Route
    properties:
      tiny: "${amount:lt(#{limit})}"
    in:
      - attributes: {amount: "7", mime.type: text/plain, path: a/b/, file.owner: me, "odd (name)": "ü\n"}
      - {attributes: {amount: "700"}, count: 2}
    out:
      tiny: {attributes: {mime.type: text/plain, path: a/b/, file.owner: me, "odd (name)": "ü\n"}}
      large: {attributes: {mime.type: null}, count: 2}
