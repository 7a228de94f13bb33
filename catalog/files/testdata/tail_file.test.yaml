processor: TailFile
properties: {Files to Tail: $TEST_DIR/app.log}
tests:
  - name: takes whole lines, as they are
    files: {app.log: "\uFEFFone\r\n\ntwo\rthr"}
    out:
      success:
        content: "\uFEFFone\r\n\ntwo\r"
        attributes: {filename: app.0-13.log, mime.type: text/plain, tailfile.original.path: $TEST_DIR/app.log}

  - name: leaves rolled files at first
    differs: On its second run NiFi reads the rolled file after all, and then the tailed one again.
    properties: {Rolling Filename Pattern: "${filename}.log.*"}
    files: {app.log: "new\n", app.log.1: {content: "old\n", modified: 2h}}
    out: {success: "new\n"}

  - name: begins with the oldest rolled file
    properties: {Rolling Filename Pattern: "${filename}.log.{1,2}", Initial Start Position: Beginning of Time}
    files:
      app.log: {content: "new\n", modified: 1m}
      app.log.1: {content: "old\n", modified: 2h}
      app.log.2: {content: "older, with no end", modified: 3h}
      app.log.bak: "other\n"
    out:
      success:
        - {content: "older, with no end", attributes: {filename: app.log.2, tailfile.original.path: $TEST_DIR/app.log}}
        - {content: "old\n", attributes: {filename: app.log.1}}
        - {content: "new\n", attributes: {filename: app.0-4.log}}

  - name: begins at the end
    properties: {Initial Start Position: Current Time}
    files: {app.log: "old\n"}
    out: {}
    filesAfter: {app.log: "old\n"}

  - name: follows the recent files that match
    properties: {Tailing Mode: Multiple files, Base Directory: $TEST_DIR, Files to Tail: '(web/)?[a-z]+\.log', Recursive Lookup: true}
    ordered: false
    files:
      app.log: {content: "app\n", modified: 1m}
      web/access.log: {content: "web\n", modified: 1m}
      db/slow.log: {content: "db\n", modified: 1m}
      stale.log: {content: "stale\n", modified: 48h}
    out:
      success:
        - {content: "app\n", attributes: {tailfile.original.path: $TEST_DIR/app.log}}
        - {content: "web\n", attributes: {tailfile.original.path: $TEST_DIR/web/access.log, filename: access.0-4.log}}

  - name: holds back the last message
    properties: {Line Start Pattern: '\d+ '}
    files: {app.log: "1 error\n  at 2 places\n2 error\n  at 3 places\n"}
    out: {success: "1 error\n  at 2 places\n"}
    varies: filename

  - name: waits at a NUL
    properties: {Reread on NUL Encountered: true}
    files: {app.log: "one\nt\0\0\nthree\n"}
    out: {success: "one\n"}

  - name: multiple files need a directory
    properties: {Tailing Mode: Multiple files, Files to Tail: .*}
    invalid: Base Directory
