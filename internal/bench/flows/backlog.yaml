{{- /* Each end of the long queue turns a known share of its FlowFiles into calls
to the harness, which is how both engines are watched from outside. */ -}}
{{define "backlog" -}}
name: backlog
processors:
  Generate:
    type: GenerateFlowFile
    schedule: 0 sec
    state: {{if .Resume}}DISABLED{{else}}ENABLED{{end}}
    properties: {File Size: "{{.Size}} B", Batch Size: "1000"}
    to: Mark
  Mark:
    type: RouteOnAttribute
    properties:
      mark: "${nextInt():mod({{.MarkEvery}}):equals(0)}"
    to: {mark: Filling}
  Filling:
{{- template "call"}}
      HTTP URL: "{{.Callback}}/filling"
  Consume:
    type: UpdateCounter
    state: {{if .Resume}}ENABLED{{else}}DISABLED{{end}}
    properties: {Counter Name: consumed}
    to: Sample
  Sample:
    type: RouteOnAttribute
    properties:
      sample: "${random():mod(1000):equals(0)}"
    terminate: unmatched
    to: {sample: Flowing}
  Flowing:
{{- template "call"}}
      HTTP URL: "{{.Callback}}/flowing"
connections:
  - {from: Mark, relationships: unmatched, to: Consume, backPressureCount: 0, backPressureSize: 0 B}
{{end}}
