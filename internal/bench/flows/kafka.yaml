{{- /* In and Out are topics. The group is new for each pass, and named after Out. */ -}}
{{define "kafka" -}}
name: kafka
parameters:
  password: {sensitive: true, value: {{.KafkaPassword}}}
services:
  Kafka:
    type: Kafka3ConnectionService
    properties:
      bootstrap.servers: 127.0.0.1:{{.Port}}
      security.protocol: SASL_PLAINTEXT
      sasl.mechanism: PLAIN
      sasl.username: {{.KafkaUser}}
      sasl.password: "#{password}"
processors:
  Consume:
    type: ConsumeKafka
    properties: {Kafka Connection Service: Kafka, Topics: {{.In}}, Group ID: {{.Out}}, auto.offset.reset: earliest}
    to: Label
  Label:
    type: UpdateAttribute
    properties:
      {{.Field.ID}}: "${kafka.key:append('-{{.Word}}')}"
    to: Publish
  Publish:
    type: PublishKafka
    properties: {Kafka Connection Service: Kafka, Topic Name: {{.Out}}, Kafka Key: "${ {{- .Field.ID}}}"}
    terminate: success
    to: {failure: Publish}
{{end}}
