{{- /* The empty file that is put at the end tells the harness that a file has been committed. */ -}}
{{define "to-database" -}}
name: to-database
services:
{{- template "csv reader" .}}
  Pool:
    type: DBCPConnectionPool
    properties:
      Database Connection URL: {{printf "%q" .Database.URL}}
      Database Driver Class Name: org.postgresql.Driver
      {{- with .Database.Driver}}
      Database Driver Locations: {{printf "%q" .}}
      {{- end}}
processors:
{{- template "get" .}}
    to: Load
  Load:
    type: PutDatabaseRecord
    properties:
      Record Reader: CSV
      Database Connection Pooling Service: Pool
      Database Type: PostgreSQL
      Statement Type: INSERT
      Table Name: loaded
    terminate: [failure, retry]
    to: Empty
  Empty:
    type: ModifyBytes
    properties: {Remove All Content: "true"}
    to: Put
{{- template "put" .}}
{{end}}
