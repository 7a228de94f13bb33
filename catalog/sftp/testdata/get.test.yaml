processor: GetSFTP
properties: {Hostname: 127.0.0.1, Port: $TEST_PORT, Username: ann}

tests:
  - name: needs a password or a key
    invalid: Password

  - name: needs a key that exists
    properties: {Private Key Path: $TEST_DIR/missing}
    invalid: Private Key Path
