{{define "jolt" -}}
name: jolt
processors:
{{- template "get" .}}
    to: Split
  Split:
    type: SplitText
    properties: {Line Split Count: "1"}
    terminate: [original, failure]
    to: {splits: Jolt}
  Jolt:
    type: JoltTransformJSON
    properties:
      Jolt Specification: |
        [{"operation": "shift", "spec": {
           "{{.Field.ID}}": "order.id",
           "{{.Field.Account}}": {"*": "buyer.&"},
           "items": {"*": {"sku": "lines[&1].code", "title": "lines[&1].text", "price": "lines[&1].cost.each", "count": "counts[]"}}}},
         {"operation": "modify-overwrite-beta", "spec": {
           "buyer": {"name": "=concat(@(1,first),' ',@(1,last))"},
           "lines": {"*": {"code": "=toUpper"}},
           "total": "=intSum(@(1,counts))"}}]
    terminate: failure
    to: Merge
{{- template "merge" .}}
{{end}}
