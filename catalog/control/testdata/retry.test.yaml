processor: RetryFlowFile
varies: [flowfile.retries.uuid]
tests:
  - name: counts up to the maximum, with a penalty
    properties: {gave.up: "after ${flowfile.retries}", blank: "${nothing}"}
    in:
      - a
      - {content: b, attributes: {flowfile.retries: " 2 "}}
      - {content: c, attributes: {flowfile.retries: "3"}}
    out:
      retry:
        - {content: a, penalized: true, attributes: {flowfile.retries: "1", flowfile.retries.uuid: {matches: ".+"}, gave.up: null}}
        - {content: b, penalized: true, attributes: {flowfile.retries: "3"}}
      retries_exceeded:
        - {content: c, penalized: false, attributes: {flowfile.retries: null, flowfile.retries.uuid: null, gave.up: after 3, blank: null}}
    ordered: false

  - name: starts again on a count that is no number
    properties: {penalize-retries: "false"}
    in: {attributes: {flowfile.retries: many}}
    out:
      retry: {penalized: false, attributes: {flowfile.retries: "1"}}

  - name: fails on such a count if asked to
    properties: {Fail on Nonnumerical Overwrite: "true"}
    in: {attributes: {flowfile.retries: many}}
    out:
      failure: {attributes: {flowfile.retries: many}}

  - name: fails on another processor's count
    in: &reused {attributes: {flowfile.retries: "3", flowfile.retries.uuid: other}}
    out:
      failure: {attributes: {flowfile.retries: "3", flowfile.retries.uuid: other}}

  - name: resets another processor's count
    properties: {Reuse Mode: warn}
    in: *reused
    out:
      retry: {attributes: {flowfile.retries: "1"}}

  - name: takes the maximum from the FlowFile
    properties: {Maximum Retries: "${most}"}
    in: [{content: a, attributes: {most: "0"}}, {content: b, attributes: {most: "1"}}, c]
    out: {retries_exceeded: a, retry: b, failure: c}

  - name: does not wrap round at the largest count
    differs: NiFi's count overflows to a negative one, and the FlowFile is retried
    in: {attributes: {flowfile.retries: "2147483647"}}
    out: {retries_exceeded: {}}

  - name: refuses a maximum of zero
    properties: {Maximum Retries: "0"}
    invalid: Maximum Retries
