processor: ConvertRecord
properties: {Record Reader: reader, Record Writer: writer}
services:
  writer: {type: JsonRecordSetWriter, properties: {Output Grouping: output-oneline}}

tests:
  - name: infers known and custom extensions
    services:
      reader:
        type: CEFReader
    in: "Jan 12 15:04:05 h CEF:0|V|P|1.0|42|Scan|High|spt=80 n=1\n\nCEF:0|V|P|1.0|42|Scan|High|msg=a b|c n=2"
    out:
      success: |-
        {"version":0,"deviceVendor":"V","deviceProduct":"P","deviceVersion":"1.0","deviceEventClassId":"42","name":"Scan","severity":"High","spt":80,"msg":null,"n":1}
        {"version":0,"deviceVendor":"V","deviceProduct":"P","deviceVersion":"1.0","deviceEventClassId":"42","name":"Scan","severity":"High","spt":null,"msg":"a b|c","n":2}

  - name: infers custom extensions as strings
    services:
      reader:
        type: CEFReader
        properties:
          Inference Strategy: 'custom-extensions-as-string'
    in: "CEF:0|V|P|1.0|42|Scan|High|spt=80 n=1\n\nCEF:0|V|P|1.0|42|Scan|High|msg=a b|c n=2"
    out:
      success: |-
        {"version":0,"deviceVendor":"V","deviceProduct":"P","deviceVersion":"1.0","deviceEventClassId":"42","name":"Scan","severity":"High","spt":80,"msg":null,"n":"1"}
        {"version":0,"deviceVendor":"V","deviceProduct":"P","deviceVersion":"1.0","deviceEventClassId":"42","name":"Scan","severity":"High","spt":null,"msg":"a b|c","n":"2"}

  - name: infers known extensions only
    services:
      reader:
        type: CEFReader
        properties:
          Inference Strategy: 'headers-and-extensions'
    in: "CEF:0|V|P|1.0|42|Scan|High|spt=80 n=1\n\nCEF:0|V|P|1.0|42|Scan|High|msg=a b|c n=2"
    out:
      success: |-
        {"version":0,"deviceVendor":"V","deviceProduct":"P","deviceVersion":"1.0","deviceEventClassId":"42","name":"Scan","severity":"High","spt":80,"msg":null}
        {"version":0,"deviceVendor":"V","deviceProduct":"P","deviceVersion":"1.0","deviceEventClassId":"42","name":"Scan","severity":"High","spt":null,"msg":"a b|c"}

  - name: infers the header only, with the raw message
    services:
      reader:
        type: CEFReader
        properties:
          Inference Strategy: 'headers-only'
          Raw Message Field: 'line'
    in: "CEF:0|V|P|1.0|42|Scan|High|spt=80"
    out:
      success: |-
        {"version":0,"deviceVendor":"V","deviceProduct":"P","deviceVersion":"1.0","deviceEventClassId":"42","name":"Scan","severity":"High","line":"CEF:0|V|P|1.0|42|Scan|High|spt=80"}

  - name: reads each form into a given schema
    services:
      reader:
        type: CEFReader
        properties:
          Schema Access Strategy: 'schema-text-property'
          Schema Text: '{"type": "record", "name": "r", "fields": [{"name": "src", "type": ["null", "string"]}, {"name": "c6a1", "type": ["null", "string"]}, {"name": "smac", "type": ["null", "string"]}, {"name": "cn1", "type": ["null", "long"]}, {"name": "cfp1", "type": ["null", "float"]}, {"name": "dlat", "type": ["null", "double"]}, {"name": "rt", "type": ["null", {"type": "long", "logicalType": "timestamp-millis"}]}, {"name": "end", "type": ["null", {"type": "long", "logicalType": "timestamp-millis"}]}, {"name": "start", "type": ["null", {"type": "long", "logicalType": "timestamp-millis"}]}, {"name": "art", "type": ["null", "string"]}, {"name": "own", "type": ["null", "int"]}]}'
    in: "CEF:0|V|P|1.0|42|Scan|High|src=10.0.0.1 c6a1=2001:DB8::1 smac=00-0D-60-AF-1B-61 cn1=5000000000 cfp1=1.1 dlat=-3.25 rt=1798898645250 end=Jan 02 2027 14:04:05.250 UTC start=Jan 02 2027 06:04:05 PST art=Jan 02 2027 14:04:05 GMT own=7"
    out:
      success: |-
        {"src":"10.0.0.1","c6a1":"2001:db8:0:0:0:0:0:1","smac":"00:0d:60:af:1b:61","cn1":5000000000,"cfp1":1.1,"dlat":-3.25,"rt":1798898645250,"end":1798898645250,"start":1798898645000,"art":"1798898645000","own":7}

  - name: reads months in another language
    services:
      reader:
        type: CEFReader
        properties:
          DateTime Locale: 'fr-FR'
    in: "CEF:0|V|P|1.0|42|Scan|High|rt=janv. 02 2027 14:04:05 UTC"
    out:
      success: |-
        {"version":0,"deviceVendor":"V","deviceProduct":"P","deviceVersion":"1.0","deviceEventClassId":"42","name":"Scan","severity":"High","rt":1798898645000}

  - name: accepts empty extensions
    services:
      reader:
        type: CEFReader
        properties:
          Accept Empty Extensions: 'true'
          Schema Access Strategy: 'schema-text-property'
          Schema Text: '{"type": "record", "name": "r", "fields": [{"name": "spt", "type": ["null", "int"]}, {"name": "msg", "type": ["null", "string"]}]}'
    in: "CEF:0|V|P|1.0|42|Scan|High|spt= msg="
    out:
      success: |-
        {"spt":null,"msg":""}

  - name: fails an empty number
    varies: [record.error.message]
    services:
      reader:
        type: CEFReader
    in: "CEF:0|V|P|1.0|42|Scan|High|spt= msg=a"
    out:
      failure: {content: "CEF:0|V|P|1.0|42|Scan|High|spt= msg=a"}

  - name: fails a line that is no event
    varies: [record.error.message]
    services:
      reader:
        type: CEFReader
    in: "CEF:0|V|P|1.0|42|Scan|High|\nhello"
    out:
      failure: {content: "CEF:0|V|P|1.0|42|Scan|High|\nhello"}

  - name: keeps a line that is no event
    services:
      reader:
        type: CEFReader
        properties:
          Invalid Field: 'bad'
          Schema Access Strategy: 'schema-text-property'
          Schema Text: '{"type": "record", "name": "r", "fields": [{"name": "name", "type": ["null", "string"]}, {"name": "bad", "type": ["null", "string"]}]}'
    in: "hello\nCEF:0|V|P|1.0|42|Scan|High|"
    out:
      success: |-
        {"name":null,"bad":"hello"}
        {"name":"Scan","bad":null}

  - name: resolves escapes, and leaves a Windows path
    differs: NiFi leaves the backslashes in.
    services:
      reader:
        type: CEFReader
        properties:
          Schema Access Strategy: 'schema-text-property'
          Schema Text: '{"type": "record", "name": "r", "fields": [{"name": "name", "type": ["null", "string"]}, {"name": "msg", "type": ["null", "string"]}, {"name": "filePath", "type": ["null", "string"]}]}'
    in: "CEF:0|V|P|1|42|a\\|b|3|msg=x\\=y\\nz\\\\ filePath=C:\\Users\\nina"
    out:
      success: |-
        {"name":"a|b","msg":"x=y\nz\\","filePath":"C:\\Users\\nina"}

  - name: keeps large numbers, every digit and repeated keys
    differs: NiFi fails or loses them.
    services:
      reader:
        type: CEFReader
    in: "CEF:0|V|P|1.0|42|Scan|High|in=1 cfp1=1.1\nCEF:0|V|P|1.0|42|Scan|High|in=3000000000 cfp1=1.23456789 name=x in=02 request=/?a=b"
    out:
      success: |-
        {"version":0,"deviceVendor":"V","deviceProduct":"P","deviceVersion":"1.0","deviceEventClassId":"42","name":"Scan","severity":"High","in":1,"cfp1":1.1,"request":null,"name_1":null,"in_1":null}
        {"version":0,"deviceVendor":"V","deviceProduct":"P","deviceVersion":"1.0","deviceEventClassId":"42","name":"Scan","severity":"High","in":3000000000,"cfp1":1.23456789,"request":"/?a=b","name_1":"x","in_1":"02"}

  - name: fails a time that it cannot read
    differs: NiFi makes it null.
    services:
      reader:
        type: CEFReader
    in: "CEF:0|V|P|1.0|42|Scan|High|rt=02.01.2027"
    out:
      failure: {content: "CEF:0|V|P|1.0|42|Scan|High|rt=02.01.2027", attributes: {failure.reason: {matches: '.*field "rt".*DateTime Locale.*'}}}

  - name: refuses a raw field that CEF has
    services:
      reader:
        type: CEFReader
        properties:
          Raw Message Field: 'msg'
    invalid: Raw Message Field
