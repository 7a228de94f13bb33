{{define "logs" -}}
name: logs
services:
  Logs:
    type: {{if .Grok}}GrokReader{{else}}JsonTreeReader{{end}}
    properties:
      {{- if .Grok}}
      Grok Expressions: {{printf "%q" .LogExpression}}
      {{- end}}
      Schema Access Strategy: schema-text-property
      Schema Text: |
        {"type": "record", "name": "line", "fields": [
        {{- range $i, $name := .LogFields}}{{if $i}},{{end}}
          {"name": "{{$name}}", "type": "string"}
        {{- end}}]}
  JSON:
    type: JsonRecordSetWriter
    properties: {Output Grouping: output-oneline}
processors:
{{- template "get" .}}
    to: Decompress
  Decompress:
    type: CompressContent
    properties: {Mode: decompress, Compression Format: gzip}
    terminate: failure
    to: Filter
  Filter:
    type: QueryRecord
    properties:
      Record Reader: Logs
      Record Writer: JSON
      kept: SELECT * FROM FLOWFILE WHERE {{.LogLevel}} IN ('WARN', 'ERROR')
    terminate: [original, failure]
    to: {kept: Compress}
  Compress:
    type: CompressContent
    properties: {Mode: compress, Compression Format: gzip, Compression Level: "1"}
    terminate: failure
    to: Put
{{- template "put" .}}
{{end}}

{{- /* Each batch becomes a gzip member of one file, and so must end in a line break. */ -}}
{{define "bento logs" -}}
input:
  batched:
    child:
      file:
        paths: [{{printf "%s/*" .In | printf "%q"}}]
        scanner: {decompress: {algorithm: gzip, into: {lines: {}}}}
        auto_replay_nacks: false
    policy: {count: {{.Tuning.batch}}, period: 100ms}
pipeline:
  threads: {{.Tuning.threads}}
  processors:
    {{- if .Grok}}
    - grok: {expressions: [{{printf "%q" .LogExpression}}]}
    {{- end}}
    - mutation: root = if this.{{.LogLevel}} != "WARN" && this.{{.LogLevel}} != "ERROR" { deleted() }
    - archive: {format: lines}
    - mapping: root = content().string() + "\n"
    - compress: {algorithm: gzip, level: 1}
output:
  file:
    path: {{printf "%s/kept.json.gz" .Out | printf "%q"}}
    codec: append
{{end}}
