processor: TagS3Object
services:
  keys:
    type: AWSCredentialsProviderControllerService
    properties: {Access Key ID: runnel-test-key, Secret Access Key: runnel-test-4711}
properties:
  AWS Credentials Provider Service: keys
  Region: us-west-2
  Endpoint Override URL: http://127.0.0.1:$SERVER_PORT
  Bucket: $SERVER_PLACE
  Tag Key: ${key}
  Tag Value: ${value}
files: {a: one}

tests:
  - name: adds and changes tags
    in:
      - attributes: {filename: a, key: colour, value: red, s3.tag.stale: x}
      - attributes: {filename: a, key: size, value: very large}
      - attributes: {filename: a, key: colour, value: blue}
    out:
      success:
        - attributes: {s3.tag.colour: red, s3.tag.stale: null}
        - attributes: {s3.tag.colour: red, s3.tag.size: very large}
        - attributes: {s3.tag.colour: blue, s3.tag.size: very large}

  - name: replaces tags
    properties: {Append Tag: "false"}
    in:
      - attributes: {filename: a, key: colour, value: red}
      - attributes: {filename: a, key: size, value: large}
    out:
      success:
        - attributes: {s3.tag.colour: red}
        - attributes: {s3.tag.colour: null, s3.tag.size: large}
