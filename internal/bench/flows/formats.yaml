{{define "formats" -}}
name: formats
services: {{.Services}}
processors:
{{- template "get" .}}
    to: Convert
  Convert:
    type: ConvertRecord
    concurrentTasks: 2
    properties: {Record Reader: Reader, Record Writer: Writer}
    to: {success: Count, failure: Count}
  Count:
    type: UpdateCounter
    properties: {Counter Name: records, Delta: "${record.count:replaceNull(0)}"}
    to: Put
{{- template "put" .}}
{{end}}
