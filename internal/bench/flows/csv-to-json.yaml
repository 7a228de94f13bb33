{{define "csv reader"}}
  CSV:
    type: CSVReader
    {{- if not .Infer}}
    properties:
      Treat First Line as Header: "true"
      Schema Access Strategy: schema-text-property
      Schema Text: |
        {"type": "record", "name": "row", "fields": [
        {{- range $i, $c := .Columns}}{{if $i}},{{end}}
          {"name": "{{$c.Name}}", "type": "{{$c.Type}}"}
        {{- end}}]}
    {{- end}}
{{- end}}

{{define "csv-to-json" -}}
name: csv-to-json
services:
{{- template "csv reader" .}}
  JSON:
    type: JsonRecordSetWriter
    properties: {Output Grouping: output-oneline}
processors:
{{- template "get" .}}
    to: Convert
  Convert:
    type: ConvertRecord
    properties: {Record Reader: CSV, Record Writer: JSON}
    terminate: failure
    to: Put
{{- template "put" .}}
{{end}}

{{- /* A batch is joined before it is written, which spares a write for each row. */ -}}
{{define "bento csv-to-json" -}}
input:
  batched:
    child:
      file:
        paths: [{{printf "%s/*" .In | printf "%q"}}]
        scanner: {csv: {}}
        auto_replay_nacks: false
    policy: {count: {{.Tuning.batch}}, period: 100ms}
pipeline:
  threads: {{.Tuning.threads}}
  processors:
    - mutation: |
        {{- range .Columns}}
        {{- if eq .Type "boolean"}}
        root.{{.Name}} = this.{{.Name}}.bool()
        {{- else if eq .Type "double"}}
        root.{{.Name}} = this.{{.Name}}.number()
        {{- else if ne .Type "string"}}
        root.{{.Name}} = this.{{.Name}}.int64()
        {{- end}}
        {{- end}}
    - archive: {format: lines}
output:
  file:
    path: {{printf "%s/rows.json" .Out | printf "%q"}}
    codec: lines
{{end}}
