processor: ListS3
services:
  keys:
    type: AWSCredentialsProviderControllerService
    properties: {Access Key ID: runnel-test-key, Secret Access Key: runnel-test-4711}
properties:
  AWS Credentials Provider Service: keys
  Region: us-west-2
  Endpoint Override URL: http://127.0.0.1:$SERVER_PORT
  Bucket: $SERVER_PLACE
ordered: false

tests:
  - name: lists each object once
    files: {a.txt: one, dir/b.txt: three}
    out:
      success:
        - content: ""
          attributes:
            filename: a.txt
            s3.bucket: $SERVER_PLACE
            s3.region: us-west-2
            s3.etag: f97c5d29941bfb1b2fdab0874906ab82
            s3.length: "3"
            s3.storeClass: STANDARD
            s3.isLatest: "true"
            s3.lastModified: {matches: '\d{13}'}
            s3.version: null
        - attributes: {filename: dir/b.txt, s3.length: "5"}
    then:
      - files: {c.txt: new}
        out: {success: {attributes: {filename: c.txt}}}
      - files: {a.txt: changed}
        out: {success: {attributes: {filename: a.txt, s3.length: "7"}}}

  - name: keeps to a prefix and a delimiter
    properties: {Prefix: in/, Delimiter: /, List Type: "2"}
    files: {in/a: one, in/deep/b: two, out/c: three}
    out: {success: {attributes: {filename: in/a}}}

  - name: keeps odd keys as they are
    files: {"a b+c%20&<é>.txt": one}
    out: {success: {attributes: {filename: "a b+c%20&<é>.txt"}}}

  - name: leaves young objects
    properties: {Minimum Object Age: 1 hour}
    files: {a: one}
    filesAfter: {a: one}

  - name: lists everything each time without tracking
    properties: {Listing Strategy: none}
    files: {a: one}
    out: {success: {attributes: {filename: a}}}

  - name: writes records
    services:
      json: {type: JsonRecordSetWriter}
    properties: {Record Writer: json, List Type: "2"}
    files: {a: one, b: three}
    varies: [content, mime.type]
    out:
      success:
        attributes: {record.count: "2", s3.region: us-west-2}
        matches: '\[\{"key":"a","bucket":"t\w+","owner":null,"etag":"f97c5d29941bfb1b2fdab0874906ab82","lastModified":\d+,"size":3,"storageClass":"STANDARD","latest":true,"versionId":null,"tags":null,"userMetadata":null\},\{"key":"b",.*\}\]'
