processor: ParseSyslog
tests:
  - name: takes both RFCs apart
    in: ["<34>Oct 11 22:14:15 host su: failed\n", "<165>1 2003-10-11T22:14:15.003Z host app - - - hello", "no message", ""]
    out:
      success:
        - attributes: {syslog.priority: "34", syslog.severity: "2", syslog.facility: "4", syslog.version: null, syslog.timestamp: "Oct 11 22:14:15", syslog.hostname: host, syslog.body: "su: failed"}
        - attributes: {syslog.version: "1", syslog.body: app - - - hello}
      failure: [no message, ""]
  - name: refuses bytes that are not text
    differs: NiFi puts U+FFFD in their place.
    in: {base64: PDM0Pk9jdCAxMSAyMjoxNDoxNSBob3N0IOk=}
    out: {failure: {attributes: {failure.reason: {matches: ".*Character Set.*"}}}}
