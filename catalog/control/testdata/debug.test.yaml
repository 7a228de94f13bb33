processor: DebugFlow
tests:
  - name: succeeds by default
    in: [a, b]
    out: {success: [a, b]}

  - name: goes through its cycle
    properties: {FlowFile Success Iterations: "2", FlowFile Failure Iterations: "1"}
    in: [a, b, c, d]
    out: {success: [a, b, d], failure: c}

  - name: takes a FlowFile again after a rollback
    properties: {FlowFile Rollback Iterations: "2"}
    in: [a, b]
    out: {success: [a, b]}

  - name: writes every FlowFile
    differs: NiFi writes only when its cycle wraps round, so not the first
    properties: {Write Iterations: "2", Content Size: 0 B}
    in: a
    out: {success: {content: ""}}

  - {name: refuses what is no class name, properties: {FlowFile Exception Class: no such class}, invalid: FlowFile Exception Class}
