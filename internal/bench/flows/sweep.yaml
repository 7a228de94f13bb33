{{- /* The FlowFile goes round Copy and Route for as long as its copies are taken. */ -}}
{{define "sweep" -}}
name: sweep
{{- with .Services}}
services: {{.}}
{{- end}}
processors:
{{- template "get" .}}
{{- with .Prepare}}
    to: Prepare
  Prepare: {{.}}
{{- else}}
    to: Copy
{{- end}}
  Copy:
    type: DuplicateFlowFile
    properties: {Number of Copies: "{{.Copies}}"}
    to: Route
  Route:
    type: RouteOnAttribute
    properties: {again: "${copy.index:equals(0)}"}
    to: {again: Copy}
  Timed: {{.Timed}}
  Count:
    type: UpdateCounter
    properties: {Counter Name: results}
    terminate: success
{{- if .CanFail}}
  Failed:
    type: UpdateCounter
    properties: {Counter Name: failures}
    terminate: success
{{- end}}
connections:
  - {from: Route, relationships: unmatched, to: Timed, backPressureCount: {{.Copies}}}
{{end}}
