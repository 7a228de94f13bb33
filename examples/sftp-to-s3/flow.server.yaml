# make integration runs this against OpenSSH and SeaweedFS. The bucket shows as bucket/.
flow: flow.yaml
parameters:
  port: $SERVER_PORT
  user: $SERVER_USER
  key: $SERVER_DIR/key
  directory: $SERVER_PLACE/outbox
  endpoint: $S3_URL
  bucket: $SERVER_PLACE
  accessKey: runnel-test-key
  secretKey: runnel-test-4711
allow: [List, Fetch, Store, Report]

tests:
  - name: moves whole files to the bucket, and leaves the others
    files:
      outbox/orders.csv: one
      outbox/2024/03/März 1.csv: two
      outbox/.uploading.csv: thr
      outbox/fresh.csv: {content: fo, modified: 1s}
    filesAfter:
      bucket/orders.csv: one
      bucket/2024/03/März 1.csv: two
      outbox/.uploading.csv: thr
      outbox/fresh.csv: fo
    then:
      files: {outbox/fresh.csv: four}
      filesAfter:
        bucket/orders.csv: one
        bucket/2024/03/März 1.csv: two
        bucket/fresh.csv: four
        outbox/.uploading.csv: thr
