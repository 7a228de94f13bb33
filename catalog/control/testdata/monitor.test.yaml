processor: MonitorActivity
tests:
  - name: passes FlowFiles and says nothing while they come
    in: [a, b]
    out: {success: [a, b]}

  - name: acts as one node in the cluster scope
    properties: {Monitoring Scope: cluster, Reporting Node: primary}
    in: a
    out: {success: a}

  - {name: refuses a threshold without a unit, properties: {Threshold Duration: "5"}, invalid: Threshold Duration}
