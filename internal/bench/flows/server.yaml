{{- /* Groups of a hundred processors in a chain, which no data enters. */ -}}
{{define "wide" -}}
name: wide
groups:
{{- range $group := .Hundreds}}
  G{{$group}}:
    funnels: {In: {to: P99}}
    processors:
    {{- $next := "terminate: success"}}
    {{- range $i := 100}}
      P{{$i}}:
        type: UpdateAttribute
        properties: { {{- $.Field.ID}}: "${filename:toUpper()}", {{$.Field.User}}: "{{$.Word}}-{{$group}}-{{$i}}"}
        {{$next}}
      {{- $next = printf "to: P%d" $i}}
    {{- end}}
{{- end}}
{{end}}

{{- /* Five events for each FlowFile, which gets a number of its own. */ -}}
{{define "numbered" -}}
name: numbered
processors:
  Generate:
    type: GenerateFlowFile
    schedule: 0 sec
    properties: {File Size: 16 B, Batch Size: "1000"}
    to: Number
  Number:
    type: UpdateAttribute
    properties: {serial: "${nextInt()}"}
    to: Route
  Route:
    type: RouteOnAttribute
    properties: {keep: "${serial:ge(0)}"}
    terminate: unmatched
    to: {keep: Conclude}
  Conclude:
    type: UpdateAttribute
    properties: {result: "{{.Word}}"}
    to: Last
{{- template "count" .}}
{{end}}

{{- /* Chains side by side in one group, through each of which a FlowFile passes every two seconds. */ -}}
{{define "grid" -}}
name: grid
processors:
{{- range $.Grid.Cells}}
  P{{.Column}}-{{.Row}}:
    position: [{{.X}}, {{.Y}}]
  {{- if eq .Row 0}}
    type: GenerateFlowFile
    schedule: 2 sec
    properties: {File Size: 16 B}
  {{- else if .Next}}
    type: UpdateAttribute
    properties: { {{- $.Field.User}}: "{{$.Word}}-{{.Row}}"}
  {{- else}}
    type: UpdateCounter
    properties: {Counter Name: passed}
    terminate: success
  {{- end}}
  {{- if .Next}}
    to: P{{.Column}}-{{.Next}}
  {{- end}}
{{- end}}
{{end}}
