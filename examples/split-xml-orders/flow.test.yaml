# runnel test examples
flow: flow.yaml
parameters: {in: $TEST_DIR/in, out: $TEST_DIR/out}
allow: [Read, Write]

tests:
  - name: writes a file for each order, and keeps a damaged file
    files:
      in/monday.xml: <orders><order id="1">tea</order><order id="2">rice</order></orders>
      in/cut.xml: <orders><order id="3">
    failed: 1
    filesAfter:
      out/good/order-1.xml: <?xml version="1.0" encoding="UTF-8"?><order id="1">tea</order>
      out/good/order-2.xml: <?xml version="1.0" encoding="UTF-8"?><order id="2">rice</order>
      out/bad/cut.xml: <orders><order id="3">
