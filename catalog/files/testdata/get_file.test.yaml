processor: GetFile
properties: {Input Directory: $TEST_DIR/in, Polling Interval: 0 sec}
ordered: false
varies: [file.creationTime, file.lastAccessTime]

tests:
  - name: takes files with their attributes
    files:
      in/a.txt: {content: "one\r\n", mode: "640", modified: 2024-05-15T07:08:09Z}
      in/sub/deep/ü ß.txt: zwei
      in/empty: ""
    out:
      success:
        - content: "one\r\n"
          attributes:
            filename: a.txt
            path: /
            absolute.path: $TEST_DIR/in/
            file.permissions: rw-r-----
            file.lastModifiedTime: {matches: '2024-05-1\dT\d\d:\d\d:09[-+]\d{4}'}
            file.owner: {matches: .+}
            file.size: null
        - {content: zwei, attributes: {filename: ü ß.txt, path: sub/deep/, absolute.path: $TEST_DIR/in/sub/deep/}}
        - {content: "", attributes: {filename: empty}}
    filesAfter: {in/sub/deep/: }

  - name: takes more than a batch, and what comes later
    properties: {Batch Size: "2"}
    files: {in/1: a, in/2: b, in/3: c, in/4: d, in/5: e}
    out: {success: [a, b, c, d, e]}
    then:
      - files: {in/1: again}
        out: {success: again}

  - name: leaves hidden files, but enters hidden directories
    properties: {File Filter: .*}
    files: {in/.a: one, in/.sub/b: two}
    out: {success: two}
    filesAfter: {in/.a: one}

  - name: takes hidden files when told to
    properties: {File Filter: .*, Ignore Hidden Files: "false"}
    files: {in/.a: one}
    out: {success: one}

  - name: the default filter leaves hidden files too
    properties: {Ignore Hidden Files: "false"}
    files: {in/.a: one, in/b: two}
    out: {success: two}

  - name: the file filter matches whole names
    properties: {File Filter: '(?i).*\.csv'}
    files: {in/a.csv: one, in/b.CSV: two, in/c.csv.part: three}
    out: {success: [one, two]}
    filesAfter: {in/c.csv.part: three}

  - name: the path filter never takes the top, and looks below what it refuses
    properties: {Path Filter: '(.*/)?(yes)?'}
    files: {in/top: a, in/yes/f: b, in/no/f: c, in/no/yes/f: d}
    out: {success: [b, d]}

  - name: without recursion the path filter does not count
    properties: {Recurse Subdirectories: "false", Path Filter: sub}
    files: {in/top: a, in/sub/f: b}
    out: {success: a}

  - name: sizes are inclusive
    properties: {Minimum File Size: 2 B, Maximum File Size: 3 B}
    files: {in/1: a, in/2: bb, in/3: ccc, in/4: dddd}
    out: {success: [bb, ccc]}

  - name: ages
    properties: {Minimum File Age: 1 hour, Maximum File Age: 1 day}
    varies: [file.creationTime, file.lastAccessTime, file.lastModifiedTime]
    files:
      in/young: {content: a, modified: 10m}
      in/right: {content: b, modified: 2h}
      in/old: {content: c, modified: 48h}
    out: {success: b}

  - name: keeps the source
    properties: {Keep Source File: "true", Polling Interval: 1 hour}
    files: {in/a: one}
    out: {success: one}
    filesAfter: {in/a: one}

  - name: refuses a missing directory
    invalid: does not exist

  - name: refuses a tiny maximum age
    properties: {Maximum File Age: 10 ms}
    files: {in/: }
    invalid: Maximum File Age
