- processor: ExtractGrok
  properties: {Grok Expression: '%{TIMESTAMP_ISO8601:time} %{LOGLEVEL:level} \[%{DATA:thread}\] %{NOTSPACE:class} %{GREEDYDATA:message}'}
  input: text
  to: matched
- {processor: ParseSyslog, input: syslog, to: success}
- {processor: ParseSyslog5424, input: syslog5424, to: success}
- {processor: FlattenJson, properties: {Flatten Mode: normal}, input: json, to: success}
- processor: ValidateJson
  properties:
    JSON Schema: '{"type":"array","items":{"type":"object","required":["id","user"],"properties":{"id":{"type":"integer"},"email":{"type":"string","maxLength":200}}}}'
  input: json
  to: valid
- {processor: SplitXml, input: xml, to: split}
- processor: EvaluateXPath
  properties: {Destination: flowfile-attribute, first: "/rows/row[1]/user", rows: count(/rows/row)}
  input: xml
  to: matched
- processor: ValidateCsv
  properties: {Schema: "ParseLong(), NotNull(), RequireSubStr(\"@\"), Null, Null, ParseInt(), ParseDouble(), ParseDouble(), ParseBool(), Null, Null, Null"}
  input: csv
  to: valid
