{{- /* At NiFi's default schedule of 0 sec, GetFile would spin on one core after the last file. */ -}}
{{define "get"}}
  Get:
    type: GetFile
    schedule: 10 ms
    properties:
      Input Directory: {{printf "%q" .In}}
{{- end}}

{{- define "put"}}
  Put:
    type: PutFile
    properties: {Directory: {{printf "%q" .Out}}}
    terminate: [success, failure]
{{- end}}

{{- /* Bins cut from one file share its name, so Name gives each its own. */ -}}
{{define "merge"}}
  Merge:
    type: MergeContent
    properties:
      {{- if .Defragment}}
      Merge Strategy: Defragment
      {{- else}}
      Minimum Number of Entries: "{{.Bin}}"
      Maximum Number of Entries: "{{.Bin}}"
      {{- end}}
      Delimiter Strategy: Text
      Demarcator: "\n"
      Footer: "\n"
    terminate: [original, failure]
    to: {merged: Name}
  Name:
    type: UpdateAttribute
    properties: {filename: "${uuid}"}
    to: Put
{{- template "put" .}}
{{- end}}

{{- define "json" -}}
name: json
processors:
{{- template "get" .}}
    to: Split
  Split:
    type: SplitJson
    properties: {JsonPath Expression: "$[*]"}
    terminate: [original, failure]
    to: {split: Evaluate}
  Evaluate:
    type: EvaluateJsonPath
    properties:
      Destination: flowfile-attribute
      {{.Field.ID}}: "$.{{.Field.ID}}"
      {{.Field.Level}}: "$.{{.Field.Level}}"
      {{.Field.User}}: "$.{{.Field.Account}}.{{.Field.User}}"
    terminate: [unmatched, failure]
    to: {matched: Route}
  Route:
    type: RouteOnAttribute
    properties:
      keep: "${ {{- .Field.Level}}:equals('{{.Word}}')}"
    terminate: unmatched
    to: {keep: Replace}
  Replace:
    type: ReplaceText
    properties:
      Evaluation Mode: Entire text
      Search Value: '"{{.Field.Email}}":"[^"]*"'
      Replacement Value: '"{{.Field.Email}}":"${ {{- .Field.User}}}-${ {{- .Field.ID}}}"'
    terminate: failure
    to: Merge
{{- template "merge" .}}
{{end}}

{{- define "split-merge" -}}
name: split-merge
processors:
{{- template "get" .}}
    to: Split
  Split:
    type: SplitText
    properties: {Line Split Count: "1"}
    terminate: [original, failure]
    to: {splits: Extract}
  Extract:
    type: ExtractText
    properties:
      Include Capture Group 0: "false"
      {{.Field.User}}: '{{.Field.User}}=(\w+) {{.Field.Amount}}=(\d+)'
    terminate: unmatched
{{- template "merge" .}}
connections:
  - from: Extract
    relationships: matched
    to: Merge
    {{- if .Defragment}}
    # NiFi counts binned FlowFiles as queued, and would stop at the threshold for good.
    backPressureCount: 0
    backPressureSize: 0 B
    {{- end}}
{{end}}

{{- define "bulk" -}}
name: bulk
processors:
{{- template "get" .}}
      Batch Size: "1"
    to: Put
{{- template "put" .}}
{{end}}
