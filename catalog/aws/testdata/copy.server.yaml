processor: CopyS3Object
services:
  keys:
    type: AWSCredentialsProviderControllerService
    properties: {Access Key ID: runnel-test-key, Secret Access Key: runnel-test-4711}
properties:
  AWS Credentials Provider Service: keys
  Region: us-west-2
  Endpoint Override URL: http://127.0.0.1:$SERVER_PORT
  Source Bucket: $SERVER_PLACE
  Destination Bucket: $SERVER_PLACE

tests:
  - name: copies an object, and its copy
    files: {"dir/a b+c": one}
    in: [{attributes: {filename: dir/a b+c}}, {attributes: {filename: dir/a b+c-1}}]
    out: {success: [{}, {}]}
    filesAfter: {dir/a b+c: one, dir/a b+c-1: one, dir/a b+c-1-1: one}

  - name: fails for a missing source
    differs: NiFi gives no penalty, and other words.
    in: {attributes: {filename: missing}}
    out: {failure: {penalized: true, attributes: {s3.statusCode: "404"}}}
    filesAfter: {}
