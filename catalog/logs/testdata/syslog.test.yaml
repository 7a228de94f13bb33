processor: ConvertRecord
properties: {Record Reader: reader, Record Writer: writer}
services:
  writer: {type: JsonRecordSetWriter, properties: {Output Grouping: output-oneline}}

tests:
  - name: reads both RFCs
    services:
      reader:
        type: SyslogReader
    in: "<34>Jan  2 15:04:05 gate su: é failed\r\n\n<165>1 2027-01-02T15:04:05.003+01:00 a.example app 1 - [x y=\"z\"] hi\n<0>1 - - \n<13>2027-01-02T15:04:05 h b"
    out:
      success: |-
        {"priority":"34","severity":"2","facility":"4","version":null,"timestamp":"Jan  2 15:04:05","hostname":"gate","body":"su: é failed"}
        {"priority":"165","severity":"5","facility":"20","version":"1","timestamp":"2027-01-02T15:04:05.003+01:00","hostname":"a.example","body":"app 1 - [x y=\"z\"] hi"}
        {"priority":"0","severity":"0","facility":"0","version":"1","timestamp":null,"hostname":null,"body":""}
        {"priority":"13","severity":"5","facility":"1","version":null,"timestamp":"2027-01-02T15:04:05","hostname":"h","body":"b"}

  - name: fails a line without a priority
    varies: [record.error.message]
    services:
      reader:
        type: SyslogReader
    in: "<1>Jan 12 15:04:05 h a\nJan 12 15:04:05 h b"
    out:
      failure: {content: "<1>Jan 12 15:04:05 h a\nJan 12 15:04:05 h b"}

  - name: adds the raw message
    services:
      reader:
        type: SyslogReader
        properties:
          Raw Message: 'true'
    in: "<1>Jan 12 15:04:05 fe80::1 a"
    out:
      success: |-
        {"priority":"1","severity":"1","facility":"0","version":null,"timestamp":"Jan 12 15:04:05","hostname":"fe80::1","body":"a","_raw":"<1>Jan 12 15:04:05 fe80::1 a"}
