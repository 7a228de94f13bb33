# Every minute, moves a partner's new files from an SFTP server to a bucket, under the same
# paths. A file is deleted from the server only once it is safe in the flow's queue,
# where it waits for as long as the bucket cannot be reached.
# From the root of the repository:
#
#   runnel run examples/sftp-to-s3/flow.yaml --param host=HOST --param user=USER --param key=KEY_FILE \
#     --param endpoint=URL --param bucket=BUCKET --param accessKey=ID --param secretKey=SECRET
#
# For Amazon's own S3, give --param endpoint= and the bucket's region.
name: SFTP to S3
parameters:
  host: 127.0.0.1
  port: "22"
  user: partner
  key: id_ed25519
  directory: outbox
  endpoint: http://127.0.0.1:8333
  region: us-west-2
  bucket: deliveries
  accessKey: {sensitive: true}
  secretKey: {sensitive: true}

services:
  Keys:
    type: AWSCredentialsProviderControllerService
    properties: {Access Key ID: "#{accessKey}", Secret Access Key: "#{secretKey}"}

processors:
  List:
    type: ListSFTP
    properties:
      Hostname: "#{host}"
      Port: "#{port}"
      Username: "#{user}"
      Private Key Path: "#{key}"
      Remote Path: "#{directory}"
      Search Recursively: true
      # A file that was written to lately may not be whole yet.
      Minimum File Age: 1 min
    to: Fetch

  Fetch:
    type: FetchSFTP
    properties:
      Hostname: "#{host}"
      Port: "#{port}"
      Username: "#{user}"
      Private Key Path: "#{key}"
      Remote File: ${path}/${filename}
      Completion Strategy: Delete File
    to: {success: Store, comms.failure: Fetch, not.found: Report, permission.denied: Report}

  Store:
    type: PutS3Object
    properties:
      AWS Credentials Provider Service: Keys
      Endpoint Override URL: "#{endpoint}"
      Region: "#{region}"
      Bucket: "#{bucket}"
      Object Key: ${sftp.remote.filename:substringAfter(#{directory}):substringAfter('/')}
    to: {failure: Store}
    terminate: success

  Report:
    type: LogAttribute
    properties: {Log Level: error}
    terminate: success
