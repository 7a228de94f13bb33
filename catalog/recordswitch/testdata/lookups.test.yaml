processor: ConvertRecord
properties: {Record Reader: readers, Record Writer: writers}
services:
  csv-in: {type: CSVReader}
  json-in: {type: JsonTreeReader}
  csv-out: {type: CSVRecordSetWriter}
  json-out: {type: JsonRecordSetWriter}
  readers: {type: ReaderLookup, properties: {csv: csv-in, json: json-in}}
  writers: {type: RecordSetWriterLookup, properties: {csv: csv-out, json: json-out}}

tests:
  - name: chooses both by attribute
    in:
      - {content: "a,b\n1,x\n", attributes: {recordreader.name: csv, recordsetwriter.name: json}}
      - {content: '{"a":2,"b":"y"}', attributes: {recordreader.name: json, recordsetwriter.name: csv}}
    out:
      success:
        - {content: '[{"a":1,"b":"x"}]', attributes: {mime.type: application/json}}
        - {content: "a,b\n2,y\n", attributes: {mime.type: text/csv}}

  - name: fails a name that is unknown or absent
    varies: [record.error.message]
    in:
      - {content: '{"a":1}', attributes: {recordreader.name: xml, recordsetwriter.name: json}}
      - {content: '{"a":2}', attributes: {recordreader.name: json}}
    out:
      failure: ['{"a":1}', '{"a":2}']

  - name: refuses a fixed name that is unknown
    services:
      readers: {type: ReaderLookup, properties: {Service to Use: xml, csv: csv-in}}
    invalid: no service is named "xml"

  - name: refuses to choose among none
    services:
      writers: {type: RecordSetWriterLookup}
    invalid: add a property for each writer
