processor: PutFile
properties: {Directory: $TEST_DIR/out}

anchors:
  - &twice [{content: one, attributes: {filename: a}}, {content: two, attributes: {filename: a}}]

tests:
  - name: writes bytes as they are
    in:
      - {content: "one\r\ntwo", attributes: {filename: a.txt}}
      - {content: "", attributes: {filename: empty}}
      - {base64: AP/+AA==, attributes: {filename: ü ß.bin}}
      - {content: "0123456789", repeat: 200000, attributes: {filename: .big}}
    out: {success: {count: 4}}
    filesAfter:
      out/a.txt: "one\r\ntwo"
      out/empty: ""
      out/ü ß.bin: {base64: AP/+AA==}
      out/.big: {content: "0123456789", repeat: 200000}

  - name: makes directories from attributes
    properties: {Directory: "$TEST_DIR/out/${path}"}
    in:
      - {content: one, attributes: {filename: a, path: x/y/}}
      - {content: two, attributes: {filename: a, path: /}}
    out: {success: [one, two]}
    filesAfter: {out/x/y/a: one, out/a: two}

  - name: fails without its directory
    properties: {Create Missing Directories: "false"}
    in: {content: one, attributes: {filename: a}}
    out: {failure: {content: one, penalized: true}}
    filesAfter: {}

  - name: a conflict fails
    in: *twice
    out: {success: one, failure: {content: two, penalized: true}}
    filesAfter: {out/a: one}

  - name: a conflict with the same content fails too
    files: {out/a: one}
    in: {content: one, attributes: {filename: a}}
    out: {failure: one}

  - name: a conflict is ignored
    properties: {Conflict Resolution Strategy: ignore}
    in: *twice
    out: {success: [one, two]}
    filesAfter: {out/a: one}

  - name: a conflict is replaced
    properties: {Conflict Resolution Strategy: replace}
    files: {out/a: a longer one}
    in: *twice
    out: {success: [one, two]}
    filesAfter: {out/a: two}

  - name: a full directory takes only names that it has
    properties: {Maximum File Count: "2", Conflict Resolution Strategy: replace}
    files: {out/.hidden: x}
    in:
      - {content: one, attributes: {filename: a}}
      - {content: two, attributes: {filename: b}}
      - {content: three, attributes: {filename: a}}
    out: {success: [one, three], failure: {content: two, penalized: true}}
    filesAfter: {out/.hidden: x, out/a: three}

  - name: sets permissions and time
    properties: {Permissions: "${mode}", Last Modified Time: "${time}"}
    in:
      - {content: one, attributes: {filename: a, mode: rw-rw-rw-, time: "2021-02-03T04:05:06+0100"}}
      - {content: two, attributes: {filename: b, mode: "400"}}
      - {content: three, attributes: {filename: c, time: yesterday}}
    out: {success: [one, two, three]}
    filesAfter:
      out/a: {content: one, mode: "666", modified: 2021-02-03T03:05:06Z}
      out/b: {content: two, mode: "400"}
      out/c: three

  - name: an unknown owner is no failure
    properties: {Owner: no such user, Group: no such group}
    in: {content: one, attributes: {filename: a}}
    out: {success: one}
    filesAfter: {out/a: one}

  - name: malformed permissions from an attribute fail
    differs: NiFi writes the file with default permissions, which may let anyone read it.
    properties: {Permissions: "${mode}"}
    in: {content: one, attributes: {filename: a, mode: "0600"}}
    out: {failure: one}
    filesAfter: {}

  - name: a filename with a directory fails
    files: {out/sub/: }
    in: {content: one, attributes: {filename: sub/a}}
    out: {failure: one}

  - name: a hidden file of the same name survives
    differs: NiFi uses the hidden name for its temporary file, and destroys what had it.
    files: {out/.a: precious}
    in: {content: one, attributes: {filename: a}}
    out: {success: one}
    filesAfter: {out/.a: precious, out/a: one}

  - name: refuses malformed permissions
    properties: {Permissions: rwx}
    invalid: Permissions
