processor: GetFileResource
files: {a.csv: "\uFEFFa,b\r\n"}
tests:
  - name: reads a file and leaves it
    properties: {File Resource: $TEST_DIR/a.csv, MIME Type: text/csv, sum: "${literal(1):plus(2)}"}
    out:
      success: {content: "\uFEFFa,b\r\n", attributes: {mime.type: text/csv, sum: "3"}}
    filesAfter: {a.csv: "\uFEFFa,b\r\n"}

  - name: reads a file URL
    properties: {File Resource: "file://$TEST_DIR/a.csv"}
    out: {success: "\uFEFFa,b\r\n"}

  - name: reads from a server
    properties: {File Resource: $TEST_URL/a.txt}
    responses: {content: served}
    out: {success: served}

  - name: refuses a file that is missing
    properties: {File Resource: $TEST_DIR/none.csv}
    invalid: File Resource
