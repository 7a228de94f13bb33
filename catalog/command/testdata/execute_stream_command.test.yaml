processor: ExecuteStreamCommand
tests:
  - name: pipes the content through
    properties: {Command Path: tr, Command Arguments: a-z;A-Z, Output MIME Type: text/plain}
    in: {content: "héllo\r\n", attributes: {kept: "yes"}}
    out:
      output stream:
        content: "HéLLO\r\n"
        attributes: &told {kept: "yes", execution.command: tr, execution.command.args: a-z;A-Z, execution.status: "0", execution.error: "", mime.type: text/plain}
      original: {content: "héllo\r\n", attributes: *told}

  - name: streams more than the pipes hold, both ways
    properties: {Command Path: cat}
    in: {content: "0123456789", repeat: 300000}
    out:
      output stream: {content: "0123456789", repeat: 300000, attributes: {execution.command.args: null}}
      original: {}

  - name: a command may leave its input unread
    properties: {Command Path: head, Command Arguments: -c;3}
    in: {content: "0123456789", repeat: 300000}
    out: {output stream: "012", original: {}}

  - name: another status than 0
    properties: {Command Path: sh, Command Arguments: '-c;"echo half; echo broken >&2; exit 3"'}
    in: x
    out:
      nonzero status: {content: "half\n", penalized: true, attributes: {execution.status: "3", execution.error: "broken\n"}}
      original: {content: x, penalized: false, attributes: {execution.status: "3"}}

  - name: killed by a signal
    properties: {Command Path: sh, Command Arguments: "-c;kill -9 $$"}
    in: ""
    out:
      nonzero status: {attributes: {execution.status: "137"}}
      original: {}

  - name: quotes, empty arguments and another delimiter
    properties: {Command Path: printf, Argument Delimiter: " ", Command Arguments: '[%s] "a b"  c${n}'}
    in: {attributes: {n: "1"}}
    out: {output stream: "[a b][][c1]", original: {}}

  - name: an attribute stays one argument
    differs: NiFi splits what an attribute holds, and drops its quotes.
    properties: {Command Path: printf, Command Arguments: "[%s];--name=${name};last"}
    in: {attributes: {name: "a;--force\n\"b"}}
    out: {output stream: "[--name=a;--force\n\"b][last]", original: {}}

  - name: numbered arguments, with a sensitive one masked
    properties:
      Command Path: printf
      Command Arguments Strategy: Dynamic Property Arguments
      command.argument.1: "[%s]"
      command.argument.10: {value: pin, sensitive: true}
      command.argument.2: ${name}
    in: {attributes: {name: 'a;"b"'}}
    out:
      output stream: {content: '[a;"b"][pin]', attributes: {execution.command.args: "[%s]\ta;\"b\"\t********"}}
      original: {}

  - name: variables are plain text
    properties: {Command Path: printenv, Command Arguments: GREETING, GREETING: "${name} $$"}
    in: {attributes: {name: x}}
    out: {output stream: "${name} $$\n", original: {}}

  - name: makes the working directory
    properties: {Command Path: tee, Command Arguments: copy.txt, Working Directory: "$TEST_DIR/${name}"}
    in: {content: text, attributes: {name: new}}
    out: {output stream: text, original: text}
    filesAfter: {new/copy.txt: text}

  - name: ignores the input
    properties: {Command Path: wc, Command Arguments: -c, Ignore STDIN: true}
    in: text
    out: {output stream: {matches: ' *0\n'}, original: text}

  - name: output to an attribute, cut at its limit
    properties: {Command Path: cat, Command Arguments: "-", Output Destination Attribute: said, Max Attribute Length: 4, Output MIME Type: text/plain}
    in: abcdefgh
    out:
      original: {content: abcdefgh, attributes: {said: abcd, mime.type: null}}

  - name: the cut divides no character
    differs: NiFi leaves a replacement character.
    properties: {Command Path: cat, Command Arguments: "-", Output Destination Attribute: said, Max Attribute Length: 4}
    in: abcé
    out:
      original: {attributes: {said: abc}}

  - name: refuses a longer delimiter
    properties: {Command Path: cat, Argument Delimiter: ";;"}
    invalid: Argument Delimiter

  - name: runs a script that names no interpreter
    properties: {Command Path: ./greet, Command Arguments: "${name}", Working Directory: $TEST_DIR, GREETING: Hello}
    files:
      greet: {content: "echo \"$GREETING, $1\"; cat\n", mode: "755"}
    in: {content: text, attributes: {name: a b}}
    out: {output stream: "Hello, a b\ntext", original: text}
