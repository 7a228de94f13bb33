processor: ExecuteProcess
tests:
  - name: takes the output
    properties: {Command: printf, Command Arguments: '[%s] "a b" ${literal(1):plus(1)}', MIME Type: text/plain}
    out:
      success:
        content: "[a b][2]"
        attributes: {command: printf, command.arguments: '[%s] "a b" 2', mime.type: text/plain, command.status: null}

  - name: a directory, a variable and standard error
    properties:
      Command: sh
      Argument Delimiter: "|"
      Command Arguments: -c|cat a.txt; printenv GREETING >&2
      Working Directory: $TEST_DIR
      Redirect Error Stream: true
      GREETING: hello
    files: {a.txt: "text\n"}
    out: {success: "text\nhello\n"}

  - name: no output makes no FlowFile
    properties: {Command: touch, Command Arguments: $TEST_DIR/ran}
    out: {}
    filesAfter: {ran: ""}

  - name: says that the command failed
    differs: NiFi gives no sign of it.
    properties: {Command: sh, Command Arguments: '-c "echo half; exit 3"'}
    out:
      success: {content: "half\n", attributes: {command.status: "3"}}

  - name: a batch ends its last line
    properties: {Command: printf, Command Arguments: 'a\nb', Batch Duration: 2 sec, MIME Type: text/plain}
    out:
      success: {content: "a\nb\n", attributes: {mime.type: null}}

  - name: needs a command
    invalid: Command
