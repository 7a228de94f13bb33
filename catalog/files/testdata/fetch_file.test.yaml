processor: FetchFile
files: {in/a.txt: "one\r\n"}
in: {content: before, attributes: {absolute.path: $TEST_DIR/in/, filename: a.txt}}

anchors:
  - &fetched {success: {content: "one\r\n", attributes: {filename: a.txt}, penalized: false}}

tests:
  - name: replaces the content and leaves the file
    out: *fetched
    filesAfter: {in/a.txt: "one\r\n"}

  - name: fetches an empty file by any path
    properties: {File to Fetch: $TEST_DIR/ü ß}
    files: {ü ß: ""}
    out: {success: {content: "", attributes: {filename: a.txt}}}

  - name: a missing file is not found
    properties: {File to Fetch: $TEST_DIR/no/such}
    out: {not.found: {content: before, penalized: true}}

  - name: a directory fails
    properties: {File to Fetch: $TEST_DIR/in}
    out: {failure: {content: before, penalized: true}}

  - name: deletes
    properties: {Completion Strategy: Delete File}
    out: *fetched
    filesAfter: {}

  - name: moves to a new directory
    properties: {Completion Strategy: Move File, Move Destination Directory: "$TEST_DIR/done/${filename:substringAfter('.')}"}
    out: *fetched
    filesAfter: {done/txt/a.txt: "one\r\n"}

  - name: a move replaces
    properties: {Completion Strategy: Move File, Move Destination Directory: $TEST_DIR/done, Move Conflict Strategy: Replace File}
    files: {done/a.txt: old}
    out: *fetched
    filesAfter: {done/a.txt: "one\r\n"}

  - name: a move keeps what exists
    properties: {Completion Strategy: Move File, Move Destination Directory: $TEST_DIR/done, Move Conflict Strategy: Keep Existing}
    files: {done/a.txt: old}
    out: *fetched
    filesAfter: {done/a.txt: old}

  - name: a move fails on a conflict
    properties: {Completion Strategy: Move File, Move Destination Directory: $TEST_DIR/done, Move Conflict Strategy: Fail}
    files: {done/a.txt: old}
    out: {failure: {content: before, penalized: false}}
    filesAfter: {in/a.txt: "one\r\n", done/a.txt: old}

  - name: a destination that is a file fails
    properties: {Completion Strategy: Move File, Move Destination Directory: $TEST_DIR/done}
    files: {done: a file}
    out: {failure: {content: before, penalized: false}}

  - name: a move needs a destination
    properties: {Completion Strategy: Move File}
    invalid: Move Destination Directory
