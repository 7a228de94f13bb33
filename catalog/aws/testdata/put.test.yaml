processor: PutS3Object
services:
  keys:
    type: AWSCredentialsProviderControllerService
    properties: {Access Key ID: runnel-test-key, Secret Access Key: runnel-test-4711}
properties:
  AWS Credentials Provider Service: keys
  Region: us-west-2
  Endpoint Override URL: $TEST_URL
  Bucket: orders

tests:
  - name: refuses two sources of credentials
    services:
      keys:
        type: AWSCredentialsProviderControllerService
        properties: {Access Key ID: runnel-test-key, Secret Access Key: runnel-test-4711, Use Anonymous Credentials: "true"}
    invalid: only one source

  - name: refuses small parts
    properties: {Multipart Part Size: 5 MB}
    invalid: from 50 MB to 5 GB

  - name: refuses a region that it does not know
    properties: {Region: us-west-9}
    invalid: Region
