{{- /* Metadata stands for attributes, and a metric for the counter. Bento does not log a
metric's labels, so the result is compared instead of naming the counter. One mutation
does all the hops, which is faster than one for each. */ -}}
{{define "bento pipeline"}}
pipeline:
  threads: {{.Tuning.threads}}
  processors:
    - mutation: |
        let size = content().length()
        meta {{.Field.ID}} = uuid_v4().slice(0, 8).uppercase()
        meta {{.Field.Amount}} = $size * {{.Factor}} + 1
        meta {{.Field.User}} = "{{.Word}}-" + $size.string()
        root = if !(@{{.Field.Amount}} > {{.Size}} && @{{.Field.ID}}.length() == 8) { deleted() }
        meta result = @{{.Field.User}} + "-" + @{{.Field.Amount}}.string()
        root = if @result != "{{.Result}}" { deleted() }
    - metric: {type: counter, name: messages}
output: {drop: {}}
{{end}}

{{- define "bento hops" -}}
input:
  generate:
    interval: ""
    batch_size: {{.Tuning.batch}}
    auto_replay_nacks: false
    mapping: root = "{{.Body}}"
{{- template "bento pipeline" .}}
{{- end}}

{{- define "bento ingest" -}}
input:
  batched:
    child:
      http_server: {address: "127.0.0.1:{{.Port}}", path: /contentListener}
    policy: {count: {{.Tuning.batch}}, period: {{.Tuning.period}}}
buffer:
  sqlite: {path: buffer.db}
{{- template "bento pipeline" .}}
{{- end}}
