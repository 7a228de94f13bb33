in: {content: "a\r\né", attributes: {a: "1", level: WARN}}

tests:
  - name: LogAttribute passes FlowFiles on
    processor: LogAttribute
    properties: {Log Payload: true, Log Prefix: "${a}", Attributes to Log: "a, b"}
    out: &unchanged
      success: {content: "a\r\né", attributes: {a: "1"}}

  - name: LogAttribute passes FlowFiles on at a level that is off
    processor: LogAttribute
    properties: {Log Level: trace, Output Format: Single Line}
    out: *unchanged

  - name: LogAttribute refuses a bad regular expression
    processor: LogAttribute
    properties: {Attributes to Ignore Regular Expression: "["}
    invalid: Attributes to Ignore Regular Expression

  - name: LogMessage takes its level from an attribute
    processor: LogMessage
    properties: {Log Level: "${level}", Log Prefix: "${missing}", Log Message: "got ${a}"}
    out: *unchanged

  - name: LogMessage needs no message
    processor: LogMessage
    out: *unchanged

  - name: LogMessage keeps a FlowFile whose level is unknown
    processor: LogMessage
    properties: {Log Level: "${a}"}
    queued: 1

  - name: LogMessage refuses an unknown level
    processor: LogMessage
    properties: {Log Level: loud}
    invalid: Log Level
