processor: ListSFTP
properties:
  Hostname: 127.0.0.1
  Port: $SERVER_PORT
  Username: $SERVER_USER
  Private Key Path: $SERVER_DIR/key
  Remote Path: $TEST_DIR/in
ordered: false

tests:
  - name: lists each file once
    files:
      in/a.txt: {content: one, modified: 2024-05-06T07:08:09Z, mode: "640"}
      in/.hidden: two
      in/sub/b.txt: three
    out:
      success:
        content: ""
        attributes:
          filename: a.txt
          path: $TEST_DIR/in
          file.size: "3"
          file.permissions: rw-r-----
          file.owner: {matches: '\d+'}
          file.lastModifiedTime: {matches: '2024-05-0.T..:.8:09[+-]\d{4}'}
          sftp.remote.host: 127.0.0.1
          sftp.remote.port: $SERVER_PORT
          sftp.listing.user: $SERVER_USER
    then:
      - files: {in/a.txt: {content: changed, modified: 2024-06-01T00:00:00Z}}
        out: {success: {attributes: {filename: a.txt, file.size: "7"}}}

  - name: lists a file with an old time, and one with the same time
    differs: NiFi misses the old one.
    files: {in/a: {content: one, modified: 2024-05-06T07:08:09Z}}
    out: {success: {attributes: {filename: a}}}
    then:
      files:
        in/same: {content: two, modified: 2024-05-06T07:08:09Z}
        in/old: {content: three, modified: 2001-01-01T00:00:00Z}
      out: {success: [{attributes: {filename: old}}, {attributes: {filename: same}}]}

  - name: filters a tree below the home
    properties:
      Remote Path: $SERVER_PLACE/in/
      Search Recursively: "true"
      File Filter Regex: .*\.csv
      Path Filter Regex: 2024/.*
      Maximum File Size: 5 B
    files: {in/a.csv: one, in/a.txt: one, in/2023/01/b.csv: one, in/2024/c.csv: one, in/2024/01/d.csv: one, in/2024/01/large.csv: too large, in/2024/.tmp/e.csv: one}
    out:
      success:
        - attributes: {filename: a.csv, path: $SERVER_PLACE/in}
        - attributes: {filename: d.csv, path: $SERVER_PLACE/in/2024/01}

  - name: goes on past a directory that it may not read
    properties: {Search Recursively: "true"}
    files: {in/locked/: {mode: "300"}, in/open/a: one}
    out: {success: {attributes: {filename: a}}}

  - name: checks the host key strictly
    properties: {Strict Host Key Checking: "true", Host Key File: $SERVER_DIR/known_hosts}
    files: {in/a: one}
    out: {success: {attributes: {filename: a}}}

  - name: writes records
    services:
      json: {type: JsonRecordSetWriter}
    properties: {Record Writer: json}
    files: {in/a: one, in/b: {content: three, modified: 2024-05-06T07:08:09Z}}
    out:
      success:
        attributes: {record.count: "2", mime.type: application/json}
        matches: '\[\{"filename":"a","path":".*/in","directory":false,"size":3,"lastModified":1577934245000,"permissions":"rw-r--r--","owner":"\d+","group":"\d+"\},\{"filename":"b",.*\}\]'
