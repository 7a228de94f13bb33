processor: ListFile
properties: {Input Directory: $TEST_DIR/in}
ordered: false
varies: [file.creationTime, file.lastAccessTime]

tests:
  - name: lists files oldest first, with their attributes
    ordered: true
    files:
      in/a.txt: {content: four, mode: "640", modified: 2024-05-15T07:08:09Z}
      in/sub/deep/ü ß.txt: {content: "", modified: 2023-05-15T07:08:09Z}
      in/.hidden: x
    out:
      success:
        - {content: "", attributes: {filename: ü ß.txt, path: sub/deep/, absolute.path: $TEST_DIR/in/sub/deep/, file.size: "0"}}
        - content: ""
          attributes: {filename: a.txt, path: ./, absolute.path: $TEST_DIR/in/, file.size: "4", file.permissions: rw-r-----}

  - name: leaves file attributes out
    properties: {Include File Attributes: "false"}
    files: {in/a: x}
    out:
      success: {attributes: {file.size: "1", file.lastModifiedTime: {matches: 20.*}, file.owner: null, file.creationTime: null}}

  - name: lists only what is new or changed
    files: {in/a: x, in/b: x}
    out: {success: {count: 2}}
    then:
      - files:
          in/b: {content: y, modified: 2024-01-01T00:00:01Z}
          in/c: {content: y, modified: 2024-01-01T00:00:02Z}
        out: {success: [{attributes: {filename: b}}, {attributes: {filename: c}}]}

  - name: lists a file that arrives with an old time
    differs: NiFi never lists a file older than the newest that it has listed.
    files: {in/a: x}
    out: {success: {attributes: {filename: a}}}
    then:
      - files: {in/old: {content: x, modified: 2001-01-01T00:00:01Z}}
        out: {success: {attributes: {filename: old}}}

  - name: the path filter sees the top as empty
    properties: {Path Filter: '(.*/)?(yes)?'}
    files: {in/top: x, in/yes/b: x, in/no/c: x, in/no/yes/d: x}
    out:
      success: [{attributes: {filename: top}}, {attributes: {filename: b}}, {attributes: {filename: d}}]

  - name: filters by name and size, without recursion
    properties: {Recurse Subdirectories: "false", File Filter: '.*\.csv', Ignore Hidden Files: "false", Minimum File Size: 2 B, Maximum File Size: 3 B}
    files: {in/.a.csv: xx, in/b.csv: x, in/c.csv: xxxx, in/d.txt: xx, in/sub/e.csv: xx}
    out: {success: {attributes: {filename: .a.csv}}}

  - name: filters by age
    properties: {Minimum File Age: 1 hour, Maximum File Age: 1 day}
    varies: [file.creationTime, file.lastAccessTime, file.lastModifiedTime]
    files:
      in/young: {modified: 10m}
      in/right: {modified: 2h}
      in/old: {modified: 48h}
    out: {success: {attributes: {filename: right}}}

  - name: tracks entities without a cache
    differs: NiFi needs a cache service for this strategy.
    properties: {Listing Strategy: entities}
    files: {in/a: x}
    out: {success: {attributes: {filename: a}}}

  - name: refuses a missing directory
    invalid: does not exist
