# runnel test examples
flow: flow.yaml
parameters: {in: $TEST_DIR/in, out: unused}
allow: [Read]
stubs:
  Write: {}
  Set aside: {}
ordered: false

tests:
  - name: unpacks both kinds, and passes a plain file
    files:
      in/monday.zip: {file: deliveries/monday.zip}
      in/tuesday.tar.gz: {file: deliveries/tuesday.tar.gz}
      in/note.txt: hello
    out:
      Write/success:
        - {content: one, attributes: {filename: a.txt, segment.original.filename: monday}}
        - {attributes: {filename: b.csv, path: docs}}
        - {content: one, attributes: {filename: a.txt, segment.original.filename: tuesday}}
        - {attributes: {filename: b.csv, path: docs/}}
        - hello

  - name: sets aside an archive that is cut short
    files:
      in/monday.zip: {base64: UEsDBAoAAAAAAA==}
    out:
      Set aside/success: {attributes: {failure.reason: {matches: ".*cut short.*"}}}
