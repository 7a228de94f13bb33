processor: FetchSFTP
properties:
  Hostname: 127.0.0.1
  Port: $SERVER_PORT
  Username: $SERVER_USER
  Private Key Path: $SERVER_DIR/key
  Remote File: $TEST_DIR/in/${filename}
in: {content: old, attributes: {filename: a.txt}}

tests:
  - name: fetches a file
    files: {in/a.txt: one}
    out:
      success:
        content: one
        attributes: {filename: a.txt, path: $TEST_DIR/in, sftp.remote.filename: $TEST_DIR/in/a.txt, sftp.remote.host: 127.0.0.1, sftp.remote.port: $SERVER_PORT}
    filesAfter: {in/a.txt: one}

  - name: fetches and deletes a large file
    properties: {Completion Strategy: Delete File}
    files: {in/a.txt: {content: "0123456", repeat: 500000}}
    out: {success: {content: "0123456", repeat: 500000}}
    filesAfter: {}

  - name: moves a file to a new directory
    properties: {Completion Strategy: Move File, Move Destination Directory: $TEST_DIR/done/today, Create Directory: "true"}
    files: {in/a.txt: one}
    out: {success: one}
    filesAfter: {done/today/a.txt: one}

  - name: moves no file over another
    properties: {Completion Strategy: Move File, Move Destination Directory: $TEST_DIR/done}
    files: {in/a.txt: one, done/a.txt: earlier}
    out: {success: one}
    filesAfter: {in/a.txt: one, done/a.txt: earlier}

  - name: routes a missing file
    out: {not.found: {content: old, penalized: true, attributes: {fetch.failure.reason: not.found, path: $TEST_DIR/in}}}

  - name: routes a file that it may not read
    files: {in/a.txt: {content: one, mode: "200"}}
    out: {permission.denied: {content: old, penalized: true, attributes: {fetch.failure.reason: permission.denied}}}

  - name: routes a server that is down
    properties: {Port: $TEST_PORT}
    out: {comms.failure: {content: old, penalized: true, attributes: {fetch.failure.reason: comms.failure}}}
