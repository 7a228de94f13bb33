processor: DeleteFile
files: {in/a.txt: one, in/sub/b.txt: two, outside.txt: three}
tests:
  - name: deletes the file that the attributes name
    in: {content: kept, attributes: {absolute.path: $TEST_DIR/in/, filename: a.txt}}
    out: {success: kept}
    filesAfter: {in/sub/b.txt: two, outside.txt: three}

  - name: takes a path that leads to the directory
    properties: {Directory Path: $TEST_DIR/in, Filename: $TEST_DIR/in/a.txt}
    in: x
    out: {success: x}
    filesAfter: {in/sub/b.txt: two, outside.txt: three}

  - name: a file or a directory that is missing
    in:
      - attributes: {absolute.path: $TEST_DIR/in, filename: none.txt}
      - attributes: {absolute.path: $TEST_DIR/none, filename: a.txt}
    out:
      not found: {count: 2, penalized: false}

  - name: deletes nothing that is not directly in the directory, and no full directory
    properties: {Directory Path: $TEST_DIR/in, Filename: "${name}"}
    in:
      - attributes: {name: ../outside.txt}
      - attributes: {name: $TEST_DIR/outside.txt}
      - attributes: {name: sub/b.txt}
      - attributes: {name: sub}
      - attributes: {name: .}
    out:
      failure: {count: 5, penalized: true}
    filesAfter: {in/a.txt: one, in/sub/b.txt: two, outside.txt: three}

  - name: fails with no directory
    differs: NiFi looks in its own working directory.
    in: {attributes: {filename: no-such-file.txt}}
    out:
      failure: {attributes: {failure.reason: {matches: ".*Directory Path.*empty.*"}}}

  - name: refuses a directory that does not exist
    properties: {Directory Path: $TEST_DIR/none}
    invalid: Directory Path
