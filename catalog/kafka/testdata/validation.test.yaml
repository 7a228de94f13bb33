processor: ConsumeKafka
properties: {Kafka Connection Service: kafka, Group ID: g, Topics: a}
services:
  kafka: {type: Kafka3ConnectionService, properties: {bootstrap.servers: "127.0.0.1:$TEST_PORT", security.protocol: PLAINTEXT}}

tests:
  - name: needs a reader for records
    properties: {Processing Strategy: RECORD}
    invalid: Record Reader

  - name: needs a demarcator to join messages
    properties: {Processing Strategy: DEMARCATOR}
    invalid: Message Demarcator
