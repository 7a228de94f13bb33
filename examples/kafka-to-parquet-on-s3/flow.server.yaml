# make integration runs this against Apache Kafka and SeaweedFS. The bucket shows as bucket/,
# with each Parquet file as its records.
flow: flow.yaml
parameters:
  brokers: 127.0.0.1:$SERVER_PORT
  protocol: SASL_PLAINTEXT
  user: runnel
  password: runnel-test-4711
  topic: $SERVER_PLACE
  gather: 200 millis
  endpoint: $S3_URL
  bucket: $SERVER_PLACE
  accessKey: runnel-test-key
  secretKey: runnel-test-4711
allow: [Consume, Store]

tests:
  - name: archives orders, and keeps what is none
    files:
      send: |
        0|NULL|{"id":1,"customer":"Ada","total":19.99}
        0|NULL|{"id":"two"}
        0|NULL|{"id":3,"customer":"Bo","total":5}
    filesAfter:
      bucket/orders/0/0-2.parquet: {matches: '.*1.*Ada.*19\.99.*\n.*3.*Bo.*5\.00.*'}
      bucket/rejected/0/1: '{"id":"two"}'
