processor: FetchS3Object
services:
  keys:
    type: AWSCredentialsProviderControllerService
    properties: {Access Key ID: runnel-test-key, Secret Access Key: runnel-test-4711}
properties:
  AWS Credentials Provider Service: keys
  Region: us-west-2
  Endpoint Override URL: http://127.0.0.1:$SERVER_PORT
  Bucket: $SERVER_PLACE
files: {dir/a.txt: 0123456789abcdef, empty: ""}

tests:
  - name: fetches objects
    in:
      - {content: old, attributes: {filename: dir/a.txt}}
      - {content: old, attributes: {filename: empty}}
    out:
      success:
        - content: 0123456789abcdef
          attributes:
            filename: dir/a.txt
            s3.bucket: $SERVER_PLACE
            s3.url: http://127.0.0.1:$SERVER_PORT/$SERVER_PLACE/dir/a.txt
            s3.etag: 4032af8d61035123906e58e067140cc5
        - ""

  - name: fetches a range
    properties: {Range Start: "${start}", Range Length: 4 B}
    in:
      - attributes: {filename: dir/a.txt, start: 2 B}
      - attributes: {filename: dir/a.txt, start: 14 B}
    out: {success: ["2345", ef]}

  - name: fetches to the end
    properties: {Range Start: 10 B}
    in: {attributes: {filename: dir/a.txt}}
    out: {success: abcdef}

  - name: fails for a missing object
    in: {content: old, attributes: {filename: missing}}
    varies: [s3.additionalDetails]
    out:
      failure:
        content: old
        penalized: true
        attributes: {s3.statusCode: "404", s3.errorCode: NoSuchKey, s3.exception: software.amazon.awssdk.services.s3.model.NoSuchKeyException}
