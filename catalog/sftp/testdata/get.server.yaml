processor: GetSFTP
properties:
  Hostname: 127.0.0.1
  Port: $SERVER_PORT
  Username: $SERVER_USER
  Private Key Path: $SERVER_DIR/key
  Remote Path: $TEST_DIR/in
  Polling Interval: 0 sec

tests:
  - name: takes files in order
    properties: {Search Recursively: "true", Use Natural Ordering: "true"}
    files: {in/c: three, in/b/empty: "", in/a: one, in/.hidden: two}
    out:
      success:
        - content: one
          attributes: {filename: a, path: $TEST_DIR/in/, absolute.path: $TEST_DIR/in/, getsftp.remote.source: 127.0.0.1, file.permissions: rw-r--r--}
        - {content: "", attributes: {path: $TEST_DIR/in/b/}}
        - three
    filesAfter: {in/.hidden: two}

  - name: takes more than a listing holds
    properties: {Remote Poll Batch Size: "2", Max Selects: "1"}
    ordered: false
    files: {in/a: one, in/b: two, in/c: three}
    out: {success: [one, two, three]}
    filesAfter: {}

  - name: keeps files
    properties: {Delete Original: "false", Polling Interval: 1 hour}
    files: {in/a: one}
    out: {success: one}
    filesAfter: {in/a: one}

  - name: gives the server's own absolute path
    differs: NiFi puts its own working directory before the path.
    properties: {Remote Path: $SERVER_PLACE}
    files: {a: one}
    out: {success: {attributes: {path: $SERVER_PLACE/, absolute.path: $SERVER_DIR/home/$SERVER_PLACE/}}}
