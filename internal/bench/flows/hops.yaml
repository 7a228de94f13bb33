{{- /* The three middle hops, which hops, ingest and latency share. The last attribute
depends on the others, so its value shows that the expressions were right. */ -}}
{{define "middle"}}
  Label:
    type: UpdateAttribute
    properties:
      {{.Field.ID}}: "${uuid:substring(0, 8):toUpper()}"
      {{.Field.Amount}}: "${fileSize:multiply({{.Factor}}):plus(1)}"
      {{.Field.User}}: "${literal('{{.Word}}-'):append(${fileSize})}"
    to: Route
  Route:
    type: RouteOnAttribute
    properties:
      keep: "${ {{- .Field.Amount}}:gt({{.Size}}):and(${ {{- .Field.ID}}:length():equals(8)})}"
    terminate: unmatched
    to: {keep: Conclude}
  Conclude:
    type: UpdateAttribute
    properties:
      result: "${ {{- .Field.User}}}-${ {{- .Field.Amount}}}"
    to: Last
{{- end}}

{{- define "listen"}}
  Listen:
    type: ListenHTTP
    properties: {Listening Port: "{{.Port}}"}
    to: Label
{{- end}}

{{- define "count"}}
  Last:
    type: UpdateCounter
    properties: {Counter Name: "${result}"}
    terminate: success
{{- end}}

{{- /* The settings of a processor that calls the harness back. */ -}}
{{define "call"}}
    type: InvokeHTTP
    terminate: [Original, Response, Retry, No Retry, Failure]
    properties:
      HTTP Method: POST
{{- end}}

{{- define "hops" -}}
name: hops
processors:
  Generate:
    type: GenerateFlowFile
    schedule: 0 sec
    properties: {File Size: "{{.Size}} B", Batch Size: "1000"}
    to: Label
{{- template "middle" .}}
{{- template "count" .}}
{{end}}

{{- define "ingest" -}}
name: ingest
processors:
{{- template "listen" .}}
{{- template "middle" .}}
{{- template "count" .}}
{{end}}

{{- define "latency" -}}
name: latency
processors:
  Generate:
    type: GenerateFlowFile
    schedule: 20 millis
    properties: {File Size: "{{.Size}} B"}
    to: Label
{{- template "middle" .}}
{{- template "count" .}}
{{end}}

{{- define "round-trip" -}}
name: round-trip
processors:
{{- template "listen" .}}
{{- template "middle" .}}
  Last:
{{- template "call"}}
      HTTP URL: "{{.Callback}}/${result}"
{{end}}
