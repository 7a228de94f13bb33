# runnel test examples
flow: flow.yaml
parameters: {in: $TEST_DIR/in, out: unused, signals: $TEST_DIR/signals, port: $TEST_PORT}
allow: [Read, Server, Count, Wait]
stubs:
  Write part: {}
  Write original: {}
ordered: false

tests:
  - name: marks each batch done once its parts are written
    files:
      in/monday.csv: "a\nb\nc\n"
      in/tuesday.csv: "d\r\n"
    out:
      Count/success: {count: 4}
      Write original/success:
        - attributes: {filename: monday.csv.done, wait.counter.total: "3"}
        - attributes: {filename: tuesday.csv.done, wait.counter.total: "1"}

  - name: marks an empty batch done at once
    files:
      in/holiday.csv: ""
    out:
      Write original/success: {attributes: {filename: holiday.csv.done}}

  - name: keeps waiting while no part is counted
    stubs:
      Count: {}
    files:
      in/monday.csv: "a\nb\n"
    queued: 1
