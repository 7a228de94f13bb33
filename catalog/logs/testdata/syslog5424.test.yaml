processor: ConvertRecord
properties: {Record Reader: reader, Record Writer: writer}
services:
  writer: {type: JsonRecordSetWriter, properties: {Output Grouping: output-oneline}}

tests:
  - name: reads the header and the structured data
    services:
      reader:
        type: Syslog5424Reader
    in: "<14>1 2027-01-02T15:04:05.25+01:00 h a p m [a x=\"1\" y=\"\"][b z=\"q r\"]  hello \n\n<14>1 - - - - - -"
    out:
      success: |-
        {"priority":"14","severity":"6","facility":"1","version":"1","timestamp":1798898645250,"hostname":"h","body":"hello","appName":"a","procid":"p","messageid":"m","structuredData":{"a":{"x":"1","y":""},"b":{"z":"q r"}}}
        {"priority":"14","severity":"6","facility":"1","version":"1","timestamp":null,"hostname":null,"body":null,"appName":null,"procid":null,"messageid":null,"structuredData":null}

  - name: adds the raw message
    services:
      reader:
        type: Syslog5424Reader
        properties:
          Raw Message: 'true'
    in: "<14>1 - h a p m [a] b"
    out:
      success: |-
        {"priority":"14","severity":"6","facility":"1","version":"1","timestamp":null,"hostname":"h","body":"b","appName":"a","procid":"p","messageid":"m","structuredData":{"a":{}},"_raw":"<14>1 - h a p m [a] b"}

  - name: fails a message of RFC 3164
    varies: [record.error.message]
    services:
      reader:
        type: Syslog5424Reader
    in: "<14>1 - h a p m - a\n<14>Jan 12 15:04:05 h b"
    out:
      failure: {content: "<14>1 - h a p m - a\n<14>Jan 12 15:04:05 h b"}

  - name: fails a day that does not exist
    varies: [record.error.message]
    services:
      reader:
        type: Syslog5424Reader
    in: "<14>1 2027-02-30T15:04:05Z h a p m - b"
    out:
      failure: {content: "<14>1 2027-02-30T15:04:05Z h a p m - b"}

  - name: resolves escapes
    differs: NiFi leaves the backslashes in.
    services:
      reader:
        type: Syslog5424Reader
    in: "<14>1 - h a p m [a x=\"\\\"\\]\\\\\"] b"
    out:
      success: |-
        {"priority":"14","severity":"6","facility":"1","version":"1","timestamp":null,"hostname":"h","body":"b","appName":"a","procid":"p","messageid":"m","structuredData":{"a":{"x":"\"]\\"}}}

  - name: keeps what is repeated
    differs: NiFi keeps only the last.
    services:
      reader:
        type: Syslog5424Reader
    in: "<14>1 - h a p m [a ip=\"1\" ip=\"2\"][a ip=\"3\"] b"
    out:
      success: |-
        {"priority":"14","severity":"6","facility":"1","version":"1","timestamp":null,"hostname":"h","body":"b","appName":"a","procid":"p","messageid":"m","structuredData":{"a":{"ip":"1","ip_1":"2"},"a_1":{"ip":"3"}}}

  - name: reads a body of any letters after a byte order mark
    differs: NiFi refuses letters beyond Latin-1.
    services:
      reader:
        type: Syslog5424Reader
    in: "<14>1 - h a p m - \uFEFF日本"
    out:
      success: |-
        {"priority":"14","severity":"6","facility":"1","version":"1","timestamp":null,"hostname":"h","body":"日本","appName":"a","procid":"p","messageid":"m","structuredData":null}
