processor: PutSFTP
properties:
  Hostname: 127.0.0.1
  Port: $SERVER_PORT
  Username: $SERVER_USER
  Private Key Path: $SERVER_DIR/key
  Remote Path: $TEST_DIR/out
files: {out/a: old}
in: {content: new, attributes: {filename: a}}

tests:
  - name: replaces by default
    out: {success: new}
    filesAfter: {out/a: new}

  - name: makes directories below the home
    properties: {Remote Path: "$SERVER_PLACE/${year}/01", Create Directory: "true"}
    in: {content: "0123456", repeat: 500000, attributes: {filename: a, year: "2024"}}
    out: {success: {content: "0123456", repeat: 500000}}
    filesAfter: {out/a: old, 2024/01/a: {content: "0123456", repeat: 500000}}

  - name: makes directories without looking
    properties: {Remote Path: $TEST_DIR/x/y, Create Directory: "true", Disable Directory Listing: "true", Dot Rename: "false"}
    in: [{content: one, attributes: {filename: a}}, {content: two, attributes: {filename: b}}]
    out: {success: [one, two]}
    filesAfter: {out/a: old, x/y/a: one, x/y/b: two}

  - name: fails for a missing directory
    properties: {Remote Path: $TEST_DIR/missing}
    out: {failure: {content: new, penalized: true}}
    filesAfter: {out/a: old}

  - name: ignores
    properties: {Conflict Resolution: IGNORE}
    out: {success: new}
    filesAfter: {out/a: old}

  - name: renames
    properties: {Conflict Resolution: RENAME, Temporary Filename: "${filename}.part"}
    files: {out/1.a: older}
    out: {success: {attributes: {filename: a}}}
    filesAfter: {out/a: old, out/1.a: older, out/2.a: new}

  - name: rejects
    properties: {Conflict Resolution: REJECT}
    out: {reject: {content: new, penalized: false}}
    filesAfter: {out/a: old}

  - name: fails
    properties: {Conflict Resolution: FAIL}
    out: {failure: {content: new, penalized: true}}
    filesAfter: {out/a: old}

  - name: rejects an empty file
    in: {attributes: {filename: b}}
    out: {reject: {penalized: true}}
    filesAfter: {out/a: old}

  - name: may take an empty file
    properties: {Reject Zero-Byte Files: "false"}
    in: {attributes: {filename: b}}
    out: {success: ""}
    filesAfter: {out/a: old, out/b: ""}

  - name: sets the time and the permissions
    properties: {Permissions: rw-r-----, Last Modified Time: 2024-05-06T09:08:09+0200}
    out: {success: new}
    filesAfter: {out/a: {content: new, mode: "640", modified: 2024-05-06T07:08:09Z}}

  - name: does not leave the directory
    differs: NiFi writes the file outside.
    properties: {Dot Rename: "false"}
    in: {content: new, attributes: {filename: ../b}}
    out: {failure: new}
    filesAfter: {out/a: old}
