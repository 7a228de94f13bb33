processor: ConvertRecord
properties: {Record Reader: reader, Record Writer: writer}
varies: record.error.message
services:
  reader: {type: JsonTreeReader}

tests:
  - name: writes a line for each record
    services:
      writer: {type: FreeFormTextRecordSetWriter, properties: {Text: '${name:toUpper()} is ${age:plus(1)}, ${kg} ${ok}'}}
    in: '[{"name":"Ann","age":41,"kg":61.5,"ok":true},{"name":"Bo","age":6}]'
    out:
      success:
        content: "ANN is 42, 61.5 true\nBO is 7,  \n"
        attributes: {mime.type: text/plain, record.count: "2"}

  - name: takes an attribute where a field is absent or null
    services:
      writer: {type: FreeFormTextRecordSetWriter, properties: {Text: '${a} ${b}'}}
    in: {content: '[{"a":"field"},{"a":null}]', attributes: {a: A, b: B}}
    out:
      success: "field B\nA B\n"

  - name: writes an empty line
    services:
      writer: {type: FreeFormTextRecordSetWriter, properties: {Text: '${none}'}}
    in: '{"a":1}'
    out:
      success: "\n"

  - name: writes nothing for no records
    services:
      writer: {type: FreeFormTextRecordSetWriter, properties: {Text: 'x'}}
    in: '[]'
    out:
      success: ''

  - name: knows aliases
    services:
      reader: {type: JsonTreeReader, properties: {Schema Access Strategy: 'schema-text-property', Schema Text: '{"type":"record","name":"p","fields":[{"name":"a","type":"int","aliases":["b"]}]}'}}
      writer: {type: FreeFormTextRecordSetWriter, properties: {Text: '${b}'}}
    in: '{"a":1}'
    out:
      success: "1\n"

  - name: matches the names of fields
    services:
      writer: {type: FreeFormTextRecordSetWriter, properties: {Text: '${allMatchingAttributes(''n[0-9]''):join(''+'')}'}}
    in: '{"n1":7,"m":8}'
    out:
      success: "7\n"

  - name: writes arrays and records
    services:
      writer: {type: FreeFormTextRecordSetWriter, properties: {Text: '${a} ${r} ${l}'}}
    in: '{"a":[1,2],"r":{"x":"y"},"l":[{"z":1},{"z":2}]}'
    out:
      success: "[1, 2] {\"x\":\"y\"} [{\"z\":1}, {\"z\":2}]\n"

  - name: writes dates and times
    services:
      reader: {type: JsonTreeReader, properties: {Schema Access Strategy: 'schema-text-property', Schema Text: '{"type":"record","name":"p","fields":[{"name":"d","type":{"type":"int","logicalType":"date"}},{"name":"t","type":{"type":"int","logicalType":"time-millis"}},{"name":"s","type":{"type":"long","logicalType":"timestamp-millis"}}]}', Date Format: 'dd.MM.yyyy', Time Format: 'HH.mm.ss.SSS', Timestamp Format: 'dd.MM.yyyy HH.mm.ss.SSS'}}
      writer: {type: FreeFormTextRecordSetWriter, properties: {Text: '${d}|${t}|${s}'}}
    in: '{"d":"31.01.2027","t":"23.59.58.000","s":"31.01.2027 23.59.58.000"}'
    out:
      success: "2027-01-31|23:59:58|2027-01-31 23:59:58\n"

  - name: keeps a fraction of a second
    differs: NiFi drops it.
    services:
      reader: {type: JsonTreeReader, properties: {Schema Access Strategy: 'schema-text-property', Schema Text: '{"type":"record","name":"p","fields":[{"name":"d","type":{"type":"int","logicalType":"date"}},{"name":"t","type":{"type":"int","logicalType":"time-millis"}},{"name":"s","type":{"type":"long","logicalType":"timestamp-millis"}}]}', Date Format: 'dd.MM.yyyy', Time Format: 'HH.mm.ss.SSS', Timestamp Format: 'dd.MM.yyyy HH.mm.ss.SSS'}}
      writer: {type: FreeFormTextRecordSetWriter, properties: {Text: '${t}|${s}'}}
    in: '{"d":"31.01.2027","t":"23.59.58.250","s":"31.01.2027 23.59.58.125"}'
    out:
      success: "23:59:58.25|2027-01-31 23:59:58.125\n"

  - name: writes another character set
    services:
      writer: {type: FreeFormTextRecordSetWriter, properties: {Text: '${a}', Character Set: 'ISO-8859-1'}}
    in: '{"a":"é"}'
    out:
      success: {base64: 6Qo=}

  - name: encodes the line feed too
    differs: NiFi ends each line with one byte.
    services:
      writer: {type: FreeFormTextRecordSetWriter, properties: {Text: '${a}', Character Set: 'UTF-16BE'}}
    in: '{"a":"x"}'
    out:
      success: {base64: AHgACg==}

  - name: fails on what the character set lacks
    differs: NiFi writes a question mark.
    services:
      writer: {type: FreeFormTextRecordSetWriter, properties: {Text: '${a}', Character Set: 'US-ASCII'}}
    in: '{"a":"é"}'
    out:
      failure: '{"a":"é"}'

  - name: fails when an expression does
    services:
      writer: {type: FreeFormTextRecordSetWriter, properties: {Text: '${a:divide(0)}'}}
    in: '{"a":1}'
    out:
      failure: '{"a":1}'
