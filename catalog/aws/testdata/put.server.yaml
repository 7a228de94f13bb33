processor: PutS3Object
services:
  keys:
    type: AWSCredentialsProviderControllerService
    properties: {Access Key ID: runnel-test-key, Secret Access Key: runnel-test-4711}
properties:
  AWS Credentials Provider Service: keys
  Region: us-west-2
  Endpoint Override URL: http://127.0.0.1:$SERVER_PORT
  Bucket: $SERVER_PLACE

tests:
  - name: puts objects
    in:
      - {content: one, attributes: {filename: "dir/a b+é.txt"}}
      - {content: "", attributes: {filename: empty}}
    out:
      success:
        - content: one
          attributes:
            s3.bucket: $SERVER_PLACE
            s3.key: dir/a b+é.txt
            s3.url: http://127.0.0.1:$SERVER_PORT/$SERVER_PLACE/dir/a%20b%2B%C3%A9.txt
            s3.etag: f97c5d29941bfb1b2fdab0874906ab82
            s3.storeClass: STANDARD
            s3.apimethod: putobject
        - ""
    filesAfter: {dir/a b+é.txt: one, empty: ""}

  - name: the last for a key wins
    properties: {Object Key: same}
    in: [{content: first, repeat: 100000}, second, third]
    out: {success: [{content: first, repeat: 100000}, second, third]}
    filesAfter: {same: third}

  - name: sets headers and metadata
    properties: {Content Type: "${type}", Content Disposition: attachment, Cache Control: no-cache, colour: "${colour}"}
    in: {content: one, attributes: {filename: a b.txt, type: text/plain, colour: red}}
    out:
      success:
        attributes:
          s3.contenttype: text/plain
          s3.contentdisposition: attachment; filename="a+b.txt"
          s3.cachecontrol: no-cache
          s3.usermetadata: colour=red

  - name: puts without chunks
    properties: {Use Chunked Encoding: "false"}
    in: {content: one, attributes: {filename: a}}
    out: {success: one}
    filesAfter: {a: one}

  - name: fails with the wrong secret
    services:
      keys:
        type: AWSCredentialsProviderControllerService
        properties: {Access Key ID: runnel-test-key, Secret Access Key: not-the-secret}
    in: {content: one, attributes: {filename: a}}
    varies: [s3.additionalDetails]
    out:
      failure: {content: one, penalized: true, attributes: {s3.statusCode: "403", s3.errorCode: SignatureDoesNotMatch}}
    filesAfter: {}

  - name: sorts a batch with a bad ACL in it
    differs: NiFi stores the object with no ACL at all.
    in:
      - {content: one, attributes: {filename: a, s3.permissions.cannedacl: Privat}}
      - {content: two, attributes: {filename: b, s3.permissions.cannedacl: Private}}
    out:
      failure: {content: one, attributes: {failure.reason: {matches: .*not a canned ACL.*}}}
      success: two
    filesAfter: {b: two}
