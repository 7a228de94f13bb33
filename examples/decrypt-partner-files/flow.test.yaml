# runnel test examples
flow: flow.yaml
parameters: {in: $TEST_DIR/in, keys: $TEST_DATA/keys, out: unused}
allow: [Read, Decrypt, Verify]
stubs:
  Write: {}
  Reject: {}
ordered: false

tests:
  - name: unpacks what the partner signed
    files:
      in/monday.zip.gpg: {file: inbox/monday.zip.gpg}
    out:
      Write/success:
        - {content: "id,amount\n1,9.50\n", attributes: {delivery: monday, filename: orders.csv}}
        - {content: "id\n7\n", attributes: {delivery: monday, filename: returns.csv}}

  - name: rejects what is not signed, or not encrypted
    files:
      in/unsigned.zip.gpg: {file: inbox/unsigned.zip.gpg}
      in/plain.csv: "id\n1\n"
    out:
      Reject/success:
        - attributes: {filename: unsigned.zip.gpg, failure.reason: the message is not signed}
        - {content: "id\n1\n", attributes: {failure.reason: the content is not an OpenPGP message}}
