flow:
  services:
    Kafka:
      type: Kafka3ConnectionService
      properties: {bootstrap.servers: "127.0.0.1:$TEST_PORT", security.protocol: PLAINTEXT, max.block.ms: 200 millis}
  processors:
    Label: {type: UpdateAttribute, to: Publish}
    Publish:
      type: PublishKafka
      properties: {Kafka Connection Service: Kafka, Topic Name: a, Transactions Enabled: "false"}
      terminate: [success, failure]
allow: [Publish]

tests:
  - name: keeps a FlowFile that failure would drop while the cluster is down
    differs: NiFi drops it.
    in: {content: one, to: Label}
    queued: 1
