# runnel test examples
flow: flow.yaml
parameters: {log: $TEST_DIR/app.log}
allow: [Follow, Pick]
stubs:
  Write: {}

tests:
  - name: keeps each error once, across a rotation
    files:
      app.log: "INFO up\nERROR one\n"
    out:
      Write/success: "ERROR one\n"
    then:
      - files:
          app.log.1: "INFO up\nERROR one\nERROR two\n"
          app.log: "INFO rotated\n"
        out:
          Write/success: "ERROR two\n"
