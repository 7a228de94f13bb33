processor: DeleteSFTP
properties:
  Hostname: 127.0.0.1
  Port: $SERVER_PORT
  Username: $SERVER_USER
  Private Key Path: $SERVER_DIR/key
  Directory Path: $TEST_DIR/in
files: {in/a: one, in/b: two, in/empty/: {}}

tests:
  - name: deletes a file, and tells of one that is missing
    in: [{attributes: {filename: a}}, {attributes: {filename: missing}}]
    out: {success: {attributes: {filename: a}}, not found: {attributes: {filename: missing}}}
    filesAfter: {in/b: two}

  - name: takes no directory for a file, and no path for a name
    in: [{attributes: {filename: empty}}, {attributes: {filename: ../in2/a}}]
    files: {in2/a: three}
    out: {failure: {count: 2, penalized: true}}
    filesAfter: {in/a: one, in/b: two, in/empty/: {}, in2/a: three}

  - name: deletes a directory only if it is empty
    properties: {Removal Strategy: DIRECTORY, Directory Path: "$TEST_DIR/${dir}"}
    in: [{attributes: {dir: in/empty}}, {attributes: {dir: in}}]
    out: {success: {attributes: {dir: in/empty}}, failure: {attributes: {dir: in}}}
    filesAfter: {in/a: one, in/b: two}
