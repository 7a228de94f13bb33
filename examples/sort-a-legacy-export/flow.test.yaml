# runnel test examples
flow: flow.yaml
parameters: {in: $TEST_DIR/in, out: $TEST_DIR/out}
allow: [Take, Write]

tests:
  - name: writes the rows of each country as UTF-8
    files:
      in/towns.csv: {base64: Y291bnRyeTt0b3duDQpERTtL9mxuDQpGUjtO7m1lcw0KDQpERTtVbG0NCjMgcm93cw0K}
    out:
      Write/success: {count: 3}
    filesAfter:
      out/DE-towns.csv: "DE;Köln\r\nDE;Ulm\r\n"
      out/FR-towns.csv: "FR;Nîmes\r\n"
      out/other-towns.csv: "3 rows\r\n"
