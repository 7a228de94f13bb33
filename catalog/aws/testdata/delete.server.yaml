processor: DeleteS3Object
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
  - name: deletes an object, and one that is gone
    files: {a: one, b: two}
    in: [{attributes: {filename: a}}, {attributes: {filename: missing}}]
    out: {success: [{}, {}]}
    filesAfter: {b: two}
