processor: ConvertRecord
properties: {Record Reader: reader, Record Writer: writer}
services:
  writer: {type: JsonRecordSetWriter, properties: {Output Grouping: output-oneline}}

tests:
  - name: makes a string field of each name
    services:
      reader:
        type: GrokReader
        properties:
          Grok Expressions: '%{TIMESTAMP_ISO8601:time} %{LOGLEVEL:level} %{GREEDYDATA:message}'
    in: "2027-01-02 15:04:05,123 WARN disk é\r\n2027-01-02T15:04:06Z info \n"
    out:
      success: |-
        {"time":"2027-01-02 15:04:05,123","level":"WARN","message":"disk é","stackTrace":null,"_raw":"2027-01-02 15:04:05,123 WARN disk é"}
        {"time":"2027-01-02T15:04:06Z","level":"info","message":"","stackTrace":null,"_raw":"2027-01-02T15:04:06Z info "}

  - name: takes the names from within a pattern
    services:
      reader:
        type: GrokReader
        properties:
          Grok Expressions: '%{COMBINEDAPACHELOG}'
    in: "10.1.2.3 - ann [02/Jan/2027:15:04:05 +0100] \"GET /a?b=c HTTP/1.1\" 200 - \"-\" \"curl \\\"8\\\"\""
    out:
      success: |-
        {"clientip":"10.1.2.3","ident":"-","auth":"ann","timestamp":"02/Jan/2027:15:04:05 +0100","verb":"GET","request":"/a?b=c","httpversion":"1.1","rawrequest":null,"response":"200","bytes":null,"referrer":"-","agent":"\"curl \\\"8\\\"\"","stackTrace":null,"_raw":"10.1.2.3 - ann [02/Jan/2027:15:04:05 +0100] \"GET /a?b=c HTTP/1.1\" 200 - \"-\" \"curl \\\"8\\\"\""}

  - name: leaves out names within a named pattern, and named groups
    services:
      reader:
        type: GrokReader
        properties:
          Grok Expressions: '%{SYSLOGPROG:p} (?<n>\d+)'
    in: "cron[7] 5"
    out:
      success: |-
        {"p":"cron[7]","stackTrace":null,"_raw":"cron[7] 5"}

  - name: fills a given schema from every sort of capture
    services:
      reader:
        type: GrokReader
        properties:
          Grok Expressions: '%{SYSLOGPROG:p} (?<n>\d*) %{IP} %{INT:z:int}'
          Schema Access Strategy: 'schema-text-property'
          Schema Text: '{"type": "record", "name": "r", "fields": [{"name": "pid", "type": ["null", "int"]}, {"name": "n", "type": ["null", "long"]}, {"name": "IP", "type": ["null", "string"]}, {"name": "z", "type": ["null", "string"]}, {"name": "other", "type": ["null", "string"]}]}'
    in: "cron[7] 5 fe80::1 007\ncron  1.2.3.4 1"
    out:
      success: |-
        {"pid":7,"n":5,"IP":"fe80::1","z":"7","other":null}
        {"pid":null,"n":null,"IP":"1.2.3.4","z":"1","other":null}

  - name: appends lines and keeps a stack trace apart
    services:
      reader:
        type: GrokReader
        properties:
          Grok Expressions: '^%{LOGLEVEL:level} %{GREEDYDATA:message}'
    in: "ERROR one\ntwo\n\nthree\njava.io.IOException: gone\n\tat a.B.c(B.java:1)\nCaused by: x.Y: z\n\t... 3 more\nINFO next"
    out:
      success: |-
        {"level":"ERROR","message":"one\ntwo\n\nthree","stackTrace":"java.io.IOException: gone\n\tat a.B.c(B.java:1)\nCaused by: x.Y: z\n\t... 3 more","_raw":"ERROR one\ntwo\n\nthree\njava.io.IOException: gone\n\tat a.B.c(B.java:1)\nCaused by: x.Y: z\n\t... 3 more"}
        {"level":"INFO","message":"next","stackTrace":null,"_raw":"INFO next"}

  - name: skips lines but not a stack trace
    services:
      reader:
        type: GrokReader
        properties:
          Grok Expressions: '^%{LOGLEVEL:level} %{GREEDYDATA:message}'
          No Match Behavior: 'skip-line'
    in: "ERROR one\ntwo\njava.io.IOException: gone\n\tat a.B.c(B.java:1)\nCaused by: x.Y: z\n\t... 3 more\nINFO next\nlast"
    out:
      success: |-
        {"level":"ERROR","message":"one","stackTrace":"java.io.IOException: gone\n\tat a.B.c(B.java:1)\nCaused by: x.Y: z\n\t... 3 more","_raw":"ERROR one\njava.io.IOException: gone\n\tat a.B.c(B.java:1)\nCaused by: x.Y: z\n\t... 3 more"}
        {"level":"INFO","message":"next","stackTrace":null,"_raw":"INFO next"}

  - name: keeps lines raw
    services:
      reader:
        type: GrokReader
        properties:
          Grok Expressions: '^%{LOGLEVEL:level} %{GREEDYDATA:message}'
          No Match Behavior: 'raw-line'
    in: "title\nINFO a\nb\nc"
    out:
      success: |-
        {"level":null,"message":null,"stackTrace":null,"_raw":"title"}
        {"level":"INFO","message":"a","stackTrace":null,"_raw":"INFO a"}
        {"level":null,"message":null,"stackTrace":null,"_raw":"b"}
        {"level":null,"message":null,"stackTrace":null,"_raw":"c"}

  - name: tries expressions in order, with added patterns
    services:
      reader:
        type: GrokReader
        properties:
          Grok Expressions: "^%{ID:id} %{WORD:w}\n^%{WORD:w}=%{INT:n}"
          Grok Patterns: "# ours\nID #\\d+\nINT \\d"
    in: "#12 go\nk=34"
    out:
      success: |-
        {"id":"#12","w":"go","n":null,"stackTrace":null,"_raw":"#12 go"}
        {"id":null,"w":"k","n":"3","stackTrace":null,"_raw":"k=34"}

  - name: makes an array of a repeated name
    services:
      reader:
        type: GrokReader
        properties:
          Grok Expressions: '%{INT:n} %{INT:n}'
          Schema Access Strategy: 'schema-text-property'
          Schema Text: '{"type": "record", "name": "r", "fields": [{"name": "n", "type": ["null", {"type": "array", "items": "int"}]}]}'
    in: "1 2"
    out:
      success: |-
        {"n":[1,2]}

  - name: prints a repeated name in a string field
    services:
      reader:
        type: GrokReader
        properties:
          Grok Expressions: '%{INT:n} %{INT:n}'
    in: "1 2"
    out:
      success: |-
        {"n":"[1, 2]","stackTrace":null,"_raw":"1 2"}

  - name: takes a name from the branch that matched
    services:
      reader:
        type: GrokReader
        properties:
          Grok Expressions: 'a%{INT:n}|b%{CODE:n=[A-Z]+}'
    in: "a1\nbXY"
    out:
      success: |-
        {"n":"1","stackTrace":null,"_raw":"a1"}
        {"n":"XY","stackTrace":null,"_raw":"bXY"}

  - name: fails a value that does not fit
    varies: [record.error.message]
    services:
      reader:
        type: GrokReader
        properties:
          Grok Expressions: '%{WORD:n}'
          Schema Access Strategy: 'schema-text-property'
          Schema Text: '{"type": "record", "name": "r", "fields": [{"name": "n", "type": ["null", "int"]}]}'
    in: "1\nx"
    out:
      failure: {content: "1\nx"}

  - name: types a field as its reference says
    differs: NiFi makes fields named n:int and x:double, which are always null.
    services:
      reader:
        type: GrokReader
        properties:
          Grok Expressions: '%{INT:n:int} %{NUMBER:x:double}'
    in: "7 1.5"
    out:
      success: |-
        {"n":7,"x":1.5,"stackTrace":null,"_raw":"7 1.5"}

  - name: fails content in which nothing matches
    differs: NiFi gives no records, and succeeds.
    services:
      reader:
        type: GrokReader
        properties:
          Grok Expressions: '^%{LOGLEVEL:level} %{GREEDYDATA:message}'
    in: "a\nb"
    out:
      failure: {content: "a\nb", attributes: {failure.reason: {matches: '.*line 1: no line matches Grok Expressions.*'}}}

  - name: keeps the lines after a stack trace
    differs: NiFi ends the trace early, and runs the rest into the next record's _raw.
    services:
      reader:
        type: GrokReader
        properties:
          Grok Expressions: '^%{LOGLEVEL:level} %{GREEDYDATA:message}'
    in: "ERROR a\nx.BadError: one\ntwo\n\tat a.B\nINFO b Caused by: c"
    out:
      success: |-
        {"level":"ERROR","message":"a","stackTrace":"x.BadError: one\ntwo\n\tat a.B","_raw":"ERROR a\nx.BadError: one\ntwo\n\tat a.B"}
        {"level":"INFO","message":"b Caused by: c","stackTrace":null,"_raw":"INFO b Caused by: c"}

  - name: keeps lines before the first match in _raw
    differs: NiFi runs the lines together, and appends the blank one.
    services:
      reader:
        type: GrokReader
        properties:
          Grok Expressions: '^%{LOGLEVEL:level} %{GREEDYDATA:message}'
    in: "title\nINFO a\n\n"
    out:
      success: |-
        {"level":"INFO","message":"a","stackTrace":null,"_raw":"title\nINFO a"}

  - name: refuses an unknown pattern
    services:
      reader:
        type: GrokReader
        properties:
          Grok Expressions: '%{NOPE:a}'
    invalid: no pattern is named NOPE

  - name: refuses a broken regular expression
    services:
      reader:
        type: GrokReader
        properties:
          Grok Expressions: '%{INT:a} [x'
    invalid: character class has no closing
