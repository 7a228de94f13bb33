processor: ParseSyslog5424
in: "<165>1 2003-10-11T22:14:15.003Z host app - ID47 [origin ip=\"10.0.0.1\"] hello\r\n"
tests:
  - name: takes a message apart
    out:
      success:
        attributes: {syslog.severity: "5", syslog.appName: app, syslog.procid: null, syslog.messageid: ID47, syslog.structuredData.origin.ip: 10.0.0.1, syslog.body: hello}
  - name: writes dashes and no body
    properties: {NIL Policy: DASH, Include Message Body in Attributes: "false"}
    out: {success: {attributes: {syslog.procid: "-", syslog.body: null}}}
  - name: omits what is nil
    properties: {NIL Policy: OMIT}
    in: {content: "<1>1 - - - - - - hi", attributes: {syslog.hostname: earlier}}
    out: {success: {attributes: {syslog.hostname: earlier, syslog.timestamp: null}}}
  - name: keeps a repeated parameter
    differs: NiFi keeps only the last.
    in: '<1>1 - - - - - [a ip="1" ip="2"] hi'
    out: {success: {attributes: {syslog.structuredData.a.ip: "1", syslog.structuredData.a.ip_1: "2"}}}
  - name: refuses the older form
    in: "<34>Oct 11 22:14:15 host su: failed"
    out: {failure: "<34>Oct 11 22:14:15 host su: failed"}
