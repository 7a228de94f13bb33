# Archives a topic of JSON orders in a bucket, as one Parquet file a minute for each partition.
# Messages that are no orders are kept as they are, under rejected/. Offsets are committed once a
# file is safe in the flow's queue, where it waits for as long as the bucket cannot be reached.
# From the root of the repository:
#
#   runnel run examples/kafka-to-parquet-on-s3/flow.yaml --param brokers=HOST:PORT --param user=USER \
#     --param password=PASSWORD --param endpoint=URL --param bucket=BUCKET --param accessKey=ID --param secretKey=SECRET
#
# For Amazon's own S3, give --param endpoint= and the bucket's region.
name: Kafka to Parquet on S3
parameters:
  brokers: 127.0.0.1:9092
  protocol: SASL_SSL
  user: archive
  password: {sensitive: true}
  topic: orders
  gather: 1 min
  endpoint: http://127.0.0.1:8333
  region: us-west-2
  bucket: archive
  accessKey: {sensitive: true}
  secretKey: {sensitive: true}

services:
  Kafka:
    type: Kafka3ConnectionService
    properties:
      bootstrap.servers: "#{brokers}"
      security.protocol: "#{protocol}"
      sasl.mechanism: SCRAM-SHA-512
      sasl.username: "#{user}"
      sasl.password: "#{password}"
      max.poll.records: "100000"
  Orders:
    type: JsonTreeReader
    properties:
      Schema Access Strategy: schema-text-property
      Schema Text: |
        {"type": "record", "name": "order", "fields": [
          {"name": "id", "type": "long"},
          {"name": "customer", "type": "string"},
          {"name": "total", "type": {"type": "bytes", "logicalType": "decimal", "precision": 12, "scale": 2}}]}
  Parquet:
    type: ParquetRecordSetWriter
    properties: {Compression Type: ZSTD}
  Keys:
    type: AWSCredentialsProviderControllerService
    properties: {Access Key ID: "#{accessKey}", Secret Access Key: "#{secretKey}"}

processors:
  Consume:
    type: ConsumeKafka
    properties:
      Kafka Connection Service: Kafka
      Topics: "#{topic}"
      Group ID: "archive-of-#{topic}"
      auto.offset.reset: earliest
      Max Uncommitted Time: "#{gather}"
      Processing Strategy: RECORD
      Record Reader: Orders
      Record Writer: Parquet
    to: {success: Name, parse failure: Name rejected}

  # With both offsets in its name, a file can be replaced only by one with the same messages.
  Name:
    type: UpdateAttribute
    properties:
      filename: orders/${kafka.partition}/${kafka.offset}-${kafka.max.offset}.parquet
    to: Store

  Name rejected:
    type: UpdateAttribute
    properties:
      filename: rejected/${kafka.partition}/${kafka.offset}
    to: Store

  Store:
    type: PutS3Object
    properties:
      AWS Credentials Provider Service: Keys
      Endpoint Override URL: "#{endpoint}"
      Region: "#{region}"
      Bucket: "#{bucket}"
      Object Key: ${filename}
    to: {failure: Store}
    terminate: success
